// Recovers the circulants of an expanded matrix. Each candidate shape is read off the first check
// of every layer, and accepted only if it expands to the very same rows.

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "code/limits.hpp"
#include "code/matrix.hpp"

namespace ldpc {
namespace {

/// Whether `next` is `row` with each one moved on by one place within its block column.
bool is_next_check(std::span<const std::uint32_t> row, std::span<const std::uint32_t> next,
                   std::uint32_t z) {
  return row.size() == next.size() && std::all_of(row.begin(), row.end(), [&](std::uint32_t bit) {
           return std::binary_search(next.begin(), next.end(), bit - bit % z + (bit + 1) % z);
         });
}

std::optional<Matrix> as_quasi_cyclic(const SparseRows& rows, std::uint32_t z) {
  std::vector<Block> blocks;
  for (std::uint32_t row = 0; row < rows.height(); ++row) {
    if (row % z == 0) {
      for (const std::uint32_t bit : rows[row]) blocks.push_back({row / z, bit / z, bit % z});
    } else if (!is_next_check(rows[row - 1], rows[row], z)) {
      return std::nullopt;
    }
  }
  return matrix_from_blocks(z, rows.height() / z, rows.width / z, blocks);
}

std::optional<Matrix> as_staircase(const SparseRows& rows, std::uint32_t z) {
  const auto m = static_cast<std::uint32_t>(rows.height());
  const auto n = static_cast<std::uint32_t>(rows.width);
  if (m >= n || m < 2 * z || rows[0].empty() || rows[0].back() != n - m) return std::nullopt;
  const std::uint32_t k = n - m;
  const auto before = [&](std::uint32_t row, std::uint32_t end) {
    return std::span(rows[row].begin(), std::lower_bound(rows[row].begin(), rows[row].end(), end));
  };

  // With its parity in layer order, the staircase ends at the first row that holds bit k + 1.
  Staircase shape{z, m / z, n / z, 1};
  while (shape.layers < shape.block_rows &&
         !std::binary_search(rows[shape.layers].begin(), rows[shape.layers].end(), k + 1)) {
    ++shape.layers;
  }
  if (shape.layers == 1) shape.layers = shape.block_rows;
  if (!is_next_check(before(0, k), before(shape.layers, k), z)) return std::nullopt;

  std::vector<Block> blocks;
  for (std::uint32_t row = 0; row < m; ++row) {
    const auto [layer, check] = shape.place_of(row);
    if (check != 0) continue;
    for (const std::uint32_t bit : before(row, layer < shape.layers ? k : k + shape.layers * z)) {
      blocks.push_back({layer, bit / z, bit % z});
    }
  }
  if ((blocks.size() + shape.block_rows + shape.layers) * z != rows.ones.size() + 1) {
    return std::nullopt;
  }
  Matrix matrix = matrix_from_staircase(shape, std::move(blocks));
  const SparseRows expanded = matrix.rows();
  if (expanded.starts != rows.starts || expanded.ones != rows.ones) return std::nullopt;
  return matrix;
}

}  // namespace

Matrix matrix_from_rows(const SparseRows& rows) {
  check_matrix_size(rows.width, rows.height(), rows.ones.size());
  const auto common = static_cast<std::uint32_t>(std::gcd(rows.width, rows.height()));
  for (std::uint32_t z = common; z > 1; --z) {
    if (common % z != 0) continue;
    if (auto matrix = as_quasi_cyclic(rows, z)) return std::move(*matrix);
    if (auto matrix = as_staircase(rows, z)) return std::move(*matrix);
  }
  return as_quasi_cyclic(rows, 1).value();
}

}  // namespace ldpc
