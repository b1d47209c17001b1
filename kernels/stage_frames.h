// Turns the caller's frames into the decoder's input, one frame a block: 8-bit steps, or floats
// for the f32 arithmetic.
#pragma once

#include "front_end.h"
#include "layout.h"

#define LARGEST_FOLDED 0x1p120f

typedef struct {
  GLOBAL const u8* values;
  u32 format;
  // A constant, so that the usual frame pays nothing for the loop over repeats.
  bool folds;
  bool had_nan;
} Frame;

INLINE float clean_value(Frame* frame, u32 index) {
  if (frame->format == FORMAT_I8) return (float)((GLOBAL const i8*)frame->values)[index];
  const float value = frame->format == FORMAT_F16
                          ? load_half((GLOBAL const u16*)frame->values + index)
                          : ((GLOBAL const float*)frame->values)[index];
  frame->had_nan |= is_nan(value);
  return is_nan(value) ? 0 : value;
}

INLINE float folded_value(Frame* frame, const FrontEndJob* job, u32 index) {
  if (!frame->folds) return clean_value(frame, index);
  float sum = 0;
  for (; index < job->length + job->repeated; index += job->length) {
    const float value = clean_value(frame, index);
    if (!is_zero_or_subnormal(value)) sum += fmin(fmax(value, -LARGEST_FOLDED), LARGEST_FOLDED);
  }
  return sum;
}

// Returns whether this thread met a NaN.
INLINE bool convert(Frame frame, const FrontEndJob* job, float gain, GLOBAL u8* staged) {
  const u32 batch = 8;
  for (u32 first = THREAD_INDEX; first < job->length; first += batch * THREAD_COUNT) {
    // All loads come before the first store, so that they are in flight together.
    float values[8];
    UNROLL for (u32 i = 0; i < batch; ++i) {
      const u32 index = first + i * THREAD_COUNT;
      values[i] = index < job->length ? folded_value(&frame, job, index) * job->sign : 0;
    }
    UNROLL for (u32 i = 0; i < batch; ++i) {
      const u32 index = first + i * THREAD_COUNT;
      if (index >= job->length) break;
      if (job->keeps_floats) {
        ((GLOBAL float*)staged)[index] = is_zero_or_subnormal(values[i]) ? 0 : values[i];
      } else {
        ((GLOBAL i8*)staged)[index] = quantise(values[i], gain);
      }
    }
  }
  return frame.had_nan;
}

// `selection`, if given, is a count and then the indices of the frames to take.
KERNEL stage_frames(FrontEndJob job, GLOBAL const u8* llrs, GLOBAL const u32* selection,
                    GLOBAL u8* staged, GLOBAL Ticket* tickets) {
  SHARED_ARRAY(u16, keys, MEDIAN_SAMPLES);
  SHARED_ARRAY(u32, counts, MEDIAN_COUNTS);
  SHARED_ARRAY(u32, had_nan, 1);
  const u32 slot = BLOCK_INDEX;
  if (selection && slot >= selection[0]) return;
  const u32 index = job.first_frame + (selection ? selection[1 + slot] : slot);
  const u32 llr_bytes = job.format == FORMAT_F32 ? 4 : job.format == FORMAT_F16 ? 2 : 1;
  Frame frame = {llrs + (u64)index * job.stride * llr_bytes, job.format, job.repeated > 0, false};

  if (THREAD_INDEX == 0) had_nan[0] = 0;
  const u32 samples = job.fixed_step ? 0 : sample_count(job.length);
  for (u32 sample = THREAD_INDEX; sample < samples; sample += THREAD_COUNT) {
    keys[sample] = magnitude_key(folded_value(&frame, &job, sample_index(sample, job.length)));
  }
  const u32 key = median_key(keys, samples, counts);
  const float gain = job.fixed_step ? job.gain : median_gain(key, job.median_steps);
  const float step = job.fixed_step ? job.step : bits_float(key << 16) * job.median_steps_inverse;

  staged += (u64)slot * job.stride * (job.keeps_floats ? 4 : 1);
  const Frame plain_floats = {frame.values, FORMAT_F32, false, false};
  const bool is_plain = job.format == FORMAT_F32 && job.repeated == 0;
  if (is_plain ? convert(plain_floats, &job, gain, staged) : convert(frame, &job, gain, staged)) {
    ATOMIC_OR(had_nan, 1u);
  }
  BARRIER();
  if (THREAD_INDEX == 0) {
    const Ticket ticket = {slot, index, index, 0, step * job.sign, had_nan[0]};
    tickets[slot] = ticket;
  }
}
