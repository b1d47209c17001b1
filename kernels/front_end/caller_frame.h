// Reads a frame as the caller gave it: the first two steps of docs/arithmetic.md's front end.
#pragma once

#include "front_end/block_gain.h"

#define LARGEST_FOLDED 0x1p120f

typedef struct {
  GLOBAL const u8* values;
  FrameFormat format;
  bool had_nan;
} CallerFrame;

INLINE u32 llr_bytes(u32 type) { return type == FORMAT_F32 ? 4 : type == FORMAT_I8 ? 1 : 2; }

INLINE CallerFrame caller_frame(GLOBAL const u8* llrs, FrameFormat format, u32 index) {
  const CallerFrame frame = {llrs + (u64)index * format.stride * llr_bytes(format.type), format,
                             false};
  return frame;
}

// The same frame, with constants in its format. Code that is inlined for it has no choices left.
INLINE CallerFrame known_to_be_plain(CallerFrame frame, u32 type) {
  frame.format.type = type;
  frame.format.repeated = 0;
  return frame;
}

INLINE bool is_plain(const CallerFrame* frame, u32 type) {
  return frame->format.type == type && frame->format.repeated == 0;
}

// NaN becomes 0, and sets `had_nan`.
INLINE float llr_at(GLOBAL const u8* llrs, u32 type, u32 index, bool* had_nan) {
  if (type == FORMAT_I8) return (float)((GLOBAL const i8*)llrs)[index];
  if (type == FORMAT_I16) return (float)((GLOBAL const i16*)llrs)[index];
  const float value = type == FORMAT_F16 ? load_half((GLOBAL const u16*)llrs + index)
                                         : ((GLOBAL const float*)llrs)[index];
  *had_nan |= is_nan(value);
  return is_nan(value) ? 0 : value;
}

INLINE float clean_value(CallerFrame* frame, u32 index) {
  return llr_at(frame->values, frame->format.type, index, &frame->had_nan);
}

// Still with the caller's sign.
INLINE float folded_value(CallerFrame* frame, u32 index) {
  if (frame->format.repeated == 0) return clean_value(frame, index);
  float sum = 0;
  NO_UNROLL for (; index < frame->format.length + frame->format.repeated;
                 index += frame->format.length) {
    const float value = clean_value(frame, index);
    if (carries_information(value)) sum += fmin(fmax(value, -LARGEST_FOLDED), LARGEST_FOLDED);
  }
  return sum;
}
