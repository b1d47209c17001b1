#include "code/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "code/limits.hpp"
#include "ldpc/error.hpp"

namespace ldpc {

void check_matrix_size(std::size_t n, std::size_t m, std::size_t edges) {
  const auto check = [](std::size_t count, std::size_t limit, const char* what) {
    if (count == 0) throw InputError(fmt::format("the matrix has no {}", what));
    if (count > limit) {
      throw InputError(fmt::format("the matrix has {} {}; the limit is {}", count, what, limit));
    }
  };
  check(n, max_code_bits, "columns");
  check(m, max_code_checks, "rows");
  check(edges, max_code_edges, "ones");
}

std::size_t Matrix::edges() const {
  std::size_t count = 0;
  for (const Layer& layer : graph.layers) {
    count += layer.circulants.size() * graph.z - (layer.has_gap ? 1 : 0);
  }
  return count;
}

SparseRows Matrix::rows() const {
  constexpr std::uint32_t no_check = UINT32_MAX;
  std::vector<std::uint32_t> check_of_row(m, no_check);
  for (std::uint32_t check = 0; check < row_of_check.size(); ++check) {
    check_of_row[row_of_check[check]] = check;
  }
  const std::uint32_t z = graph.z;
  SparseRows result{graph.positions()};
  result.ones.reserve(edges());
  for (const std::uint32_t check : check_of_row) {
    if (check != no_check) {
      const Layer& layer = graph.layers[check / z];
      const std::uint32_t t = check % z;
      for (const auto [column, shift] : layer.circulants) {
        result.ones.push_back(graph.bit_at(column * z + (t + shift) % z));
      }
      if (layer.has_gap && t == 0) result.ones.pop_back();
    }
    result.end_row();
  }
  return result;
}

Matrix matrix_from_blocks(std::size_t z, std::size_t block_rows, std::size_t block_columns,
                          std::span<const Block> blocks) {
  if (z == 0 || z > max_code_bits) {
    throw InputError(fmt::format("the circulant size is {}; it must be 1 to {}", z, max_code_bits));
  }
  // The first call keeps the products of the second from overflowing.
  check_matrix_size(block_columns, block_rows, blocks.size());
  check_matrix_size(block_columns * z, block_rows * z, blocks.size() * z);

  std::vector<Layer> layers(block_rows);
  for (const auto [row, column, shift] : blocks) {
    if (row >= block_rows || column >= block_columns || shift >= z) {
      throw InputError(fmt::format(
          "the block at row {}, column {} with shift {} is outside {} x {} circulants of size {}",
          row, column, shift, block_rows, block_columns, z));
    }
    layers[row].circulants.push_back({column, shift});
  }

  Matrix matrix;
  matrix.graph.z = static_cast<std::uint32_t>(z);
  matrix.graph.columns = static_cast<std::uint32_t>(block_columns);
  matrix.m = block_rows * z;
  for (std::size_t row = 0; row < block_rows; ++row) {
    std::vector<Circulant>& circulants = layers[row].circulants;
    if (circulants.empty()) continue;
    std::sort(circulants.begin(), circulants.end());
    const auto repeat = std::adjacent_find(circulants.begin(), circulants.end());
    if (repeat != circulants.end()) {
      throw InputError(fmt::format("the block at row {}, column {} has shift {} twice", row,
                                   repeat->column, repeat->shift));
    }
    for (std::size_t t = 0; t < z; ++t) {
      matrix.row_of_check.push_back(static_cast<std::uint32_t>(row * z + t));
    }
    matrix.graph.layers.push_back(std::move(layers[row]));
  }
  return matrix;
}

Staircase::Place Staircase::place_of(std::uint32_t row) const {
  if (row < layers * z) return {row % layers, row / layers};
  const std::uint32_t later_row = row - layers * z;
  const std::uint32_t later_layers = block_rows - layers;
  return {layers + later_row % later_layers, later_row / later_layers};
}

Matrix matrix_from_staircase(const Staircase& shape, std::vector<Block> blocks) {
  const std::uint32_t z = shape.z;
  const std::uint32_t first_parity = shape.block_columns - shape.block_rows;
  for (std::uint32_t layer = 0; layer < shape.block_rows; ++layer) {
    blocks.push_back({layer, first_parity + layer, 0});
    if (layer > 0 && layer < shape.layers) blocks.push_back({layer, first_parity + layer - 1, 0});
  }
  blocks.push_back({0, first_parity + shape.layers - 1, z - 1});

  Matrix matrix = matrix_from_blocks(z, shape.block_rows, shape.block_columns, blocks);
  matrix.graph.layers[0].has_gap = true;
  matrix.staircase_layers = shape.layers;
  for (std::uint32_t row = 0; row < matrix.m; ++row) {
    const auto [layer, check] = shape.place_of(row);
    matrix.row_of_check[layer * z + check] = row;
  }
  if (shape.layers == shape.block_rows) {
    const std::uint32_t k = first_parity * z;
    std::vector<std::uint32_t>& bits = matrix.graph.bit_at_position;
    bits.resize(k);
    std::iota(bits.begin(), bits.end(), 0);
    for (const std::uint32_t row : matrix.row_of_check) bits.push_back(k + row);
  }
  return matrix;
}

}  // namespace ldpc
