// What the host and the device share of 5G rate recovery. Include gain.h first.
#pragma once

// The plan, its retry, and that one's second try.
#define MOST_ATTEMPTS 3

// What an attempt must know of a code.
typedef struct {
  u32 table;
  GainRule rule;
} CodeInAttempt;

// One code block. Positions count in the encoder's output d.
typedef struct {
  // The transmission: `coded_bits` LLRs from `input`, in `qm` interleaved runs.
  u32 input;
  u32 coded_bits;
  u32 qm;
  // The circular buffer holds `circle` positions besides the fillers.
  u32 circle;
  u32 first_place;
  u32 filler_start;
  u32 filler_end;
  // The launch that serves this job. HARQ has `earlier_reach` sums from `earlier` in that launch's
  // first page, and gets `kept_reach` from `kept` in its second.
  u32 launch;
  u32 earlier;
  u32 earlier_reach;
  u32 kept;
  u32 kept_reach;
  // The length of the decoder's frame, and its descriptors in the first attempt.
  u32 positions;
  u32 first_descriptor;
  u32 descriptors;
  CodeInAttempt code[MOST_ATTEMPTS];
} RecoveryJob;

typedef struct {
  u32 number;
  u32 attempt;
  // Of the caller's LLRs, and what takes them to those that are positive for a 0.
  u32 format;
  float factor;
  // Of the decoder's input.
  u32 keeps_floats;
  u32 stride;
  u32 group_size;
} RecoveryLaunch;

#define INFINITY_BITS 0x7f800000u

INLINE bool is_nan_bits(u32 bits) { return (bits & 0x7fffffffu) > INFINITY_BITS; }

// The bits of what an LLR adds to a sum: nothing for NaN or below 2^-100, and at most 2^120. So no
// sum is NaN or subnormal, and every device adds alike.
INLINE u32 addend_bits(u32 bits) {
  const u32 size = bits & 0x7fffffffu;
  const u32 limited = size < 0x7b800000u ? size : 0x7b800000u;
  return size < 0x0d800000u || size > INFINITY_BITS ? 0u : (bits & 0x80000000u) | limited;
}
