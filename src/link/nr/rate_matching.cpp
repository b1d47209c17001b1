#include "link/nr/rate_matching.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "ldpc/error.hpp"

namespace ldpc::nr {
namespace {

constexpr std::size_t most_payload_bits = std::size_t{1} << 21;
constexpr std::size_t most_coded_bits = std::size_t{1} << 24;
constexpr std::uint32_t block_crc_bits = 24;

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

std::uint32_t within(std::string_view name, std::int64_t value, std::int64_t low,
                     std::int64_t high) {
  if (value < low || value > high) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", name, low, high, value));
  }
  return static_cast<std::uint32_t>(value);
}

BlockShape shape_of(const CodeBlock& block) {
  BlockShape shape{within("the base graph", block.base_graph, 1, 2) == 1 ? nr_bg1 : nr_bg2};
  if (!std::ranges::binary_search(nr_lifting_sizes(), block.lifting_size)) {
    throw InputError(fmt::format("{} is not a 5G lifting size", block.lifting_size));
  }
  shape.z = static_cast<std::uint32_t>(block.lifting_size);
  shape.crc = static_cast<Crc>(within("the CRC", static_cast<int>(block.crc), 0, 3));
  const std::int64_t all = std::int64_t{shape.graph.info_columns} * shape.z;
  const std::int64_t fewest = std::max<std::int64_t>(
      nr_punctured_columns * shape.z, shape.crc == Crc::none ? 0 : crc_of(shape.crc).bits());
  if (all <= fewest) throw InputError("the code block has no room for more than its CRC");
  shape.block_bits = all - within("the filler bits", block.filler_bits, 0, all - fewest - 1);
  return shape;
}

Selection::Selection(const BlockShape& shape, int bits_per_symbol, int rv, std::size_t buffer_limit)
    : BlockShape(shape), qm(static_cast<std::uint32_t>(bits_per_symbol)) {
  if (qm < 1 || qm > 10 || (qm != 1 && qm % 2 != 0)) {
    throw InputError(fmt::format("Qm must be 1, 2, 4, 6, 8 or 10, not {}", bits_per_symbol));
  }
  const auto buffer = static_cast<std::uint32_t>(
      buffer_limit == 0 ? positions() : std::min<std::size_t>(buffer_limit, positions()));
  const auto places_before = [&](std::uint32_t position) {
    return position - (std::clamp(position, filler_start(), filler_end()) - filler_start());
  };
  constexpr std::array<std::array<std::uint32_t, 4>, 2> first_columns = {
      {{0, 17, 33, 56}, {0, 13, 25, 43}}};
  const std::uint32_t column =
      first_columns.at(graph.number - 1).at(within("the redundancy version", rv, 0, 3));
  circle = places_before(buffer);
  first_place = places_before(column * buffer / positions() * z) % circle;
}

Selection::Selection(const CodeBlock& block)
    : Selection(shape_of(block), block.qm, block.rv, block.buffer_bits) {
  coded_bits = within("the coded bits", block.coded_bits, qm, most_coded_bits);
  if (coded_bits % qm != 0) {
    throw InputError(
        fmt::format("the coded bits must be a multiple of Qm, {}, not {}", qm, coded_bits));
  }
  within("the scrambling offset", block.scrambling_offset, 0, most_coded_bits);
}

Segments::Segments(std::size_t payload, const NrBaseGraph& base_graph)
    : BlockShape{base_graph},
      payload_bits(within("the payload bits", payload, 1, most_payload_bits)) {
  const std::uint32_t total = payload_bits + crc_of(outer_crc()).bits();
  const auto room = static_cast<std::uint32_t>(graph.max_block_bits());
  blocks = total <= room ? 1 : (total - 1) / (room - block_crc_bits) + 1;
  if (total % blocks != 0) {
    throw InputError(fmt::format(
        "{} is not a transport block size: with its CRC it does not split into {} equal blocks",
        payload_bits, blocks));
  }
  piece_bits = total / blocks;
  block_bits = piece_bits + (blocks > 1 ? block_crc_bits : 0);
  crc = blocks > 1 ? Crc::crc24b : outer_crc();
  z = nr_lifting_size_for(graph, total, block_bits);
}

RateMatching::RateMatching(const TransportBlock& block)
    : Segments(block.payload_bits, base_graph_of(block)),
      longest_(*this, block.qm, block.rv, block.nref),
      groups_(std::min(within("the code-block groups", block.groups, 1, 8), blocks)),
      groups_sent_(block.groups_sent),
      unit_(longest_.qm * within("the layers", block.layers, 1, 4)) {
  const std::uint32_t sent = sent_before(blocks);
  if (sent == 0) throw InputError(fmt::format("none of the {} code-block groups is sent", groups_));
  const std::uint32_t coded =
      within("the coded bits", block.coded_bits, std::int64_t{unit_} * sent, most_coded_bits);
  if (coded % unit_ != 0) {
    throw InputError(fmt::format(
        "the coded bits must be a multiple of Qm times the layers, {}, not {}", unit_, coded));
  }
  short_blocks_ = sent - coded / unit_ % sent;
  short_bits_ = coded / unit_ / sent * unit_;
  longest_.coded_bits = short_bits_ + (short_blocks_ < sent ? unit_ : 0);
}

std::uint32_t RateMatching::group_of(std::uint32_t block) const {
  std::uint32_t group = 0;
  while (group_start(group + 1) <= block) ++group;
  return group;
}

std::uint32_t RateMatching::sent_before(std::uint32_t block) const {
  std::uint32_t sent = 0;
  for (std::uint32_t group = 0; group < groups_; ++group) {
    if ((groups_sent_ >> group & 1) == 0) continue;
    sent += std::min(group_start(group + 1), block) - std::min(group_start(group), block);
  }
  return sent;
}

std::uint32_t RateMatching::coded_start(std::uint32_t block) const {
  const std::uint32_t sent = groups_ == 1 ? block : sent_before(block);
  return sent * short_bits_ + (std::max(sent, short_blocks_) - short_blocks_) * unit_;
}

Selection RateMatching::selection(std::uint32_t block) const {
  Selection own = longest_;
  own.coded_bits = coded_start(block + 1) - coded_start(block);
  return own;
}

const link::Crc& crc_of(Crc kind) {
  static const std::array all = {link::Crc(0x11021), link::Crc(0x1864cfb), link::Crc(0x1800063)};
  return all.at(static_cast<std::size_t>(kind) - 1);
}

std::vector<CodeBlock> code_blocks(const TransportBlock& block) {
  const RateMatching matching(block);
  std::vector<CodeBlock> all;
  for (std::uint32_t index = 0; index < matching.blocks; ++index) {
    all.push_back({matching.graph.number, matching.z,
                   matching.filler_end() - matching.filler_start(),
                   matching.selection(index).coded_bits, block.qm, block.rv, block.nref,
                   matching.crc, block.scrambling, matching.coded_start(index)});
  }
  return all;
}

std::size_t group_of(const TransportBlock& block, std::size_t code_block) {
  const RateMatching matching(block);
  return matching.group_of(within("the code block", code_block, 0, matching.blocks - 1));
}

Segmentation segmentation(const TransportBlock& block) {
  const Segments segments(block.payload_bits, base_graph_of(block));
  return {segments.graph.number, segments.blocks, segments.z,
          segments.filler_end() - segments.filler_start()};
}

}  // namespace ldpc::nr
