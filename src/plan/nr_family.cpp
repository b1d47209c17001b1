#include "plan/nr_family.hpp"

#include <algorithm>
#include <utility>

#include "plan/layers.hpp"

namespace ldpc {
namespace {

constexpr std::size_t models_in(const NrBaseGraph& graph) {
  return 2 * std::size_t{graph.rows - nr_core_rows + 1};
}

std::size_t model_number(const NrShape& shape) {
  return (shape.graph.number == 2 ? models_in(nr_bg1) : 0) +
         2 * std::size_t{shape.rows - nr_core_rows} + (shape.has_crc ? 1 : 0);
}

Plan stopping_by_frame(Plan plan, bool has_crc) {
  plan.stops_by_frame = true;
  if (has_crc && plan.arithmetic != Arithmetic::f32 && plan.schedule == Schedule::layered) {
    plan.numbers.margin = 1;
    plan.may_test_core_alone = false;
  }
  if (plan.retry) plan.retry = std::make_shared<Plan>(stopping_by_frame(*plan.retry, has_crc));
  return plan;
}

}  // namespace

std::size_t NrShape::number() const {
  static const std::vector<std::size_t> sizes_below = [] {
    std::vector<std::size_t> counts;
    std::size_t count = 0;
    for (const std::uint32_t size : nr_lifting_sizes()) counts.resize(size + 1, count++);
    return counts;
  }();
  return model_number(*this) * (sizes_below.back() + 1) + sizes_below[z];
}

const std::vector<NrShape>& nr_shapes() {
  static const std::vector<NrShape> all = [] {
    std::vector<NrShape> shapes;
    for (const NrBaseGraph& graph : {nr_bg1, nr_bg2}) {
      for (std::uint32_t model = 0; model < models_in(graph); ++model) {
        for (const std::uint32_t z : nr_lifting_sizes()) {
          shapes.push_back({graph, z, nr_core_rows + model / 2, model % 2 == 1});
        }
      }
    }
    return shapes;
  }();
  return all;
}

NrFamily::NrFamily(const DecoderOptions& options) : options_(options) {
  for (const NrShape& shape : nr_shapes()) {
    if (shape.z == nr_lifting_sizes().front()) models_.push_back(whole(shape));
  }
}

const Plan& NrFamily::model(const NrShape& shape) const { return models_[model_number(shape)]; }

IterationPlan NrFamily::lifted(const NrShape& shape, std::size_t attempt) const {
  const Plan& small = model(shape).of_attempt(attempt);
  Graph graph{shape.z, small.graph().columns, {}, {}};
  graph.layers.reserve(shape.rows);
  for (std::uint32_t layer = 0; layer < shape.rows; ++layer) {
    graph.layers.push_back(
        nr_layer(shape.graph, shape.z, small.order.empty() ? layer : small.order[layer]));
  }
  IterationPlan plan = static_cast<const IterationPlan&>(small);
  plan.ordered_graph = std::make_shared<const Graph>(std::move(graph));
  set_margin(plan);
  return plan;
}

Plan NrFamily::whole(const NrShape& shape) const {
  return stopping_by_frame(make_plan(nr_code(shape.graph, shape.z, shape.rows), options_),
                           shape.has_crc);
}

}  // namespace ldpc
