// Undoes 5G rate matching, one code block a block: adds the LLRs to the soft bits of HARQ, and
// scales the sums into the decoder's input. KEEPS_FLOATS says that the decoder takes floats.
#pragma once

#include "front_end.h"
#include "layout.h"
#include "link/soft_bits.h"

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

KERNEL recover(GLOBAL const RecoveryJob* jobs, GLOBAL const u8* llrs, u32 format, float factor,
               u32 page_number, GLOBAL float* page, GLOBAL u8* frames, GLOBAL u8* results) {
  SHARED_ARRAY(u16, keys, MEDIAN_SAMPLES);
  SHARED_ARRAY(u32, counts, MEDIAN_COUNTS);
  SHARED_ARRAY(u32, had_nan, 1);
  const RecoveryJob job = jobs[BLOCK_INDEX];
  if (job.page != page_number) return;
  Transmission from = {llrs, format, factor, false};

  // Fillers and unreceived positions are 0 here, which the median ignores.
  if (THREAD_INDEX == 0) had_nan[0] = 0;
  const u32 samples = job.median_steps ? sample_count(job.positions) : 0;
  for (u32 sample = THREAD_INDEX; sample < samples; sample += THREAD_COUNT) {
    keys[sample] = magnitude_key(sum_at(&job, &from, page, sample_index(sample, job.positions)));
  }
  const u32 key = median_key(keys, samples, counts);
  const float gain = job.median_steps ? median_gain(key, job.median_steps) : job.gain;

  for (u32 position = THREAD_INDEX; position < job.positions; position += THREAD_COUNT) {
    const float sum = sum_at(&job, &from, page, position);
    if (job.keeps_sums && position < job.reach) page[job.soft + position] = sum;
    const float value = is_filler(&job, position) ? bits_float(INFINITY_BITS) : sum;
    if (KEEPS_FLOATS) {
      ((GLOBAL float*)frames)[job.output + position] = value;
    } else {
      ((GLOBAL i8*)frames)[job.output + position] = quantise(value, gain);
    }
  }
  if (from.had_nan) ATOMIC_OR(had_nan, 1u);
  BARRIER();
  if (THREAD_INDEX == 0 && job.coded_bits > 0) results[job.nan_flag] = (u8)had_nan[0];
}
