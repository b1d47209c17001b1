// Makes the LLRs of one frame in each block. The host defines GROUP_KIND, GROUP_BITS, the frame's
// GROUPS and SENT, and QUANTISES.
#include "dialect.h"
#include "front_end.h"
#include "sim/channel.h"

#if QUANTISES
#define FRAME_MEMORY SHARED
#else
#define FRAME_MEMORY GLOBAL
#endif

// `positions` gives the place in the frame of bit b of symbol s at `b * GROUPS + s`. Binary groups
// take that index itself, which keeps the stores of neighbouring threads together.
INLINE void make_frame(ChannelPoint point, u64 frame, GLOBAL const u8* labels,
                       GLOBAL const Candidate* candidates, GLOBAL const u32* positions,
                       FRAME_MEMORY float* output) {
  const PoolRows rows = pool_rows(point, frame, label_row_length(GROUPS, GROUP_BITS));
  for (u32 group = THREAD_INDEX; group < GROUPS; group += THREAD_COUNT) {
    const u32 label = label_of(labels, rows, GROUPS, GROUP_BITS, group);
    Words random = draw(point, frame, group);
    float llrs[most_group_bits];
    if (GROUP_KIND < group_symbol) {
      binary_llrs(point, GROUP_KIND, random, label, llrs);
    } else {
      if (point.blocks_per_symbol != 0) random = with_block_fade(point, frame, group, random);
      symbol_llrs(point, GROUP_KIND, GROUP_BITS, candidates, random, candidates[label].x,
                  candidates[label].y, llrs);
    }
    UNROLL for (u32 bit = 0; bit < GROUP_BITS; ++bit) {
      const u32 index = group + bit * GROUPS;
      const u32 position = GROUP_KIND < group_symbol ? index : positions[index];
      if (GROUPS * GROUP_BITS == SENT || position < SENT)
        output[position] = llrs[bit] * point.llr_scale;
    }
  }
}

INLINE void store_steps(SHARED const float* llrs, float gain, GLOBAL u8* steps) {
  // Whole words, where every frame starts on one.
  const u32 width = SENT % 4 == 0 ? 4 : 1;
  for (u32 index = THREAD_INDEX; index < SENT / width; index += THREAD_COUNT) {
    u32 word = 0;
    UNROLL for (u32 byte = 0; byte < width; ++byte) {
      word |= (u32)(u8)quantise(llrs[width * index + byte], gain) << (8 * byte);
    }
    if (width == 4) {
      ((GLOBAL u32*)steps)[index] = word;
    } else {
      steps[index] = (u8)word;
    }
  }
}

// With QUANTISES, the frame passes the decoder's front end before it leaves shared memory, which
// saves most of the traffic. `fixed_gain` is 0 for the gain of the median of `length` values.
KERNEL transmit(ChannelPoint point, u64 first_frame, GLOBAL const u8* labels,
                GLOBAL const Candidate* candidates, GLOBAL const u32* positions, u32 length,
                u32 median_steps, float fixed_gain,
                GLOBAL u8* frames DYNAMIC_SHARED_PARAMETER(memory)) {
  const u64 frame = first_frame + BLOCK_INDEX;
#if QUANTISES
  SHARED_ARRAY(u16, keys, MEDIAN_SAMPLES);
  SHARED_ARRAY(u32, counts, MEDIAN_COUNTS);
  DYNAMIC_SHARED(memory);
  SHARED float* llrs = (SHARED float*)memory;
  make_frame(point, frame, labels, candidates, positions, llrs);
  BARRIER();
  const u32 samples = fixed_gain != 0 ? 0 : sample_count(length);
  for (u32 sample = THREAD_INDEX; sample < samples; sample += THREAD_COUNT) {
    keys[sample] = magnitude_key(llrs[sample_index(sample, length)]);
  }
  const u32 key = median_key(keys, samples, counts);
  store_steps(llrs, fixed_gain != 0 ? fixed_gain : median_gain(key, median_steps),
              frames + (u64)BLOCK_INDEX * SENT);
#else
  make_frame(point, frame, labels, candidates, positions,
             (GLOBAL float*)frames + (u64)BLOCK_INDEX * SENT);
#endif
}
