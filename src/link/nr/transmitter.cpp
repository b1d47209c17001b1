#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

#include "ldpc/encoder.hpp"
#include "ldpc/nr.hpp"
#include "link/common/sizes.hpp"
#include "link/nr/rate_matching.hpp"

namespace ldpc::nr {

struct Transmitter::Impl {
  const Encoder& encoder_for(const RateMatching& matching) {
    const std::pair key(matching.graph.number, matching.z);
    auto found = encoders.find(key);
    if (found == encoders.end()) {
      found = encoders.emplace(key, nr_code(matching.graph, matching.z, matching.graph.rows)).first;
    }
    return found->second;
  }

  void encode_block(const RateMatching& matching, std::uint32_t block) {
    message.assign(packed_size(std::size_t{matching.graph.info_columns} * matching.z), 0);
    link::copy_bits(message.data(), 0, with_crc.data(), matching.payload_start(block),
                    matching.piece_bits);
    if (matching.blocks > 1) crcs().crc24b.append(message.data(), matching.piece_bits);
    encoded.resize(packed_size(matching.positions()));
    encoder_for(matching).encode(message, encoded);
  }

  /// Selects and interleaves: bit i of each symbol comes from the i-th run of the circle. `coded`
  /// starts as zeros.
  void match_rate(const RateMatching& matching, std::uint32_t block, std::uint8_t* coded) const {
    const std::uint32_t end = matching.coded_start(block + 1);
    std::uint32_t place = matching.first_place;
    for (std::uint32_t bit = 0; bit < matching.qm; ++bit) {
      for (std::uint32_t to = matching.coded_start(block) + bit; to < end; to += matching.qm) {
        coded[to / 8] |= (link::read_bit(encoded.data(), matching.position_of(place)) ? 1 : 0)
                         << (7 - to % 8);
        if (++place == matching.circle) place = 0;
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
  const RateMatching matching(block);
  link::require_size("the payload", payload.size(), packed_size(block.payload_bits), "bytes");
  link::require_size("the output", coded.size(), packed_size(block.coded_bits), "bytes");

  impl_->with_crc.assign(payload.begin(), payload.end());
  impl_->with_crc.resize(packed_size(matching.payload_start(matching.blocks)));
  crcs().of_transport_block(matching).append(impl_->with_crc.data(), matching.payload_bits);
  std::ranges::fill(coded, 0);
  for (std::uint32_t index = 0; index < matching.blocks; ++index) {
    impl_->encode_block(matching, index);
    impl_->match_rate(matching, index, coded.data());
  }
}

}  // namespace ldpc::nr
