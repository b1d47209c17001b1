// A CRC that the threads of a block compute together. It is linear, so each byte adds its own part.
#pragma once

#include "abi.h"
#include INSTRUCTIONS_HEADER

// Of up to 31 bits: not yet reduced.
INLINE u32 crc_part(u32 weight, u32 byte) {
  u32 part = 0;
  UNROLL for (int bit = 0; bit < 8; ++bit) part ^= (byte >> bit & 1) * (weight << bit);
  return part;
}

// All threads call this, and a whole warp with the same `sum`.
INLINE void add_crc_parts(SHARED u32* sum, u32 parts) {
#if HAS_PTX
  parts = warp_xor(parts);
  if (THREAD_INDEX % 32 != 0) return;
#endif
  if (parts) ATOMIC_XOR(sum, parts);
}

INLINE u32 crc_remainder(u32 sum, GLOBAL const CrcWeights* crc) {
  UNROLL for (int bit = 6; bit >= 0; --bit) sum ^=
      (sum >> (24 + bit) & 1) * (crc->polynomial << bit);
  return sum;
}
