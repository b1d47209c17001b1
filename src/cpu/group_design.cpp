#include "cpu/group_design.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/values.hpp"
#include "support/names.hpp"

namespace ldpc::cpu {
namespace {

CheckConstants make_constants(const IterationPlan& plan, const Weight& weight) {
  const Numbers& numbers = plan.numbers;
  const auto repeated = [&](float number) {
    Repeated value;
    fill_values(plan.arithmetic, number, value.bytes.size() / value_bytes_of(plan.arithmetic),
                value.bytes.data());
    return value;
  };
  // 32767 / 32768 rounds as 1 does.
  const float scale =
      plan.arithmetic == Arithmetic::i16 ? std::min(weight.scale * 32768, 32767.0F) : weight.scale;
  CheckConstants constants{.scale = repeated(scale),
                           // Any larger offset does the same, and might not fit in a lane.
                           .offset = repeated(std::min(weight.offset, numbers.cap)),
                           .cap = repeated(numbers.cap),
                           .correction = numbers.correction,
                           .best = static_cast<std::size_t>(plan.best)};
  if (plan.arithmetic != Arithmetic::i8) return constants;
  float magnitude = 0;
  for (std::uint8_t& shaped : constants.shaped) {
    shaped = std::lrint(std::max(magnitude++ - weight.offset, 0.0F) * weight.scale);
  }
  return constants;
}

LayerKernel layer_kernel(const IterationPlan& plan, Isa isa, Variant variant, std::size_t degree) {
  if (plan.rule == Rule::sum_product) return sum_product_kernel(isa);
  if (plan.rule == Rule::n_best) {
    return n_best_kernel(isa, plan.arithmetic, variant, std::min<std::size_t>(plan.best, degree));
  }
  return min_sum_kernel(isa, plan.arithmetic, variant, degree);
}

}  // namespace

GroupDesign::GroupDesign(const IterationPlan& plan, std::span<const std::uint32_t> output_positions,
                         Isa isa, Variant wanted, std::uint32_t frames)
    : columns(column_kernels(isa, plan.arithmetic)),
      layout(make_layout(plan, make_geometry(plan, columns.vector_bytes, frames))),
      syndrome{layout.syndrome_layers, layout.syndrome_offsets.data(), layout.tested,
               std::max(static_cast<int>(plan.numbers.margin), 1)} {
  std::array<std::size_t, names_of(Variant{}).size()> edges = {};
  for (const LayerCall& call : layout.calls) {
    const std::size_t degree = call.run.degree;
    const Variant chosen =
        wanted == Variant::automatic ? best_variant(isa, plan.arithmetic, degree) : wanted;
    constants.push_back(make_constants(plan, call.weight));
    kernels.push_back(layer_kernel(plan, isa, chosen, degree));
    edges.at(static_cast<std::size_t>(chosen)) += degree * call.run.layers;
  }
  if (!kernels.empty()) {
    variant = static_cast<Variant>(std::ranges::max_element(edges) - edges.begin());
  }
  if (output_positions.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(output_positions);
  const std::size_t z = plan.graph().z;
  outputs = std::span(layout.homes).first(highest / z + 1).subspan(lowest / z);
}

}  // namespace ldpc::cpu
