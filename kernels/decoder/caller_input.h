// A decoder's input as the caller gave it, converted to floats as it is loaded.
#pragma once

#include "front_end/caller_frame.h"

#define READS_CALLER_FRAMES 1

typedef u8 Input;
typedef float InputValue;

INLINE InputValue input_value(GLOBAL const Input* frame, const Job* job, Word gains, u32 offset,
                              int first) {
  CallerFrame given = {frame, job->format, false};
  return scale_float(folded_value(&given, offset + first) * given.format.sign,
                     fabs(bits_float(gains)));
}
