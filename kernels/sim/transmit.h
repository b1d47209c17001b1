// Makes the LLRs of one frame in each block. The host defines GROUP_KIND, GROUP_BITS, and the
// frame's GROUPS and SENT.
#include "dialect.h"
#include "sim/channel.h"

// `positions` gives the place in the frame of bit b of symbol s at `b * GROUPS + s`. Binary groups
// take that index itself, which keeps the stores of neighbouring threads together.
KERNEL transmit(ChannelPoint point, u64 first_frame, GLOBAL const u8* labels,
                GLOBAL const Candidate* candidates, GLOBAL const u32* positions,
                GLOBAL float* frames) {
  const u64 frame = first_frame + BLOCK_INDEX;
  const PoolRows rows = pool_rows(point, frame, GROUPS);
  GLOBAL float* output = frames + (u64)BLOCK_INDEX * SENT;
  for (u32 group = THREAD_INDEX; group < GROUPS; group += THREAD_COUNT) {
    const u32 label = pool_sum(labels, rows, group);
    const Words random = draw(point, frame, group);
    float llrs[most_group_bits];
    if (GROUP_KIND < group_symbol) {
      binary_llrs(point, GROUP_KIND, random, label, llrs);
    } else {
      symbol_llrs(point, GROUP_KIND, GROUP_BITS, candidates, random, candidates[label].x,
                  candidates[label].y, llrs);
    }
    UNROLL for (u32 bit = 0; bit < GROUP_BITS; ++bit) {
      const u64 index = (u64)group + bit * GROUPS;
      const u64 position = GROUP_KIND < group_symbol ? index : positions[index];
      if (GROUPS * GROUP_BITS == SENT || position < SENT) output[position] = llrs[bit];
    }
  }
}
