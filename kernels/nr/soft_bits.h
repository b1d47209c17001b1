// What the host and the device share of 5G rate recovery. Include gain.h first.
#pragma once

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
  // The launch that serves this job, and whether HARQ keeps the sums, from `soft` in that launch's
  // page. The reaches say how many there are before and after.
  u32 page;
  u32 keeps_sums;
  u32 soft;
  u32 earlier_reach;
  u32 reach;
  // The decoder's frame, and the byte of the results that gets a descriptor's flags.
  u32 output;
  u32 positions;
  u32 flags;
  GainRule rule;
} RecoveryJob;

#define INFINITY_BITS 0x7f800000u

INLINE bool is_nan_bits(u32 bits) { return (bits & 0x7fffffffu) > INFINITY_BITS; }

// The bits of what an LLR adds to a sum: nothing for NaN or below 2^-100, and at most 2^120. So no
// sum is NaN or subnormal, and every device adds alike.
INLINE u32 addend_bits(u32 bits) {
  const u32 size = bits & 0x7fffffffu;
  const u32 limited = size < 0x7b800000u ? size : 0x7b800000u;
  return size < 0x0d800000u || size > INFINITY_BITS ? 0u : (bits & 0x80000000u) | limited;
}
