// The BCH remainder of each decoded word, one word a block. It is linear, so each 64 bits add their
// own part: their product with a weight of three such limbs (link::BchWeights).
#pragma once

#include "dvbs2/frame.h"

KERNEL bch_sum(u32 word_bytes, GLOBAL const u8* words, GLOBAL const u64* weights,
               GLOBAL BchSum* sums) {
  SHARED_ARRAY(u32, parts, 8);
  if (THREAD_INDEX < 8) parts[THREAD_INDEX] = 0;
  await_turn();
  BARRIER();
  words += (u64)BLOCK_INDEX * word_bytes;
  u64 sum[4] = {0, 0, 0, 0};
  for (u32 limb = THREAD_INDEX; 8 * limb < word_bytes; limb += THREAD_COUNT) {
    u64 term[4] = {0, weights[3 * limb], weights[3 * limb + 1], weights[3 * limb + 2]};
    NO_UNROLL for (u32 from_end = 8 * limb; from_end < 8 * limb + 8 && from_end < word_bytes;
                   ++from_end) {
      const u32 byte = words[word_bytes - 1 - from_end];
      UNROLL for (int bit = 0; bit < 8; ++bit) {
        UNROLL for (int i = 0; i < 4; ++i) {
          sum[i] ^= byte >> bit & 1 ? term[i] : 0;
          term[i] = term[i] << 1 | (i < 3 ? term[(i + 1) % 4] >> 63 : 0);
        }
      }
    }
  }
  UNROLL for (int i = 0; i < 8; ++i) ATOMIC_XOR(parts + i, (u32)(sum[i / 2] >> (i % 2 ? 0 : 32)));
  BARRIER();
  if (THREAD_INDEX < 8) sums[BLOCK_INDEX].parts[THREAD_INDEX] = parts[THREAD_INDEX];
}
