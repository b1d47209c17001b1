// Undoes 5G rate matching, one code block a block: adds the LLRs to the soft bits of HARQ, and
// scales the sums into the decoder's input.
#pragma once

#include "front_end/block_gain.h"
#include "nr/soft_bits.h"

typedef struct {
  GLOBAL const u8* llrs;
  u32 format;
  float factor;
  bool had_nan;
} Transmission;

INLINE float addend_at(Transmission* from, u32 index) {
  const float value = from->format == FORMAT_I8 ? (float)((GLOBAL const i8*)from->llrs)[index]
                      : from->format == FORMAT_F16
                          ? load_half((GLOBAL const u16*)from->llrs + index)
                          : ((GLOBAL const float*)from->llrs)[index];
  from->had_nan |= is_nan(value);
  return bits_float(addend_bits(float_bits(value * from->factor)));
}

INLINE bool is_filler(const RecoveryJob* job, u32 position) {
  return position >= job->filler_start && position < job->filler_end;
}

// Each position gathers its own LLRs, in the order in which they were selected: so the sums need no
// atomics, and round as the host's do.
INLINE float sum_at(const RecoveryJob* job, Transmission* from, GLOBAL const float* earlier,
                    u32 position) {
  if (is_filler(job, position)) return 0;
  float sum = position < job->earlier_reach ? earlier[job->earlier + position] : 0;
  const u32 place =
      position < job->filler_start ? position : position - (job->filler_end - job->filler_start);
  if (place >= job->circle) return sum;

  const u32 symbols = job->coded_bits / job->qm;
  u32 selected = place - job->first_place + (place < job->first_place ? job->circle : 0);
  NO_UNROLL for (; selected < job->coded_bits; selected += job->circle) {
    sum += addend_at(from, job->input + selected % symbols * job->qm + selected / symbols);
  }
  return sum;
}

INLINE float with_filler(const RecoveryJob* job, u32 position, float sum) {
  return is_filler(job, position) ? bits_float(INFINITY_BITS) : sum;
}

// The earlier sums stay as they are, so each attempt adds the same again, and only the first keeps
// the result.
KERNEL recover(RecoveryLaunch launch, GLOBAL const RecoveryJob* jobs, GLOBAL const u8* llrs,
               GLOBAL const float* earlier, GLOBAL float* kept, GLOBAL const RetryList* listed,
               GLOBAL u8* staged, GLOBAL FrameDescriptor* descriptors,
               GLOBAL RetryList* next_list) {
  SHARED_ARRAY(Histogram, histogram, 1);
  SHARED_ARRAY(u32, had_nan, 1);
  await_turn();
  const u32 slot = BLOCK_INDEX;
  if (next_list && slot == 0 && THREAD_INDEX == 0) next_list->count = 0;
  if (listed && slot >= listed->count) return;
  const u32 index = listed ? LISTED_FRAMES(listed)[slot].index : slot;
  const RecoveryJob job = jobs[index];
  if (job.launch != launch.number) return;
  const CodeInAttempt code = jobs[index].code[launch.attempt];
  Transmission from = {llrs, launch.format, launch.factor, false};

  if (THREAD_INDEX == 0) had_nan[0] = 0;
  FrameGain found;
  FIND_GAIN(found, histogram, code.rule, job.positions, at,
            with_filler(&job, at, sum_at(&job, &from, earlier, at)))

  staged += (u64)slot * launch.stride * (launch.keeps_floats ? 4 : 1);
  for (u32 position = THREAD_INDEX; position < job.positions; position += THREAD_COUNT) {
    const float sum = sum_at(&job, &from, earlier, position);
    if (!listed && position < job.kept_reach) kept[job.kept + position] = sum;
    store_scaled(with_filler(&job, position, sum), found.gain, launch.keeps_floats, staged,
                 position);
  }
  if (from.had_nan) ATOMIC_OR(had_nan, FRAME_HAD_NAN);
  BARRIER();

  descriptors += listed ? slot * launch.group_size : job.first_descriptor;
  FOR_EACH_SHARED(copy, listed ? launch.group_size : job.descriptors) {
    FrameDescriptor descriptor =
        descriptor_for(slot, index, found, 1, had_nan[0] | (copy > 0 ? FRAME_STANDS_IN : 0));
    descriptor.table = code.table;
    descriptors[copy] = descriptor;
  }
}
