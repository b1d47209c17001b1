#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "ldpc/nr.hpp"
#include "link_support.hpp"

namespace ldpc::test {

inline Bytes encoded(const nr::TransportBlock& block, const Bytes& payload) {
  Bytes coded(packed_size(block.coded_bits));
  nr::Transmitter().encode(block, payload, coded);
  return coded;
}

/// BPSK over AWGN.
inline std::vector<float> received(const Bytes& coded, std::size_t bits, double esn0_db,
                                   std::mt19937& random) {
  const auto mean = static_cast<float>(4 * std::pow(10, esn0_db / 10));
  std::normal_distribution<float> noise(0, std::sqrt(2 * mean));
  std::vector<float> llrs(bits);
  for (std::size_t i = 0; i < bits; ++i)
    llrs[i] = (bit_at(coded, i) ? -mean : mean) + noise(random);
  return llrs;
}

inline std::int8_t clipped_byte(float llr) {
  return static_cast<std::int8_t>(std::clamp(llr * 8, -128.0F, 127.0F));
}

/// Subnormal halves count in steps of 2^-24, and the normal ones go on from 1024.
inline Half small_half(float llr) {
  return {static_cast<std::uint16_t>((llr < 0 ? 0x8000 : 0) | std::lround(std::abs(llr) * 100))};
}

/// Blocks that between them have fillers, repeats, limited buffers, scrambling, unequal shares,
/// both CRCs and sizes that are no whole bytes.
inline std::vector<nr::TransportBlock> varied_blocks() {
  return {{.payload_bits = 24, .rate_1024 = 120, .coded_bits = 1300, .qm = 1},
          {.payload_bits = 101, .rate_1024 = 300, .coded_bits = 420, .qm = 6, .nref = 333},
          {.payload_bits = 608, .rate_1024 = 682.5, .coded_bits = 960, .qm = 10, .scrambling = 77},
          {.payload_bits = 1032, .rate_1024 = 800, .coded_bits = 1360, .qm = 4, .layers = 2},
          {.payload_bits = 3842,
           .rate_1024 = 250,
           .coded_bits = 9002,
           .qm = 2,
           .nref = 4000,
           .scrambling = 123456789},
          {.payload_bits = 8456, .rate_1024 = 800, .coded_bits = 11112, .qm = 8, .layers = 3}};
}

struct Delivered {
  Bytes payload;
  nr::Status status;
};

inline Delivered receive(nr::Receiver& receiver, const nr::TransportBlock& block, LlrSpan llrs,
                         nr::HarqBuffer* harq = nullptr) {
  Delivered outcome = {Bytes(packed_size(block.payload_bits), 0xff), {}};
  outcome.status = receiver.decode({block, llrs, outcome.payload, harq});
  return outcome;
}

class Nr : public testing::Test {
 protected:
  std::vector<float> sent(const nr::TransportBlock& of, const Bytes& bits, double esn0_db) {
    return received(encoded(of, bits), of.coded_bits, esn0_db, random);
  }

  std::mt19937 random;
  nr::Receiver receiver = nr::Receiver({}, {.backend = "cpu"});
  nr::TransportBlock block = varied_blocks().back();
  Bytes payload = random_packed_bits(block.payload_bits, random);
};

}  // namespace ldpc::test
