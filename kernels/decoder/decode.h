// The kernel around both decoders. A decoder defines, before it includes this file:
//   Decoder                         what a thread keeps between iterations
//   Prepared, prepare()             what it keeps between groups
//   load(decoder, prepared, group)  reads the group's input; no barrier needed
//   iterate(decoder, group, first)  one iteration, ending in a barrier
//   find_failing(decoder, group, active)
//                                   the frames that have not converged, ending in a barrier; it may
//                                   stop once all of `active` are among them
#pragma once

#include "decoder/crc_stop.h"

#define NEXT_GROUP 3
// With more scratch memory than this, an early input would only push messages out of the L2 cache.
#define CROWDED_CACHE_WORDS 16384

// If the L1 cache has room for the input, PREFETCH_SINK is an unused stripe of shared memory.
INLINE void prefetch_group(const Group* group, u32 index) {
#if HAS_PTX && !MIXES_CODES && !READS_CALLER_FRAMES
  const u32 first = index * GROUP_FRAMES;
  if (first + GROUP_FRAMES > group->job.frames || group->job.scratch_words > CROWDED_CACHE_WORDS)
    return;
  const u32 stride = group->job.input_stride;
  const u64 start = (u64)(group->job.first_frame + first) * stride;
  // A load fills a quarter of a cache line, where a prefetch fills it all.
  const u32 step = (PREFETCH_SINK ? 32 : 128) / sizeof(Input);
  NO_UNROLL for (u32 at = THREAD_INDEX * step; at + 4 <= GROUP_FRAMES * stride;
                 at += THREADS * step) {
    if (PREFETCH_SINK) {
      prefetch_to_l1(group->llrs + start + at, group->shared + PREFETCH_SINK + THREAD_INDEX);
    } else {
      prefetch_to_l2(group->llrs + start + at);
    }
  }
#endif
}

// `listed`, if given, replaces the job's count of frames, and stands in for `descriptors` if they
// are null. `status` and `next_list` may be null too.
FIXED_KERNEL(THREADS, BLOCKS_PER_UNIT)
decode(Job job, GLOBAL const u32* RESTRICT table, GLOBAL const Input* llrs,
       GLOBAL const FrameDescriptor* descriptors, GLOBAL const RetryList* listed, GLOBAL u8* output,
       GLOBAL u32* status, GLOBAL RetryList* next_list, GLOBAL const CrcWeights* crcs,
       GLOBAL u32* counter, GLOBAL Word* scratch DYNAMIC_SHARED_PARAMETER(shared)) {
  DYNAMIC_SHARED(shared);
#if STOPS_BY_FRAME
  SHARED_ARRAY(u32, crc_sums, GROUP_FRAMES);
#endif
  await_turn();
  // A list is in no order, so in a mix each of its frames has a group to itself.
  if (listed) job.frames = listed->count * (MIXES_CODES ? GROUP_FRAMES : 1);
  if (READS_CALLER_FRAMES) descriptors = LISTED_FRAMES(listed);
  const u32 groups = (job.frames + GROUP_FRAMES - 1) / GROUP_FRAMES;
  Group group = {job,
                 table,
                 llrs,
                 descriptors,
                 shared,
                 shared + CONTROL_WORDS,
                 scratch + (u64)BLOCK_INDEX * job.scratch_words,
                 BLOCK_INDEX,
                 0};
  const bool early_stop = KNOWS_STATUS && job.early_stop;
  if (THREAD_INDEX == 0) shared[0] = 0;

  if (group.index >= groups) return;

  const Prepared prepared = prepare();

  // Few barriers are conditional, since compilers for CPUs copy the code that follows each such
  // one.
  do {
    if (MIXES_CODES) {
      const FrameDescriptor first = descriptors[group.index * GROUP_FRAMES];
      group.table = table + first.table;
      group.job.iterations = ITERATIONS_OF(first.flags);
      group.job.crc = CRC_OF(first.flags);
      group.job.constants = header_of(&group)->constants;
    }
    // The blocks stay resident and draw groups from a counter, since groups differ in their
    // iterations. Each group draws once, which leaves the counter at 0 for the next launch.
    u32 drawn = groups;
    if (THREAD_INDEX == 0 && groups > BLOCK_COUNT) drawn = count_round(counter, groups);
    Decoder decoder;
    load(&decoder, &prepared, &group);
    if (THREAD_INDEX == 0) shared[NEXT_GROUP] = BLOCK_COUNT + drawn;
    BARRIER();
    prefetch_group(&group, shared[NEXT_GROUP]);

    const u32 frames_left = job.frames - group.index * GROUP_FRAMES;
    u32 active = ~0u >> (32 - (frames_left < GROUP_FRAMES ? frames_left : GROUP_FRAMES));
    u32 iteration = 0;
    u32 stop = early_stop ? 0 : group.job.iterations;
    u32 next_group;
    do {
      NO_UNROLL for (; iteration < stop; ++iteration) iterate(&decoder, &group, iteration == 0);
#if STOPS_BY_FRAME
      for (u32 frame = THREAD_INDEX; frame < GROUP_FRAMES; frame += THREADS) crc_sums[frame] = 0;
#endif
      u32 failing = KNOWS_STATUS ? find_failing(&decoder, &group,
                                                early_stop || status || next_list ? active : 0)
                                 : 0;
#if STOPS_BY_FRAME
      const u32 crc = group.job.crc;
      failing |=
          failing_crc(&group, crcs + (crc ? crc - 1 : 0), crc ? active & ~failing : 0, crc_sums);
#endif
      const u32 finished = iteration == group.job.iterations ? active : active & ~failing;
      ++stop;
      if (HAS_PTX && early_stop && finished == 0) continue;
      write_results(&group, finished, failing, iteration, output, status, next_list);
      next_group = shared[NEXT_GROUP];
      BARRIER();
      active &= ~finished;
    } while (active);
    group.index = next_group;
  } while (group.index < groups);
}
