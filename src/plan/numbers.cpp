#include "plan/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ldpc/error.hpp"

namespace ldpc {
namespace {

constexpr float correction_in_llr_units = 2.5F;
constexpr float largest_correction = 1000;
constexpr float usual_step = 0.25F;
/// A finer step would clip LLRs at under 6 in `i16`.
constexpr float finest_step_for_offset = 0.1F;
constexpr std::uint32_t largest_i16_posterior = 1920;

Numbers float_numbers(const DecoderOptions& options, const Tuning& tuning, bool tuned) {
  Numbers numbers{.scale = tuned ? tuning.scale : options.scale.value_or(1),
                  .offset = options.offset.value_or(0),
                  .cap = 0x1p24F,
                  .input_limit = 0x1p20F,
                  .correction = correction_in_llr_units,
                  .llr_step = 1};
  if (options.rule == Rule::sum_product) {
    // Any check can then overrule any input.
    numbers.cap = 64;
    numbers.input_limit = 32;
  } else if (tuned && options.llr_step) {
    numbers.offset = static_cast<float>(tuning.offset) / tuning.steps_per_llr;
  } else if (tuned && options.iterations > 0) {
    numbers.offset = static_cast<float>(tuning.offset);
    numbers.correction = static_cast<float>(tuning.correction) / 8;
    numbers.llr_step = 0;
    numbers.steps_per_llr = tuning.steps_per_llr;
  }
  return numbers;
}

/// The step nearest to the usual one in which the offset is whole.
float step_for(float offset) {
  if (offset == 0) return usual_step;
  return std::max(offset / std::max(std::nearbyint(offset / usual_step), 1.0F),
                  finest_step_for_offset);
}

float offset_in_steps(float offset, float step) {
  if (offset > 0 && offset <= step / 2) {
    throw InputError(fmt::format(
        "an offset of {} would round to 0 in LLR steps of {}; give a smaller step, or use "
        "f32 arithmetic",
        offset, step));
  }
  return std::nearbyint(offset / step);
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

float rounded_scale(float scale) {
  return scale == 1 ? 1 : (2 * std::floor(scale * 128) + 1) / 256;
}

void limit_leaves(const DecoderOptions& options, const Weight& weight, Numbers& numbers) {
  const float limit =
      options.arithmetic == Arithmetic::f32
          ? (numbers.cap - weight.offset) * weight.scale / 2
          : std::nearbyint((largest_magnitude(options, numbers) - weight.offset) * weight.scale) -
                1;
  if (limit <= 0) {
    throw InputError("the scale is too small, or the offset too large, to leave any message");
  }
  numbers.leaf_limit = std::min(numbers.leaf_limit, limit);
}

Numbers resolve_numbers(const DecoderOptions& options, const Tuning& tuning,
                        std::uint32_t largest_column_degree) {
  const bool tuned = !options.scale && !options.offset;
  Numbers numbers;
  if (options.arithmetic == Arithmetic::f32) {
    numbers = float_numbers(options, tuning, tuned);
  } else {
    const float scale = tuned ? tuning.scale : options.scale.value_or(1);
    const bool wide = options.arithmetic == Arithmetic::i16;
    const std::uint32_t room = (largest_i16_posterior - 63) / std::max(largest_column_degree, 1U);
    if (wide && room < 4) {
      throw InputError(fmt::format("a column of degree {} is too heavy for i16 arithmetic; use f32",
                                   largest_column_degree));
    }
    numbers.input_limit = wide ? 63 : 30;
    numbers.cap = wide ? static_cast<float>(std::min(room, 63U)) : 31;
    numbers.scale = rounded_scale(scale);
    numbers.llr_step = options.llr_step.value_or(options.offset ? step_for(*options.offset) : 0);
    if (numbers.llr_step == 0) numbers.steps_per_llr = tuning.steps_per_llr;
    if (tuned) numbers.offset = static_cast<float>(tuning.offset);
    if (options.offset) numbers.offset = offset_in_steps(*options.offset, numbers.llr_step);
    numbers.correction = std::min(
        largest_correction, numbers.llr_step == 0
                                ? static_cast<float>(tuning.correction)
                                : std::nearbyint(8 * correction_in_llr_units / numbers.llr_step));
  }
  numbers.leaf_limit = numbers.input_limit;
  limit_leaves(options, {numbers.scale, numbers.offset}, numbers);
  return numbers;
}

Numbers second_try_numbers(Rule rule, const Numbers& first, const Tuning& tuning) {
  if (rule == Rule::sum_product) {
    Numbers numbers = first;
    numbers.llr_step = 0;
    numbers.steps_per_llr = tuning.steps_per_llr;
    return numbers;
  }
  // The first gain may be far too high, so the range reaches far above it.
  Numbers numbers{.scale = tuning.second_try_scale,
                  .cap = 0x1p44F,
                  .input_limit = 0x1p40F,
                  .steps_per_llr = first.steps_per_llr};
  numbers.leaf_limit = numbers.input_limit;
  limit_leaves({.arithmetic = Arithmetic::f32}, {numbers.scale, 0}, numbers);
  return numbers;
}

}  // namespace ldpc
