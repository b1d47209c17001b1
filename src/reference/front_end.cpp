#include "reference/front_end.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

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
  return static_cast<const std::int8_t*>(frame)[index];
}

float zero_if_subnormal(float value) {
  return std::isnormal(value) || std::isinf(value) ? value : 0;
}

std::uint32_t median_key(const std::vector<float>& values) {
  std::vector<float> sample = values;
  if (values.size() > median_runs * median_run_length) {
    sample.clear();
    for (std::size_t run = 0; run < median_runs; ++run) {
      for (std::size_t i = 0; i < median_run_length; ++i) {
        sample.push_back(values[run * values.size() / median_runs + i]);
      }
    }
  }
  std::vector<std::uint32_t> keys;
  for (const float value : sample) {
    if (std::isnormal(value)) keys.push_back(std::bit_cast<std::uint32_t>(std::abs(value)) >> 16);
  }
  if (keys.empty()) return 0x3f80;
  std::sort(keys.begin(), keys.end());
  return std::clamp(keys[keys.size() / 2], 0x0d80U, 0x7180U);
}

/// Scales and rounds `values`, and returns the LLR units of one step.
float to_steps(const Numbers& numbers, std::vector<float>& values) {
  float step = numbers.llr_step;
  float gain = 0;
  if (step != 0) {
    gain = 1 / step;
  } else {
    const std::uint32_t key = median_key(values);
    const std::uint32_t quotient = (numbers.median_steps << 20) / (128 + (key & 127));
    gain = std::ldexp(static_cast<float>(quotient), 114 - static_cast<int>(key >> 7));
    step = std::bit_cast<float>(key << 16) * (1 / static_cast<float>(numbers.median_steps));
  }
  for (float& value : values) {
    if (value == 0) continue;
    value = std::copysign(std::max(std::nearbyint(std::abs(value) * gain), 1.0F), value);
  }
  return step;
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

  if (format != LlrFormat::i8 && plan.arithmetic != Arithmetic::f32) {
    input.step = to_steps(numbers, folded);
  }
  if (plan.positive_is_one) input.step = -input.step;

  for (std::size_t position = 0; position < plan.sources.size(); ++position) {
    const std::int32_t source = plan.sources[position];
    float value = source == source_shortened ? numbers.input_limit : 0;
    if (source >= 0) value = folded[source];
    const bool leaf = plan.is_leaf[position / plan.graph().z];
    const float limit = leaf ? numbers.leaf_limit : numbers.input_limit;
    input.values.push_back(std::clamp(value, -limit, limit));
  }
  return input;
}

}  // namespace ldpc::reference
