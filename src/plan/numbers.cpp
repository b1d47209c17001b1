#include "plan/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ldpc/error.hpp"

namespace ldpc {
namespace {

constexpr float correction_in_llr_units = 2.5F;
constexpr float largest_correction = 1000;
constexpr float step_for_given_offset = 0.25F;
constexpr std::uint32_t largest_i16_posterior = 1920;

Numbers float_numbers(const DecoderOptions& options, float scale) {
  Numbers numbers;
  numbers.scale = scale;
  numbers.offset = options.offset.value_or(0);
  numbers.cap = options.rule == Rule::sum_product ? 64 : 0x1p24F;
  numbers.input_limit = 0x1p20F;
  numbers.correction = correction_in_llr_units;
  numbers.llr_step = 1;
  numbers.leaf_limit = std::min(numbers.input_limit, (numbers.cap - numbers.offset) * scale / 2);
  return numbers;
}

/// What the rule makes of magnitudes that are all at the cap.
float largest_magnitude(const DecoderOptions& options, const Numbers& numbers) {
  if (options.rule != Rule::n_best) return numbers.cap;
  const int cap = 8 * static_cast<int>(numbers.cap);
  const int width = static_cast<int>(numbers.correction);
  int result = cap;
  for (int kept = 1; kept < options.best; ++kept) {
    const int loss = std::max(width - (cap - result), 0) - std::max(width - (cap + result), 0);
    result = std::max(result - loss / 4, 0);
  }
  return std::floor(static_cast<float>(result + 3) / 8);
}

}  // namespace

Numbers resolve_numbers(const DecoderOptions& options, const Tuning& tuning,
                        std::uint32_t largest_column_degree) {
  const bool tuned = !options.scale && !options.offset;
  const float scale = tuned ? tuning.scale : options.scale.value_or(1);
  Numbers numbers;
  if (options.arithmetic == Arithmetic::f32) {
    numbers = float_numbers(options, scale);
  } else {
    const bool wide = options.arithmetic == Arithmetic::i16;
    const std::uint32_t room = (largest_i16_posterior - 63) / std::max(largest_column_degree, 1U);
    if (wide && room < 4) {
      throw InputError(fmt::format("a column of degree {} is too heavy for i16 arithmetic; use f32",
                                   largest_column_degree));
    }
    numbers.input_limit = wide ? 63 : 30;
    numbers.cap = wide ? static_cast<float>(std::min(room, 63U)) : 31;
    numbers.scale = scale == 1 ? 1 : (2 * std::floor(scale * 128) + 1) / 256;
    numbers.llr_step = options.llr_step.value_or(options.offset ? step_for_given_offset : 0);
    numbers.median_steps = tuning.median_steps;
    if (tuned) numbers.offset = static_cast<float>(tuning.offset);
    if (options.offset) numbers.offset = std::nearbyint(*options.offset / numbers.llr_step);
    numbers.correction = std::min(
        largest_correction, numbers.llr_step == 0
                                ? static_cast<float>(tuning.correction)
                                : std::nearbyint(8 * correction_in_llr_units / numbers.llr_step));
    const float largest_message =
        std::nearbyint((largest_magnitude(options, numbers) - numbers.offset) * numbers.scale);
    numbers.leaf_limit = std::min(numbers.input_limit, largest_message - 1);
  }
  if (numbers.leaf_limit <= 0) {
    throw InputError("the scale is too small, or the offset too large, to leave any message");
  }
  return numbers;
}

}  // namespace ldpc
