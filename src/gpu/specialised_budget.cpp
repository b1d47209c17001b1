#include "gpu/specialised_budget.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "gpu/words.hpp"

namespace ldpc::gpu {
namespace {

/// Counters, pointers and constants that live through the iteration.
constexpr std::size_t fixed_registers = 14;
/// Loads from global memory that are under way.
constexpr std::size_t registers_in_flight = 10;

template <typename Key>
std::vector<std::pair<Key, std::size_t>> commonest_first(const std::map<Key, std::size_t>& counts) {
  std::vector<std::pair<Key, std::size_t>> ranked(counts.begin(), counts.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return ranked;
}

/// Sums of the first 0, 1, 2 ... counts.
template <typename Key>
std::vector<double> running_totals(const std::vector<std::pair<Key, std::size_t>>& ranked) {
  std::vector<double> totals = {0};
  for (const auto& [key, count] : ranked)
    totals.push_back(totals.back() + static_cast<double>(count));
  return totals;
}

std::size_t logic_per_edge(const Request& request) {
  const Plan& plan = request.plan;
  if (plan.rule == Rule::sum_product) return 30;
  if (plan.rule == Rule::n_best) return 8 + 4 * static_cast<std::size_t>(plan.best);
  return (has_ptx(request.limits) ? 3 : 6) + (plan.numbers.offset > 0 ? 1 : 0);
}

class BudgetSearch {
 public:
  BudgetSearch(const Request& request, const Demand& demand)
      : request_(request),
        demand_(demand),
        accesses_(running_totals(demand.columns)),
        addresses_(running_totals(demand.shifts)) {}

  /// Starts with everything packed, and spends words one at a time while that pays.
  std::pair<Budget, double> best_for(const Shape& shape) const {
    Budget best{.shape = shape,
                .message_pairs = demand_.can_pack ? demand_.message_edges.size() / 2 : 0,
                .leaf_pairs = demand_.leaf_edges.size() / 2};
    double best_time = settle(best);
    for (bool improved = best_time < INFINITY; improved;) {
      improved = false;
      std::array<Budget, 3> tries = {best, best, best};
      if (best.message_pairs > 0) --tries[0].message_pairs;
      if (best.leaf_pairs > 0) --tries[1].leaf_pairs;
      if (best.kept_addresses < demand_.shifts.size()) ++tries[2].kept_addresses;
      for (Budget& budget : tries) {
        const double time = settle(budget);
        if (time < best_time) {
          best_time = time;
          best = budget;
          improved = true;
        }
      }
    }
    return {best, best_time};
  }

 private:
  /// Places the words, and returns the time of an iteration.
  double settle(Budget& budget) const {
    const std::size_t rows = shared_words_for(request_.limits, budget.shape) / budget.shape.threads;
    budget.shared_columns = std::min(rows, demand_.columns.size());
    const std::size_t free_rows = rows - budget.shared_columns;
    const std::size_t words = demand_.message_edges.size() - budget.message_pairs +
                              demand_.leaf_edges.size() - budget.leaf_pairs;
    const std::size_t registers = registers_for(budget.shape);
    // An edge that keeps its address and its message in registers needs no others for them.
    const double shares = addresses_[budget.kept_addresses] / std::max(addresses_.back(), 1.0) +
                          (budget.message_pairs == 0 && words + demand_.reserved_registers <= registers ? 1 : request_.choices.knob("partial", 1) * std::max(1 - 2.0 * budget.message_pairs / demand_.message_edges.size() - 1.0 * (words + demand_.reserved_registers - std::min(registers, words + demand_.reserved_registers)) / demand_.message_edges.size(), 0.0));
    std::size_t taken = demand_.reserved_registers + budget.kept_addresses -
                        static_cast<std::size_t>(request_.choices.knob("relief", 0.62) * shares * demand_.largest_degree);
    if (rows < demand_.columns.size() || taken + words > registers + free_rows) {
      taken += registers_in_flight;
    }
    if (taken > registers) return INFINITY;
    const std::size_t in_registers = std::min(words, registers - taken);
    budget.spare_registers = registers - taken - in_registers;
    budget.shared_words = std::min(words - in_registers, free_rows);
    budget.global_words = words - in_registers - budget.shared_words;
    const std::size_t cached_rows = request_.choices.knob("cached", cached_words_per_unit) / (budget.shape.threads * budget.shape.blocks_per_unit);
    const std::size_t global_rows = budget.global_words + demand_.columns.size() - budget.shared_columns;
    if (has_ptx(request_.limits)) {
      budget.streamed_words = std::min(budget.global_words, global_rows - std::min(global_rows, cached_rows));
    }
    return iteration_time(budget);
  }

  /// In clocks, for a unit's blocks. The constants are fitted to an H100.
  [[nodiscard]] double iteration_time(const Budget& budget) const {
    const auto real = [](std::size_t count) { return static_cast<double>(count); };
    const Choices& choices = request_.choices;  // TEMP
    const std::size_t evicted = budget.shared_words + budget.global_words;
    const std::size_t read_only = std::min(evicted, demand_.leaf_edges.size() - budget.leaf_pairs);
    const double memory = accesses_.back() + real(2 * evicted - read_only);
    const double global =
        accesses_.back() - accesses_[budget.shared_columns] + real(2 * budget.global_words);
    const double addresses = addresses_.back() - addresses_[budget.kept_addresses];
    const double logic =
        real(demand_.logic_instructions + 3 * budget.message_pairs + 2 * budget.leaf_pairs) +
        addresses;
    const double issued =
        logic + memory + addresses + 2 * global +
        real(2 * demand_.message_edges.size() + budget.message_pairs + budget.leaf_pairs);

    const Shape& shape = budget.shape;
    const std::size_t warps = divide_up(shape.threads, warp_threads) * shape.blocks_per_unit;
    const double turns = real(divide_up(warps, schedulers_per_unit));
    // Other blocks hide a block's waiting at barriers, and for its frames.
    const double waiting = (400 + 60 * real(demand_.barriers)) / real(shape.blocks_per_unit);
    return waiting + overlapped({turns * issued, turns * 2 * logic,
                                 real(warps) * (memory * choices.knob("lsu", 1.0) +
                                                choices.knob("global", 4) * global),
                                 choices.knob("alone", 2.5) * issued});
  }

  const Request& request_;
  const Demand& demand_;
  std::vector<double> accesses_;
  std::vector<double> addresses_;
};

}  // namespace

Demand::Demand(const Request& request, const Wiring& wiring, bool knows_status)
    : can_pack(request.plan.arithmetic != Arithmetic::f32), barriers(wiring.barriers) {
  const Plan& plan = request.plan;
  std::map<std::size_t, std::size_t> accesses;
  std::map<u32, std::size_t> uses;
  for (const u32 position : plan.outputs) accesses.try_emplace(position / wiring.z, 1);
  for (std::size_t index = 0; index < wiring.edges.size(); ++index) {
    const WiredEdge& edge = wiring.edges[index];
    (edge.is_leaf ? leaf_edges : message_edges).push_back(index);
    if (edge.is_leaf && knows_status) accesses[edge.column] = 1;
    if (edge.is_leaf || edge.passed_from) continue;
    accesses[edge.column] += edge.copy > 0 ? 3 : 2;
    if (wiring.shift_of(edge) != 0) ++uses[wiring.shift_of(edge)];
  }
  columns = commonest_first(accesses);
  shifts = commonest_first(uses);

  for (const WiredLayer& layer : wiring.layers) {
    // An edge has a value, an address and a message, whose packed word is free meanwhile.
    std::size_t registers =
        static_cast<std::size_t>(layer.degree * request.choices.knob("per_edge", 2.3));
    for (std::size_t edge = layer.first; edge < layer.end(); ++edge) {
      if (wiring.edges[edge].copy > 0) ++registers;
    }
    if (plan.rule == Rule::n_best) registers += 3 * std::min<std::size_t>(plan.best, layer.degree);
    working_registers.push_back(registers);
    largest_degree = std::max(largest_degree, layer.degree);
    logic_instructions += logic_per_edge(request) * (layer.degree - 1);
  }
  reserved_registers =
      request.choices.knob("fixed", fixed_registers) + std::ranges::max(working_registers);
}

std::optional<Budget> best_budget(const Request& request, const Demand& demand) {
  const BudgetSearch search(request, demand);
  std::optional<Budget> best;
  double best_time = INFINITY;
  for (const std::size_t packs : candidate_packs(request)) {
    Shape shape{packs, packs * request.plan.graph().z};
    if (shape.threads > request.limits.threads_per_block) break;
    const std::size_t most_blocks = std::min(
        most_blocks_per_unit, most_warps_per_unit / divide_up(shape.threads, warp_threads));
    for (; shape.blocks_per_unit <= most_blocks && !is_underfilled(request, shape);
         ++shape.blocks_per_unit) {
      if (request.choices.knob("blocks", shape.blocks_per_unit) != shape.blocks_per_unit)
        continue;  // TEMP
      const auto [budget, iteration_time] = search.best_for(shape);
      const double time = batch_time(request, shape, iteration_time);
      if (time < best_time) {
        best_time = time;
        best = budget;
      }
    }
  }
  return best;
}

}  // namespace ldpc::gpu
