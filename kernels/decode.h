// The kernel around both decoders. A decoder defines, before it includes this file:
//   Decoder                         what a thread keeps between iterations
//   load(decoder, group)            reads the group's input; no barrier needed
//   iterate(decoder, group, first)  one iteration, ending in a barrier
//   find_failing(decoder, group, active)
//                                   the frames that have not converged, ending in a barrier; it may
//                                   stop once all of `active` are among them
#pragma once

#include "results.h"

#define NEXT_GROUP 3
// With more scratch memory than this, an early input would only push messages out of the L2 cache.
#define CROWDED_CACHE_WORDS 16384

// The blocks stay resident and draw groups from a counter, since groups differ in their iterations.
// Each group draws once, so the last draw can clear the counter for the next launch.
INLINE u32 draw_group(GLOBAL u32* counter, u32 groups) {
  if (groups <= BLOCK_COUNT) return groups;
  const u32 drawn = ATOMIC_ADD(counter, 1u);
  if (drawn == groups - 1) ATOMIC_XOR(counter, groups);
  return BLOCK_COUNT + drawn;
}

INLINE void prefetch_group(const Group* group, u32 index) {
#if HAS_PTX && !MIXES_CODES
  const u32 first = index * GROUP_FRAMES;
  if (first + GROUP_FRAMES > group->job.frames || group->job.scratch_words > CROWDED_CACHE_WORDS)
    return;
  const u32 stride = group->job.input_stride;
  const u64 start = (u64)(group->tickets ? first : group->job.first_frame + first) * stride;
  const u32 line = 128 / sizeof(Input);
  NO_UNROLL for (u32 at = THREAD_INDEX * line; at < GROUP_FRAMES * stride; at += THREADS * line) {
    prefetch_to_l2(group->llrs + start + at);
  }
#endif
}

// `frame_count`, if given, replaces the job's; `tickets` and `status` may be null too.
FIXED_KERNEL(THREADS, BLOCKS_PER_UNIT)
decode(Job job, GLOBAL const u32* RESTRICT table, GLOBAL const Input* RESTRICT llrs,
       GLOBAL const Ticket* RESTRICT tickets, GLOBAL const u32* frame_count, GLOBAL u8* output,
       GLOBAL u32* status, GLOBAL u32* counter,
       GLOBAL Word* scratch DYNAMIC_SHARED_PARAMETER(shared)) {
  DYNAMIC_SHARED(shared);
  if (frame_count) job.frames = *frame_count;
  const u32 groups = (job.frames + GROUP_FRAMES - 1) / GROUP_FRAMES;
  Group group = {job,
                 table,
                 llrs,
                 tickets,
                 shared,
                 shared + CONTROL_WORDS,
                 scratch + (u64)BLOCK_INDEX * job.scratch_words,
                 BLOCK_INDEX,
                 0};
  const bool early_stop = KNOWS_STATUS && job.early_stop;
  if (THREAD_INDEX == 0) shared[0] = 0;

  if (group.index >= groups) return;

  // Few barriers are conditional, since compilers for CPUs copy the code that follows each such
  // one.
  do {
    if (MIXES_CODES) {
      group.table = table + tickets[group.index * GROUP_FRAMES].table;
      group.job.constants = header_of(&group)->constants;
    }
    const u32 drawn = THREAD_INDEX == 0 ? draw_group(counter, groups) : 0;
    Decoder decoder;
    load(&decoder, &group);
    if (THREAD_INDEX == 0) shared[NEXT_GROUP] = drawn;
    BARRIER();
    prefetch_group(&group, shared[NEXT_GROUP]);

    const u32 frames_left = job.frames - group.index * GROUP_FRAMES;
    u32 active = ~0u >> (32 - (frames_left < GROUP_FRAMES ? frames_left : GROUP_FRAMES));
    u32 iteration = 0;
    u32 stop = early_stop ? 0 : job.iterations;
    u32 next_group;
    do {
      NO_UNROLL for (; iteration < stop; ++iteration) iterate(&decoder, &group, iteration == 0);
      const u32 failing =
          KNOWS_STATUS ? find_failing(&decoder, &group, early_stop || status ? active : 0) : 0;
      const u32 finished = iteration == job.iterations ? active : active & ~failing;
      write_results(&group, finished, failing, iteration, output, status);
      next_group = shared[NEXT_GROUP];
      BARRIER();
      active &= ~finished;
      ++stop;
    } while (active);
    group.index = next_group;
  } while (group.index < groups);
}
