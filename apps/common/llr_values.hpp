#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "ldpc/llr.hpp"

namespace ldpc::app {

inline float to_float(Half half) {
  const int exponent = (half.bits >> 10) & 31;
  const auto fraction = static_cast<float>(half.bits & 1023);
  float magnitude = fraction == 0 ? INFINITY : NAN;
  if (exponent == 0) magnitude = std::ldexp(fraction, -24);
  if (exponent != 0 && exponent != 31) magnitude = std::ldexp(1024 + fraction, exponent - 25);
  return (half.bits & 0x8000) != 0 ? -magnitude : magnitude;
}

inline float llr_at(LlrSpan llrs, std::size_t index) {
  switch (llrs.format()) {
    case LlrFormat::f32:
      return static_cast<const float*>(llrs.data())[index];
    case LlrFormat::f16:
      return to_float(static_cast<const Half*>(llrs.data())[index]);
    case LlrFormat::i16:
      return static_cast<const std::int16_t*>(llrs.data())[index];
    case LlrFormat::i8:
      break;
  }
  return static_cast<const std::int8_t*>(llrs.data())[index];
}

}  // namespace ldpc::app
