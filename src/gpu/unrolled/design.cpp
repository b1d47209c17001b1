#include "gpu/unrolled/design.hpp"

#include <algorithm>

#include "gpu/kernel/code_table.hpp"
#include "gpu/kernel/words.hpp"
#include "gpu/unrolled/iteration.hpp"
#include "gpu/unrolled/load.hpp"

namespace ldpc::gpu {
namespace {

/// Past this, the unrolled iteration takes too long to compile.
constexpr std::size_t most_circulants = 1200;

bool can_unroll(const Request& request) {
  const Plan& plan = request.plan;
  const Graph& graph = plan.graph();
  const auto leaves_bit_unchecked = [&](const Layer& layer) {
    return layer.has_gap && plan.column_degrees[layer.circulants.back().column] == 1;
  };
  return plan.schedule == Schedule::layered && graph.z > 1 &&
         graph.z <= request.limits.threads_per_block && circulant_count(plan) <= most_circulants &&
         std::ranges::min(plan.column_degrees) > 0 &&
         std::none_of(graph.layers.begin(), graph.layers.end(), leaves_bit_unchecked);
}

struct Allocation {
  Routes routes;
  Demand demand;
  Budget budget;
};

/// With posteriors that stay in their rows or that move, whichever the model finds faster.
std::optional<Allocation> best_allocation(const Request& request, const ThreadMap& map,
                                          bool knows_status) {
  std::optional<Allocation> best;
  for (const bool moves : {false, true}) {
    if (moves && std::ranges::any_of(map.edges, &MappedEdge::shares_column)) break;
    const Routes routes(map, moves);
    const Demand demand(request, map, routes, knows_status);
    const std::optional<Budget> budget = best_budget(request, demand);
    if (budget && (!best || budget->time < best->budget.time)) best = {routes, demand, *budget};
  }
  return best;
}

/// Whether the next group's input fits beside the shared memory, with a row to prefetch it. It pays
/// only for a block that is alone: others would hide its wait.
bool prefetches_to_l1(const Request& request, const Shape& shape, std::size_t shared_words) {
  // A word's frames take two bytes of input, or a float.
  const std::size_t input_words =
      shape.packs * request.plan.code.sent() / frames_per_word(request.limits, request.plan);
  return has_ptx(request.limits) && shape.blocks_per_unit == 1 &&
         shared_words + shape.threads + input_words <= shared_words_for(request.limits, shape);
}

}  // namespace

std::optional<Design> design_unrolled_decoder(const Request& request, bool knows_status) {
  const Plan& plan = request.plan;
  if (!can_unroll(request)) return std::nullopt;
  const ThreadMap map =
      map_threads(plan, plan.rule == Rule::min_sum && variant_for(request) == Variant::tree);
  std::optional<Allocation> layout = best_allocation(request, map, knows_status);
  if (!layout) return std::nullopt;
  const Budget& budget = layout->budget;
  const Shape& shape = budget.shape;
  const Storage storage(map, layout->demand, budget);
  const Calls calls(map, storage, budget);
  layout->routes.settle({storage.kept_shifts.begin(), storage.kept_shifts.end()});

  CodeTable table(request.limits, plan);
  std::vector<u32> locations = plan.outputs;
  for (u32& position : locations) position = storage.location_of(map, position);
  const std::string load = define_load(request, shape, map, storage, table);
  table.set_output_locations(locations);
  const std::size_t shared_words = padded(storage.shared_stripes * shape.threads);
  const bool has_sink = prefetches_to_l1(request, shape, shared_words);
  Design design{
      .name = "unrolled",
      .table = table.words(),
      .shape = shape,
      .shared_bytes =
          padded(CONTROL_WORDS + shared_words + (has_sink ? shape.threads : 0)) * sizeof(u32),
      .scratch_words = divide_up(storage.global_stripes * shape.threads, 32) * 32};
  finish_design(request, "unrolled/decoder.h",
                define("EDGES", map.edges.size()) + define("OUTPUTS", plan.outputs.size()) +
                    define("OUTPUT_IN_ORDER", table.header().output_locations == 0) +
                    define("OUTPUT_IN_GLOBAL", std::ranges::max(locations) >= LOCATION_IS_GLOBAL) +
                    define("KNOWS_STATUS", knows_status) +
                    define("HAS_OFFSET", plan.numbers.offset > 0) + define("MIXES_CODES", 0) +
                    define("SCALES_BYTES", scales_bytes(plan)) + define("READS_CALLER_FRAMES", 0) +
                    define("PREFETCH_SINK", has_sink ? shared_words : 0) + load +
                    calls.define_kinds() +
                    define_steps(map, layout->routes, storage, calls, knows_status),
                design);
  return design;
}

}  // namespace ldpc::gpu
