// Two ways to list the frames that did not converge, for `ldpc_bench instructions`. `selection` is
// a count, cleared beforehand, and then their indices in any order.
#pragma once

#include "abi.h"
#include "dialect.h"

#include INSTRUCTIONS_HEADER

KERNEL select_failed(GLOBAL const u32* status, u32 first_frame, u32 frames, GLOBAL u32* selection) {
  const u32 frame = BLOCK_INDEX * THREAD_COUNT + THREAD_INDEX;
  const bool failed = frame < frames && !(status[first_frame + frame] & STATUS_CONVERGED);
#if HAS_PTX
  // One atomic a warp. Its result is the only one that is not 0, so an OR hands it to every lane.
  const u32 lane = THREAD_INDEX % 32;
  const u32 failures = warp_ballot(failed);
  const u32 first =
      warp_or(lane == 0 && failures ? ATOMIC_ADD(selection, count_ones(failures)) : 0);
  const u32 place = 1 + first + count_ones(failures & ((1u << lane) - 1));
#if BRANCHLESS
  selection[failed ? place : 1 + frames + frame] = frame;
#else
  if (failed) selection[place] = frame;
#endif
#else
  if (failed) selection[1 + ATOMIC_ADD(selection, 1u)] = frame;
#endif
}
