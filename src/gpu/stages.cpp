#include "gpu/stages.hpp"

#include <algorithm>
#include <numeric>

namespace ldpc::gpu {
namespace {

using Row = std::vector<Circulant>;

/// Returns the row's group within the stage, and its index in that group.
std::pair<std::size_t, std::size_t> add_row(std::vector<Stage>& stages, std::size_t index, u32 kind,
                                            const Row& row, bool has_gap = false) {
  if (stages.size() <= index) stages.resize(index + 1);
  Stage& stage = stages[index];
  auto group = std::find_if(stage.begin(), stage.end(), [&](const RowGroup& other) {
    return other.kind == kind && other.degree == row.size() && other.has_gap == has_gap;
  });
  if (group == stage.end())
    group = stage.insert(group, {kind, static_cast<u32>(row.size()), has_gap});
  group->entries.insert(group->entries.end(), row.begin(), row.end());
  return {group - stage.begin(), group->rows() - 1};
}

/// Moves each further circulant on a column to a spare copy of it. Returns, for each such column,
/// the row that splits and merges it.
std::vector<Row> separate_repeats(Row& check, u32 first_spare) {
  std::vector<Row> copies;
  u32 column = check[0].column;
  for (std::size_t edge = 1; edge < check.size(); ++edge) {
    if (check[edge].column != column) {
      column = check[edge].column;
      continue;
    }
    if (copies.empty() || copies.back()[0].column != column) {
      copies.push_back({{column, 0}, {first_spare++, 0}});
    }
    copies.back().push_back({first_spare, 0});
    check[edge].column = first_spare++;
  }
  return copies;
}

void add_layered(const Plan& plan, Stages& stages) {
  std::vector<std::size_t> free_from(plan.graph().columns);
  const auto add_early = [&](u32 kind, const Row& row, bool has_gap) {
    std::size_t stage = 0;
    for (const Circulant& entry : row) {
      if (entry.column >= free_from.size()) free_from.resize(entry.column + 1);
      stage = std::max(stage, free_from[entry.column]);
    }
    for (const Circulant& entry : row) free_from[entry.column] = stage + 1;
    add_row(stages.iteration, stage, kind, row, has_gap);
  };
  for (const Layer& layer : plan.graph().layers) {
    Row check = layer.circulants;
    const std::vector<Row> copies = separate_repeats(check, plan.graph().columns);
    for (const Row& row : copies) add_early(SEGMENT_SPLIT, row, false);
    add_early(SEGMENT_CHECK, check, layer.has_gap);
    for (const Row& row : copies) add_early(SEGMENT_MERGE, row, false);
  }
  stages.posterior_rows = free_from.size();
}

void add_flooding(const Plan& plan, Stages& stages) {
  const Graph& graph = plan.graph();
  std::vector<std::pair<std::size_t, std::size_t>> places;
  places.reserve(graph.layers.size());
  for (const Layer& layer : graph.layers) {
    places.push_back(add_row(stages.iteration, 0, SEGMENT_CHECK, layer.circulants, layer.has_gap));
  }
  stages.posterior_rows = graph.columns;
  u32 message_rows = graph.columns;
  for (RowGroup& group : stages.iteration[0]) {
    group.first_message_row = message_rows;
    message_rows += static_cast<u32>(group.entries.size());
  }

  std::vector<Row> sums(graph.columns);
  for (u32 column = 0; column < graph.columns; ++column) sums[column] = {{column, 0}};
  for (std::size_t layer = 0; layer < graph.layers.size(); ++layer) {
    const RowGroup& group = stages.iteration[0][places[layer].first];
    std::size_t message_row = group.first_message_row + places[layer].second;
    for (const Circulant& edge : graph.layers[layer].circulants) {
      sums[edge.column].push_back(
          {static_cast<u32>(message_row), (graph.z - edge.shift) % graph.z});
      message_row += group.rows();
    }
  }
  for (const Row& sum : sums) {
    if (sum.size() > 1) add_row(stages.iteration, 1, SEGMENT_SUM, sum);
  }
}

void add_syndrome(const Plan& plan, Stages& stages) {
  std::vector<u32> checks_on = plan.column_degrees;
  const std::size_t edges = std::accumulate(checks_on.begin(), checks_on.end(), std::size_t{0});
  std::size_t before = 0;
  for (const Layer& layer : plan.graph().layers) {
    add_row(stages.syndrome, syndrome_part(before, edges), SEGMENT_CHECK, layer.circulants,
            layer.has_gap);
    before += layer.circulants.size();
    if (layer.has_gap) --checks_on[layer.circulants.back().column];
  }
  // A bit in no check must still be decided: checked against itself, it fails only at zero.
  for (u32 column = 0; column < checks_on.size(); ++column) {
    if (checks_on[column] == 0)
      add_row(stages.syndrome, 0, SEGMENT_CHECK, {{column, 0}, {column, 0}});
  }
  std::erase_if(stages.syndrome, [](const Stage& stage) { return stage.empty(); });
}

}  // namespace

std::size_t message_words(const Plan& plan, const RowGroup& group, std::size_t packs) {
  if (group.kind != SEGMENT_CHECK) return 0;
  const std::size_t lanes = group.rows() * plan.graph().z * packs;
  if (plan.schedule == Schedule::flooding) return lanes * group.degree;
  return divide_up(lanes, MESSAGE_TILE) * MESSAGE_TILE *
         divide_up(group.degree, plan.arithmetic == Arithmetic::f32 ? 1 : 2);
}

std::size_t kept_input_words(const Plan& plan, std::size_t packs) {
  return plan.schedule == Schedule::flooding ? plan.graph().positions() * packs : 0;
}

std::size_t syndrome_part(std::size_t edges_before, std::size_t edges) {
  if (edges_before * 100 < edges * 6) return 0;
  return edges_before * 100 < edges * 30 ? 1 : 2;
}

Stages stages_of(const Plan& plan) {
  Stages stages;
  if (plan.schedule == Schedule::layered) {
    add_layered(plan, stages);
  } else {
    add_flooding(plan, stages);
  }
  add_syndrome(plan, stages);
  return stages;
}

}  // namespace ldpc::gpu
