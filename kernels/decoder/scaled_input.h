// A decoder's input that needs no conversion: steps, or floats for the f32 arithmetic.
#pragma once

#define READS_CALLER_FRAMES 0

#if ARITHMETIC == ARITHMETIC_F32
typedef float Input;
typedef float InputValue;
#else
typedef i8 Input;
typedef int InputValue;
#endif

INLINE InputValue input_value(GLOBAL const Input* frame, const Job* job, Word gains, u32 offset,
                              int first) {
  return (frame + offset)[first];
}
