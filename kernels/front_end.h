// The median and the quantiser of docs/arithmetic.md.
#pragma once

#include "dialect.h"

#define MEDIAN_RUNS 64
#define MEDIAN_RUN_LENGTH 16
#define MEDIAN_SAMPLES (MEDIAN_RUNS * MEDIAN_RUN_LENGTH)
// Four digits of a key, with sixteen counts each.
#define MEDIAN_COUNTS 64
#define IGNORED_KEY 0xffffu

INLINE bool is_zero_or_subnormal(float value) { return (float_bits(value) & 0x7f800000u) == 0; }
INLINE bool is_nan(float value) { return (float_bits(value) & 0x7fffffffu) > 0x7f800000u; }

INLINE u32 sample_count(u32 length) { return length < MEDIAN_SAMPLES ? length : MEDIAN_SAMPLES; }

// Where in a frame of `length` values a sample lies.
INLINE u32 sample_index(u32 sample, u32 length) {
  if (length <= MEDIAN_SAMPLES) return sample;
  return sample / MEDIAN_RUN_LENGTH * length / MEDIAN_RUNS + sample % MEDIAN_RUN_LENGTH;
}

INLINE u16 magnitude_key(float value) {
  const u32 key = (float_bits(value) >> 16) & 0x7fffu;
  return key >= 0x0080u && key < 0x7f80u ? key : IGNORED_KEY;
}

// The median of `count` keys, found one hexadecimal digit at a time. The whole block calls it, with
// no barrier needed after writing the keys, but one before the next call.
INLINE u32 median_key(SHARED const u16* keys, u32 count, SHARED u32* counts) {
  for (u32 i = THREAD_INDEX; i < MEDIAN_COUNTS; i += THREAD_COUNT) counts[i] = 0;
  BARRIER();
  u32 prefix = 0;
  u32 rank = 0;
  u32 valid = 0;
  UNROLL for (int digit = 3; digit >= 0; --digit) {
    SHARED u32* const bins = counts + 16 * digit;
    for (u32 i = THREAD_INDEX; i < count; i += THREAD_COUNT) {
      const u32 head = keys[i] >> (4 * digit);
      if (head >> 4 == prefix) ATOMIC_ADD(bins + (head & 15), 1u);
    }
    BARRIER();
    if (digit == 3) {
      valid = count - bins[IGNORED_KEY >> 12];
      rank = valid / 2;
    }
    u32 below = 0;
    u32 running = 0;
    prefix <<= 4;
    UNROLL for (int bin = 0; bin < 15; ++bin) {
      running += bins[bin];
      if (running <= rank) {
        below = running;
        ++prefix;
      }
    }
    rank -= below;
  }
  if (valid == 0) return 0x3f80u;
  return prefix < 0x0d80u ? 0x0d80u : prefix > 0x7180u ? 0x7180u : prefix;
}

// Integer division, because OpenCL need not round a float's correctly.
INLINE float median_gain(u32 key, u32 median_steps) {
  const u32 quotient = (median_steps << 20) / (128 + (key & 127));
  return (float)quotient * bits_float((127 + 114 - (key >> 7)) << 23);
}

// `value` is no NaN. The decoder clips the result further, to its own limits.
INLINE i8 quantise(float value, float gain) {
  // Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits.
  const float magnitude = fmin(fmax(fabs(value) * gain, 1.0f), 127.0f);
  const u32 steps = float_bits(copysign(magnitude, value) + 12582912.0f);
  return is_zero_or_subnormal(value) ? 0 : (i8)steps;
}
