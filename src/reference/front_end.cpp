#include "reference/front_end.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/gain.hpp"

namespace ldpc::reference {
namespace {

float from_half(Half half) {
  const int exponent = (half.bits >> 10) & 31;
  const auto fraction = static_cast<float>(half.bits & 1023);
  float magnitude = std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0) magnitude = std::ldexp(fraction, -24);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return (half.bits & 0x8000) != 0 ? -magnitude : magnitude;
}

float value_at(LlrFormat format, const void* frame, std::size_t index) {
  if (format == LlrFormat::f32) return static_cast<const float*>(frame)[index];
  if (format == LlrFormat::f16) return from_half(static_cast<const Half*>(frame)[index]);
  if (format == LlrFormat::i16) return static_cast<const std::int16_t*>(frame)[index];
  return static_cast<const std::int8_t*>(frame)[index];
}

float zero_if_subnormal(float value) {
  return std::isnormal(value) || std::isinf(value) ? value : 0;
}

Gain gain_of(const Plan& plan, LlrFormat format, const std::vector<float>& values) {
  if (plan.numbers.llr_step == 0) return own_gain(plan, values);
  const float step = format == LlrFormat::i8 ? 1 : plan.numbers.llr_step;
  return {1 / step, step, plan.has_second_try() && is_off_scale(plan, values)};
}

float to_steps(const Plan& plan, float value, float gain) {
  if (value == 0) return 0;
  const float magnitude = std::abs(value) * gain;
  return std::copysign(plan.arithmetic == Arithmetic::f32
                           ? std::max(magnitude, std::numeric_limits<float>::min())
                           : std::max(std::nearbyint(magnitude), 1.0F),
                       value);
}

}  // namespace

Input read_frame(const Plan& plan, LlrFormat format, const void* frame) {
  const FrameLayout& layout = plan.frame();
  const Numbers& numbers = plan.numbers;
  Input input;

  std::vector<float> folded(layout.bits.size());
  for (std::size_t i = 0; i < folded.size() + layout.repeated; ++i) {
    float value = value_at(format, frame, i);
    input.had_nan = input.had_nan || std::isnan(value);
    value = zero_if_subnormal(plan.positive_is_one ? -value : value);
    if (layout.repeated > 0) value = std::clamp(value, -0x1p120F, 0x1p120F);
    folded[i % folded.size()] += value;
  }
  for (float& value : folded) value = zero_if_subnormal(value);

  const Gain gain = gain_of(plan, format, folded);
  input.step = plan.positive_is_one ? -gain.step : gain.step;
  input.is_doubtful = gain.is_doubtful;

  for (std::size_t position = 0; position < plan.sources.size(); ++position) {
    const std::int32_t source = plan.sources[position];
    float value = source == source_shortened ? numbers.input_limit : 0;
    if (source >= 0) value = to_steps(plan, folded[source], gain.gain);
    const bool leaf = plan.is_leaf[position / plan.graph().z];
    const float limit = leaf ? numbers.leaf_limit : numbers.input_limit;
    input.values.push_back(std::clamp(value, -limit, limit));
  }
  return input;
}

}  // namespace ldpc::reference
