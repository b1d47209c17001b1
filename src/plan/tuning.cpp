#include "plan/tuning.hpp"

namespace ldpc {

Tuning default_tuning(const Code& code, Rule rule, Arithmetic arithmetic) {
  if (rule == Rule::sum_product) return {};
  if (rule == Rule::n_best) return {.scale = 0.95F};
  // The heavier the rows, the more min-sum overestimates.
  const bool heavy_rows = code.edges() > 24 * code.m();
  if (arithmetic == Arithmetic::f32) return {.scale = heavy_rows ? 0.65F : 0.75F};
  return {.scale = heavy_rows ? 0.75F : 217.0F / 256, .offset = 1};
}

}  // namespace ldpc
