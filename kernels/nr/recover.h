// Undoes 5G rate matching, one code block a block: adds the LLRs to the soft bits of HARQ, and
// scales the sums into the decoder's input. KEEPS_FLOATS says that the decoder takes floats.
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
INLINE float sum_at(const RecoveryJob* job, Transmission* from, GLOBAL const float* page,
                    u32 position) {
  if (is_filler(job, position)) return 0;
  float sum = position < job->earlier_reach ? page[job->soft + position] : 0;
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

KERNEL recover(GLOBAL const RecoveryJob* jobs, GLOBAL const u8* llrs, u32 format, float factor,
               u32 page_number, GLOBAL float* page, GLOBAL u8* frames, GLOBAL u8* results) {
  SHARED_ARRAY(Histogram, histogram, 1);
  SHARED_ARRAY(u32, had_nan, 1);
  const RecoveryJob job = jobs[BLOCK_INDEX];
  if (job.page != page_number) return;
  Transmission from = {llrs, format, factor, false};

  if (THREAD_INDEX == 0) had_nan[0] = 0;
  FrameGain found;
  FIND_GAIN(found, histogram, job.rule, job.positions, at,
            with_filler(&job, at, sum_at(&job, &from, page, at)))

  for (u32 position = THREAD_INDEX; position < job.positions; position += THREAD_COUNT) {
    const float sum = sum_at(&job, &from, page, position);
    if (job.keeps_sums && position < job.reach) page[job.soft + position] = sum;
    const float value = with_filler(&job, position, sum);
    if (KEEPS_FLOATS) {
      ((GLOBAL float*)frames)[job.output + position] = scale_float(value, found.gain);
    } else {
      ((GLOBAL i8*)frames)[job.output + position] = quantise(value, found.gain);
    }
  }
  if (from.had_nan) ATOMIC_OR(had_nan, FRAME_HAD_NAN);
  BARRIER();
  if (THREAD_INDEX != 0) return;
  // A retry reads the sums of HARQ alone, and cannot tell of a NaN.
  const u32 flags = job.coded_bits > 0 ? had_nan[0] : results[job.flags] & FRAME_HAD_NAN;
  results[job.flags] = (u8)(flags | (found.is_doubtful ? FRAME_IS_DOUBTFUL : 0));
}
