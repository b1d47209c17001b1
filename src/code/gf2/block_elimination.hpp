#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "code/gf2/circulant_algebra.hpp"
#include "code/matrix.hpp"

namespace ldpc {

/// Finds the parity of a quasi-cyclic code by adding rotated blocks of z bits. The first blocks
/// are the graph's columns, message before parity; the rest hold partial sums.
struct BlockElimination {
  struct Step {
    std::uint32_t target = 0;
    /// Bit t of the target becomes the sum of bit `(t + shift) % z` of each of these blocks.
    std::vector<Circulant> terms = {};
    /// Each bit then adds all the bits before it.
    bool accumulates = false;
  };

  std::uint32_t message_blocks = 0;
  std::uint32_t blocks = 0;
  std::vector<Step> steps = {};

  /// Sets a new block to a sum, and returns its index.
  std::uint32_t add_sum(std::vector<Circulant> terms);
  /// Sets the `targets` to a dense matrix times the `sources`.
  void add_product(std::span<const std::uint32_t> targets, const std::vector<CirculantRow>& matrix,
                   std::span<const std::uint32_t> sources);
};

/// The elimination, if H has circulants and its last columns form an invertible square whose dense
/// part is small. Substitution does most of the work, after Richardson and Urbanke.
std::optional<BlockElimination> solve_by_blocks(const Matrix& matrix);

}  // namespace ldpc
