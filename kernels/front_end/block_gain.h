// The front end of docs/arithmetic.md, for a block that has one frame.
#pragma once

#include "abi.h"
#include "front_end/key_counts.h"

INLINE bool is_nan(float value) { return value != value; }

#define CHUNKS (KEYS / CHUNK_KEYS)

typedef struct {
  u32 counts[CHUNKS * CHUNK_WORDS];
  u32 in_higher_chunks[CHUNKS];
  FrameGain found;
} Histogram;

#define FOR_EACH_SHARED(index, count) \
  for (u32 index = THREAD_INDEX; index < (count); index += THREAD_COUNT)

INLINE u32 sample_index(u32 sample, u32 length) {
  return run_start(sample / SAMPLE_RUN_LENGTH, length) + sample % SAMPLE_RUN_LENGTH;
}

INLINE FrameGain gain_of_histogram(SHARED Histogram* histogram, GainRule rule, u32 samples) {
  BARRIER();
  FOR_EACH_SHARED(chunk, CHUNKS) accumulate_chunk(histogram->counts + chunk * CHUNK_WORDS);
  BARRIER();
  FOR_EACH_SHARED(chunk, CHUNKS) {
    u32 sum = 0;
    UNROLL for (u32 other = 1; other < CHUNKS; ++other) {
      sum += other > chunk ? histogram->counts[other * CHUNK_WORDS] : 0;
    }
    histogram->in_higher_chunks[chunk] = sum;
  }
  BARRIER();
  if (THREAD_INDEX == 0) {
    const KeyCounts counts = {histogram->counts, histogram->in_higher_chunks, 0, INFINITE_KEY};
    histogram->found =
        samples > 0 ? gain_of_counts(&counts, rule, samples) : fixed_gain(rule, false);
  }
  BARRIER();
  return histogram->found;
}

#define SAMPLES_IN_FLIGHT 4

// The whole block sets `gain` for a frame of `length` values, where VALUE is the one at `index`,
// and no NaN.
// Every barrier is met whatever the rule, since compilers for CPUs copy the code that follows a
// conditional one.
#define FIND_GAIN(gain, histogram, rule, length, index, VALUE)                       \
  {                                                                                  \
    FOR_EACH_SHARED(word, CHUNKS* CHUNK_WORDS)(histogram)->counts[word] = 0;         \
    BARRIER();                                                                       \
    const u32 samples = needs_sample(rule) ? sample_count(length) : 0;               \
    NO_UNROLL for (u32 first = THREAD_INDEX; first < samples;                        \
                   first += SAMPLES_IN_FLIGHT * THREAD_COUNT) {                      \
      u32 keys[SAMPLES_IN_FLIGHT];                                                   \
      UNROLL for (u32 turn = 0; turn < SAMPLES_IN_FLIGHT; ++turn) {                  \
        const u32 sample = first + turn * THREAD_COUNT;                              \
        const u32 index = sample_index(sample, length);                              \
        keys[turn] = sample < samples ? (float_bits(VALUE) >> KEY_SHIFT) % KEYS : 0; \
      }                                                                              \
      UNROLL for (u32 turn = 0; turn < SAMPLES_IN_FLIGHT; ++turn) {                  \
        const u32 key = keys[turn];                                                  \
        if (key != 0) ATOMIC_ADD((histogram)->counts + key + key / CHUNK_KEYS, 1u);  \
      }                                                                              \
    }                                                                                \
    gain = gain_of_histogram(histogram, rule, samples);                              \
  }

// Of the frame `index` of a batch, which the decoder finds at `input`.
INLINE FrameDescriptor descriptor_for(u32 input, u32 index, FrameGain found, float sign,
                                      u32 flags) {
  flags |= found.is_doubtful ? FRAME_IS_DOUBTFUL : 0;
  const FrameDescriptor descriptor = {input, index, 0, found.gain, found.step * sign, flags};
  return descriptor;
}

#define NO_FRAME 0xffffffffu

// How a source of one frame a block begins: the frame of a list, or else the one after `first`.
// Empties the list that the decoder will fill.
INLINE u32 frame_of_block(u32 first, GLOBAL const RetryList* listed, GLOBAL RetryList* next_list) {
  await_turn();
  if (next_list && BLOCK_INDEX == 0 && THREAD_INDEX == 0) next_list->count = 0;
  if (!listed) return first + BLOCK_INDEX;
  return BLOCK_INDEX < listed->count ? LISTED_FRAMES(listed)[BLOCK_INDEX].index : NO_FRAME;
}

// False for zero, subnormal and NaN.
INLINE bool carries_information(float value) { return fabs(value) >= 0x1p-126f; }

// The decoder clips the result further, to its own limits.
INLINE i8 quantise(float value, float gain) {
  // Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits.
  const float magnitude = fmin(fmax(fabs(value) * gain, 1.0f), 127.0f);
  const u32 steps = float_bits(copysign(magnitude, value) + 12582912.0f);
  return carries_information(value) ? (i8)steps : 0;
}

INLINE float scale_float(float value, float gain) {
  return carries_information(value) ? copysign(fmax(fabs(value) * gain, 0x1p-126f), value) : 0;
}

// Into the input of a decoder, which takes floats or steps.
INLINE void store_scaled(float value, float gain, bool keeps_floats, GLOBAL u8* frame, u32 index) {
  if (keeps_floats) {
    ((GLOBAL float*)frame)[index] = scale_float(value, gain);
  } else {
    ((GLOBAL i8*)frame)[index] = quantise(value, gain);
  }
}
