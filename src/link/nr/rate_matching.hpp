#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "code/nr.hpp"
#include "ldpc/nr.hpp"
#include "link/common/crc.hpp"

namespace ldpc::nr {

/// How a payload is cut into code blocks: TS 38.212, clauses 5.2.2 and 7.2.1. Positions count in
/// the encoder's output d, which lacks the punctured columns.
struct Segments {
  /// Throws InputError for a size that no transport block can have.
  Segments(std::size_t payload, const NrBaseGraph& base_graph);

  [[nodiscard]] bool has_long_crc() const { return payload_bits > 3824; }
  /// Where the payload's share in a block starts, and its length; the last lacks the CRC.
  [[nodiscard]] std::size_t payload_start(std::size_t block) const { return block * piece_bits; }
  [[nodiscard]] std::size_t payload_share(std::size_t block) const {
    return std::min<std::size_t>(piece_bits, payload_bits - payload_start(block));
  }
  [[nodiscard]] std::uint32_t filler_start() const { return block_bits - nr_punctured_columns * z; }
  [[nodiscard]] std::uint32_t filler_end() const { return positions(0); }
  /// The length of d when it is cut to some block rows.
  [[nodiscard]] std::uint32_t positions(std::uint32_t rows) const {
    return (graph.info_columns - nr_punctured_columns + rows) * z;
  }
  /// N.
  [[nodiscard]] std::uint32_t positions() const { return positions(graph.rows); }
  /// The fewest block rows that hold the positions before `reach`.
  [[nodiscard]] std::uint32_t rows_for(std::uint32_t reach) const {
    return (std::max(reach, positions(nr_core_rows)) - filler_end() + z - 1) / z;
  }

  NrBaseGraph graph;
  /// A.
  std::uint32_t payload_bits = 0;
  /// C.
  std::uint32_t blocks = 0;
  /// Each block's part of the payload and its CRC; then K', which adds the block's own CRC.
  std::uint32_t piece_bits = 0;
  std::uint32_t block_bits = 0;
  std::uint32_t z = 0;
};

/// Which bits one transmission sends: clause 5.4.2. The circle is the circular buffer without its
/// filler bits.
struct RateMatching : Segments {
  /// Throws InputError for a field out of range.
  explicit RateMatching(const TransportBlock& block);

  /// Where a block's E bits start in the output. `blocks` gives the end.
  [[nodiscard]] std::uint32_t coded_start(std::uint32_t block) const {
    return block * short_bits + (std::max(block, short_blocks) - short_blocks) * unit;
  }
  [[nodiscard]] std::uint32_t coded_bits(std::uint32_t block) const {
    return coded_start(block + 1) - coded_start(block);
  }
  [[nodiscard]] std::uint32_t position_of(std::uint32_t place_on_circle) const {
    return place_on_circle < filler_start() ? place_on_circle
                                            : place_on_circle + filler_end() - filler_start();
  }
  /// No block sends a position from here on.
  [[nodiscard]] std::uint32_t reach() const {
    return position_of(std::min(first_place + coded_bits(blocks - 1), circle) - 1) + 1;
  }

  std::uint32_t qm = 0;
  std::uint32_t circle = 0;
  /// k0, on the circle.
  std::uint32_t first_place = 0;
  /// The first `short_blocks` blocks send `short_bits` each, and the rest `unit` more.
  std::uint32_t short_blocks = 0;
  std::uint32_t short_bits = 0;
  std::uint32_t unit = 0;
};

/// Clause 5.1.
struct Crcs {
  [[nodiscard]] const link::Crc& of_transport_block(const Segments& segments) const {
    return segments.has_long_crc() ? crc24a : crc16;
  }

  link::Crc crc16{0x11021};
  link::Crc crc24a{0x1864cfb};
  link::Crc crc24b{0x1800063};
};

const Crcs& crcs();

}  // namespace ldpc::nr
