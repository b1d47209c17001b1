#include "gpu/specialised_design.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/code_table.hpp"
#include "gpu/specialised_steps.hpp"
#include "gpu/words.hpp"

namespace ldpc::gpu {
namespace {

/// Past this, the unrolled iteration takes too long to compile.
constexpr std::size_t most_circulants = 1200;

bool can_unroll(const Plan& plan) {
  const Graph& graph = plan.graph();
  const auto leaves_bit_unchecked = [&](const Layer& layer) {
    return layer.has_gap && plan.column_degrees[layer.circulants.back().column] == 1;
  };
  return plan.schedule == Schedule::layered && graph.z > 1 &&
         circulant_count(plan) <= most_circulants && std::ranges::min(plan.column_degrees) > 0 &&
         std::none_of(graph.layers.begin(), graph.layers.end(), leaves_bit_unchecked);
}

std::vector<u32> output_locations(const Plan& plan, const Wiring& wiring, const Storage& storage) {
  std::vector<u32> locations;
  locations.reserve(plan.outputs.size());
  for (const u32 position : plan.outputs) {
    const u32 z = wiring.z;
    const Place& place = storage.columns[position / z];
    const u32 word = (position % z + z - wiring.column_rotations[position / z]) % z;
    locations.push_back((static_cast<u32>(place.row) * z + word) |
                        (place.memory == Memory::global ? LOCATION_IS_GLOBAL : 0));
  }
  return locations;
}

}  // namespace

std::size_t circulant_count(const Plan& plan) {
  return std::accumulate(plan.column_degrees.begin(), plan.column_degrees.end(), std::size_t{0});
}

std::optional<Design> design_specialised_decoder(const Request& request, bool knows_status) {
  const Plan& plan = request.plan;
  if (!can_unroll(plan)) return std::nullopt;
  const Wiring wiring = wire(plan);
  const Demand demand(request, wiring, knows_status);
  const std::optional<Budget> budget = best_budget(request, demand);
  if (!budget) return std::nullopt;
  const Storage storage(wiring, demand, *budget);

  CodeTable table(request.limits, plan);
  const std::vector<u32> locations = output_locations(plan, wiring, storage);
  table.set_output_locations(locations);
  const std::size_t threads = budget->shape.threads;
  Design design{.name = "specialised",
                .table = table.words(),
                .shape = budget->shape,
                .shared_bytes = (CONTROL_WORDS + storage.shared_rows * threads) * sizeof(u32),
                .scratch_words = divide_up(storage.global_rows * threads, 32) * 32};
  finish_design(request, "specialised_decoder.h",
                define("EDGES", wiring.edges.size()) + define("OUTPUTS", plan.outputs.size()) +
                    define("OUTPUT_IN_ORDER", table.header().output_locations == 0) +
                    define("OUTPUT_IN_GLOBAL", std::ranges::max(locations) >= LOCATION_IS_GLOBAL) +
                    define("KNOWS_STATUS", knows_status) +
                    define("HAS_OFFSET", plan.numbers.offset > 0) + define("MIXES_CODES", 0) +
                    define_steps(wiring, storage, table.sources(), knows_status),
                design);
  return design;
}

}  // namespace ldpc::gpu
