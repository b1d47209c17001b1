#include "link/nr/rate_matching.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "ldpc/error.hpp"

namespace ldpc::nr {
namespace {

constexpr std::size_t most_payload_bits = std::size_t{1} << 21;
constexpr std::size_t most_coded_bits = std::size_t{1} << 24;
constexpr std::uint32_t block_crc_bits = 24;

template <typename Number>
std::uint32_t within(std::string_view name, Number value, Number low, Number high) {
  if (value < low || value > high) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", name, low, high, value));
  }
  return static_cast<std::uint32_t>(value);
}

NrBaseGraph base_graph_of(const TransportBlock& block) {
  if (!(block.rate_1024 >= 1 && block.rate_1024 <= 1024)) {
    throw InputError(
        fmt::format("the code rate times 1024 must be from 1 to 1024, not {}", block.rate_1024));
  }
  // The standard's rates are whole or half 1024ths.
  return nr_base_graph_for(block.payload_bits, std::lround(block.rate_1024 * 1024),
                           std::size_t{1024} * 1024);
}

}  // namespace

Segments::Segments(std::size_t payload, const NrBaseGraph& base_graph)
    : graph(base_graph),
      payload_bits(within("the payload bits", payload, std::size_t{1}, most_payload_bits)) {
  const std::uint32_t total = payload_bits + (has_long_crc() ? 24 : 16);
  const auto room = static_cast<std::uint32_t>(graph.max_block_bits());
  blocks = total <= room ? 1 : (total - 1) / (room - block_crc_bits) + 1;
  if (total % blocks != 0) {
    throw InputError(fmt::format(
        "{} is not a transport block size: with its CRC it does not split into {} equal blocks",
        payload_bits, blocks));
  }
  piece_bits = total / blocks;
  block_bits = piece_bits + (blocks > 1 ? block_crc_bits : 0);
  z = nr_lifting_size_for(graph, total, block_bits);
}

RateMatching::RateMatching(const TransportBlock& block)
    : Segments(block.payload_bits, base_graph_of(block)), qm(static_cast<std::uint32_t>(block.qm)) {
  if (block.qm < 1 || block.qm > 10 || (block.qm != 1 && block.qm % 2 != 0)) {
    throw InputError(fmt::format("Qm must be 1, 2, 4, 6, 8 or 10, not {}", block.qm));
  }
  unit = qm * within("the layers", block.layers, 1, 4);
  const std::uint32_t coded =
      within("the coded bits", block.coded_bits, std::size_t{unit} * blocks, most_coded_bits);
  if (coded % unit != 0) {
    throw InputError(fmt::format(
        "the coded bits must be a multiple of Qm times the layers, {}, not {}", unit, coded));
  }
  short_blocks = blocks - coded / unit % blocks;
  short_bits = coded / unit / blocks * unit;

  const auto buffer = static_cast<std::uint32_t>(
      block.nref == 0 ? positions() : std::min<std::size_t>(block.nref, positions()));
  const auto places_before = [&](std::uint32_t position) {
    return position - (std::clamp(position, filler_start(), filler_end()) - filler_start());
  };
  constexpr std::array<std::array<std::uint32_t, 4>, 2> first_columns = {
      {{0, 17, 33, 56}, {0, 13, 25, 43}}};
  const std::uint32_t column =
      first_columns.at(graph.number - 1).at(within("the redundancy version", block.rv, 0, 3));
  circle = places_before(buffer);
  first_place = places_before(column * buffer / positions() * z) % circle;
}

const Crcs& crcs() {
  static const Crcs all;
  return all;
}

Segmentation segmentation(const TransportBlock& block) {
  const Segments segments(block.payload_bits, base_graph_of(block));
  return {segments.graph.number, segments.blocks, segments.z,
          segments.filler_end() - segments.filler_start()};
}

}  // namespace ldpc::nr
