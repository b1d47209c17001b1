#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "code/graph.hpp"

namespace ldpc {

/// A 5G base graph of TS 38.212, in blocks.
struct NrBaseGraph {
  int number;
  std::uint32_t rows;
  std::uint32_t info_columns;

  /// The most bits in a code block.
  [[nodiscard]] constexpr std::size_t max_block_bits() const {
    return std::size_t{384} * info_columns;
  }
};

inline constexpr NrBaseGraph nr_bg1{1, 46, 22};
inline constexpr NrBaseGraph nr_bg2{2, 42, 10};
/// The rows that every rate needs, and the leading columns that are never sent.
inline constexpr std::uint32_t nr_core_rows = 4;
inline constexpr std::uint32_t nr_punctured_columns = 2;

/// Clause 7.2.2, for a payload sent at the rate `numerator / denominator`.
NrBaseGraph nr_base_graph_for(std::size_t payload_bits, std::size_t numerator,
                              std::size_t denominator);

/// Clause 5.2.2: Z for code blocks of `block_bits` (K'), cut from `total_bits` (B). Throws
/// InputError if the block is too long for the base graph.
std::uint32_t nr_lifting_size_for(const NrBaseGraph& graph, std::size_t total_bits,
                                  std::size_t block_bits);

/// All 51, ascending.
const std::vector<std::uint32_t>& nr_lifting_sizes();

/// One block row of a lifted base graph.
Layer nr_layer(const NrBaseGraph& graph, std::uint32_t z, std::uint32_t row);

/// The first `rows` block rows of a lifted base graph: "nr:bg1:z384:r5".
Code nr_code(const NrBaseGraph& graph, std::uint32_t z, std::uint32_t rows);

/// One code block of k bits, rate-matched to e: "nr:k1000:e2000".
Code nr_rate_matched_code(std::uint32_t k, std::uint32_t e);

}  // namespace ldpc
