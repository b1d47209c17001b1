#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ldpc/code.hpp"

namespace ldpc {

/// Joins check t of a layer to the graph position `column * z + (t + shift) % z`.
struct Circulant {
  std::uint32_t column = 0;
  std::uint32_t shift = 0;

  friend auto operator<=>(const Circulant&, const Circulant&) = default;
};

/// The z checks of one block row.
struct Layer {
  /// Sorted, and never empty. A column may appear more than once, with different shifts.
  std::vector<Circulant> circulants;
  /// Check 0 lacks its edge in the last circulant, as at the top of DVB's parity staircase. That
  /// circulant is then the only one of the layer on its column.
  bool has_gap = false;
};

/// H as the decoders see it: layers of circulants, in decoding order. With z = 1 it is any matrix,
/// one check a layer, less the empty rows.
struct Graph {
  std::uint32_t z = 1;
  std::uint32_t columns = 0;
  std::vector<Layer> layers;
  /// The codeword bit at each graph position. Empty when the two orders are the same; DVB's
  /// parity bits are only cyclic after a permutation.
  std::vector<std::uint32_t> bit_at_position;

  [[nodiscard]] std::size_t positions() const { return std::size_t{z} * columns; }
  [[nodiscard]] std::uint32_t bit_at(std::uint32_t position) const {
    return bit_at_position.empty() ? position : bit_at_position[position];
  }
};

/// How a frame of `Code::sent()` values maps onto the codeword.
struct FrameLayout {
  /// The codeword bit of each of the frame's first values; no bit appears twice.
  std::vector<std::uint32_t> bits;
  /// Further values that repeat `bits` cyclically, as 5G rate matching does.
  std::size_t repeated = 0;
  /// Zeros that end the frame and belong to no bit, as in `ccsds:c2:8160`.
  std::size_t padding = 0;
};

/// `code.k()`; but a large matrix whose rank is still unknown is taken to have no redundant row.
std::size_t likely_message_bits(const Code& code);

/// Both live as long as any copy of the code.
const Graph& graph_of(const Code& code);
const FrameLayout& frame_layout_of(const Code& code);

}  // namespace ldpc
