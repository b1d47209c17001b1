#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "code/graph.hpp"
#include "code/sparse_rows.hpp"

namespace ldpc {

/// H: its graph, and what the graph leaves out.
struct Matrix {
  Graph graph;
  /// Rows, with the empty ones.
  std::size_t m = 0;
  /// The row of H of check t of layer l, at `l * z + t`.
  std::vector<std::uint32_t> row_of_check;
  /// How many of the first layers form a parity staircase, as in DVB and ATSC.
  std::uint32_t staircase_layers = 0;

  [[nodiscard]] std::size_t edges() const;
  /// H in its own row and column order.
  [[nodiscard]] SparseRows rows() const;
};

/// Throws InputError for a block that is out of range or repeated.
Matrix matrix_from_blocks(std::size_t z, std::size_t block_rows, std::size_t block_columns,
                          std::span<const Block> blocks);

/// The shape of a DVB or ATSC matrix. Its first `layers * z` rows hold the staircase, and row
/// a + j * layers of them is check j of layer a. Any later rows are dealt to layers likewise.
struct Staircase {
  std::uint32_t z = 0;
  std::uint32_t block_rows = 0;
  std::uint32_t block_columns = 0;
  std::uint32_t layers = 0;

  /// The layer and check of a row of H.
  struct Place {
    std::uint32_t layer;
    std::uint32_t check;
  };
  [[nodiscard]] Place place_of(std::uint32_t row) const;
};

/// Adds the parity columns' own ones to `blocks`, whose rows are layers. A staircase over all the
/// rows has its parity bits in row order (DVB); a shorter one has them in layer order (ATSC).
Matrix matrix_from_staircase(const Staircase& shape, std::vector<Block> blocks);

/// Finds the largest circulants of either kind, or else gives a graph with z = 1.
Matrix matrix_from_rows(const SparseRows& rows);

}  // namespace ldpc
