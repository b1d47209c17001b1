#include "code/nr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "code/code_data.hpp"
#include "code/limits.hpp"
#include "code/table.hpp"
#include "ldpc/error.hpp"

namespace ldpc {
namespace {

using Lines = std::vector<std::vector<std::uint32_t>>;

const Lines& nr_lifting_sets() {
  static const Lines sets = table_in("nr", "lifting").lines();
  return sets;
}

std::size_t nr_lifting_set(std::uint32_t z) {
  const Lines& sets = nr_lifting_sets();
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (std::find(sets[set].begin(), sets[set].end(), z) != sets[set].end()) return set;
  }
  throw InputError(fmt::format("{} is not a 5G lifting size", z));
}

/// Each has a row, a column and a shift for each lifting set. They ascend by row, then by column.
const Lines& nr_entries(const NrBaseGraph& graph) {
  static const std::array<Lines, 2> entries = {table_in("nr", "bg1").lines(),
                                               table_in("nr", "bg2").lines()};
  return entries.at(graph.number - 1);
}

}  // namespace

NrBaseGraph nr_base_graph_for(std::size_t payload_bits, std::size_t numerator,
                              std::size_t denominator) {
  const bool is_small = payload_bits <= 292;
  const bool is_low_rate = 4 * numerator <= denominator;
  const bool is_moderate = payload_bits <= 3824 && 100 * numerator <= 67 * denominator;
  return is_small || is_low_rate || is_moderate ? nr_bg2 : nr_bg1;
}

std::uint32_t nr_lifting_size_for(const NrBaseGraph& graph, std::size_t total_bits,
                                  std::size_t block_bits) {
  std::size_t columns = graph.info_columns;
  if (graph.number == 2) {
    if (total_bits <= 640) columns = 9;
    if (total_bits <= 560) columns = 8;
    if (total_bits <= 192) columns = 6;
  }
  for (const std::uint32_t z : nr_lifting_sizes()) {
    if (columns * z >= block_bits) return z;
  }
  throw InputError(fmt::format("a 5G code block holds at most {} bits, not {}",
                               graph.max_block_bits(), block_bits));
}

const std::vector<std::uint32_t>& nr_lifting_sizes() {
  static const std::vector<std::uint32_t> all = [] {
    std::vector<std::uint32_t> sizes;
    for (const auto& set : nr_lifting_sets()) sizes.insert(sizes.end(), set.begin(), set.end());
    std::ranges::sort(sizes);
    return sizes;
  }();
  return all;
}

Layer nr_layer(const NrBaseGraph& graph, std::uint32_t z, std::uint32_t row) {
  const std::size_t set = nr_lifting_set(z);
  // Clang 15 cannot compile the subrange that libstdc++ 12 returns from equal_range.
  const auto& all = nr_entries(graph);
  const auto start_of = [&](std::uint32_t wanted) {
    return std::ranges::lower_bound(all, wanted, {}, [](const auto& line) { return line[0]; });
  };
  const std::span entries(start_of(row), start_of(row + 1));
  Layer layer;
  layer.circulants.reserve(entries.size());
  for (const auto& line : entries) layer.circulants.push_back({line[1], line[2 + set] % z});
  return layer;
}

Code nr_code(const NrBaseGraph& graph, std::uint32_t z, std::uint32_t rows) {
  if (rows < nr_core_rows || rows > graph.rows) {
    throw InputError(fmt::format("5G base graph {} takes {} to {} block rows, not {}", graph.number,
                                 nr_core_rows, graph.rows, rows));
  }
  std::vector<Block> blocks;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (const auto [column, shift] : nr_layer(graph, z, row).circulants) {
      blocks.push_back({row, column, shift});
    }
  }
  CodeDefinition definition{
      fmt::format("nr:bg{}:z{}", graph.number, z),
      std::make_shared<Matrix>(matrix_from_blocks(z, rows, graph.info_columns + rows, blocks))};
  if (rows < graph.rows) definition.name += fmt::format(":r{}", rows);
  definition.standard = Standard::nr;
  definition.punctured = position_range(0, std::size_t{nr_punctured_columns} * z);
  definition.info_positions = position_range(0, std::size_t{graph.info_columns} * z);
  return CodeAccess::make(std::move(definition));
}

Code nr_rate_matched_code(std::uint32_t k, std::uint32_t e) {
  if (k == 0 || e < k || e > max_code_bits) {
    throw InputError(fmt::format("nr:k{}:e{} needs 1 <= k <= e <= {}", k, e, max_code_bits));
  }
  // At a low rate the standard would cut a long block in two; as one block it needs base graph 1.
  const NrBaseGraph graph = k > nr_bg2.max_block_bits() ? nr_bg1 : nr_base_graph_for(k, k, e);
  const std::uint32_t z = nr_lifting_size_for(graph, k, k);
  const std::uint32_t first_parity = graph.info_columns * z;
  const std::uint32_t sent_info = k - std::min(k, nr_punctured_columns * z);
  const std::uint32_t sent_parity = std::min(e - sent_info, graph.rows * z);
  const std::uint32_t rows = std::max((sent_parity + z - 1) / z, nr_core_rows);

  const Code mother = nr_code(graph, z, rows);
  CodeDefinition definition =
      definition_of(mother.shortened(position_range(k, first_parity))
                        .punctured(position_range(first_parity + sent_parity, mother.n())));
  definition.name = fmt::format("nr:k{}:e{}", k, e);
  definition.repeated = e - sent_info - sent_parity;
  return CodeAccess::make(std::move(definition));
}

}  // namespace ldpc
