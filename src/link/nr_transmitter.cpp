#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "ldpc/encoder.hpp"
#include "ldpc/nr.hpp"
#include "link/nr_layout.hpp"
#include "link/sizes.hpp"

namespace ldpc::nr {

struct Transmitter::Impl {
  const Encoder& encoder_for(const Layout& layout) {
    const std::pair key(layout.graph.number, layout.z);
    auto found = encoders.find(key);
    if (found == encoders.end()) {
      found = encoders.emplace(key, nr_code(layout.graph, layout.z, layout.graph.rows)).first;
    }
    return found->second;
  }

  void encode_block(const Layout& layout, std::uint32_t block) {
    message.assign(packed_size(std::size_t{layout.graph.info_columns} * layout.z), 0);
    link::copy_bits(message.data(), 0, with_crc.data(), layout.payload_start(block),
                    layout.piece_bits);
    if (layout.blocks > 1) crcs().crc24b.append(message.data(), layout.piece_bits);
    encoded.resize(packed_size(layout.positions()));
    encoder_for(layout).encode(message, encoded);
  }

  /// Selects and interleaves: bit i of each symbol comes from the i-th run of the circle. `coded`
  /// starts as zeros.
  void match_rate(const Layout& layout, std::uint32_t block, std::uint8_t* coded) const {
    const std::uint32_t end = layout.coded_start(block + 1);
    std::uint32_t place = layout.first_place;
    for (std::uint32_t bit = 0; bit < layout.qm; ++bit) {
      for (std::uint32_t to = layout.coded_start(block) + bit; to < end; to += layout.qm) {
        coded[to / 8] |= (link::read_bit(encoded.data(), layout.position_of(place)) ? 1 : 0)
                         << (7 - to % 8);
        if (++place == layout.circle) place = 0;
      }
    }
  }

  /// By base graph and lifting size.
  std::map<std::pair<int, std::uint32_t>, Encoder> encoders;
  std::vector<std::uint8_t> with_crc;
  std::vector<std::uint8_t> message;
  std::vector<std::uint8_t> encoded;
};

Transmitter::Transmitter() : impl_(std::make_unique<Impl>()) {}
Transmitter::Transmitter(Transmitter&& other) noexcept = default;
Transmitter& Transmitter::operator=(Transmitter&& other) noexcept = default;
Transmitter::~Transmitter() = default;

void Transmitter::encode(const TransportBlock& block, std::span<const std::uint8_t> payload,
                         std::span<std::uint8_t> coded) {
  const Layout layout(block);
  link::require_size("the payload", payload.size(), packed_size(block.payload_bits), "bytes");
  link::require_size("the output", coded.size(), packed_size(block.coded_bits), "bytes");

  impl_->with_crc.assign(payload.begin(), payload.end());
  impl_->with_crc.resize(packed_size(layout.payload_start(layout.blocks)));
  crcs().of_transport_block(layout).append(impl_->with_crc.data(), layout.payload_bits);
  std::ranges::fill(coded, 0);
  for (std::uint32_t index = 0; index < layout.blocks; ++index) {
    impl_->encode_block(layout, index);
    impl_->match_rate(layout, index, coded.data());
  }
}

}  // namespace ldpc::nr
