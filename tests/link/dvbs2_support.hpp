#pragma once

#include <complex>
#include <random>
#include <vector>

#include "link/dvbs2/carrier_transmitter.hpp"
#include "link/link_support.hpp"

namespace ldpc::test {

inline Bytes random_packets(std::size_t count, std::mt19937& random) {
  Bytes packets = random_packed_bits(8 * dvbs2::packet_bytes * count, random);
  for (std::size_t at = 0; at < packets.size(); at += dvbs2::packet_bytes)
    packets[at] = dvbs2::sync_byte;
  return packets;
}

/// Four short frames, of QPSK 1/2 and 8PSK 3/4 in turn, at an Es/N0 of 11 dB.
struct ShortCarrier {
  ShortCarrier() {
    std::mt19937 random;
    packets = random_packets(40, random);
    dvbs2::CarrierTransmitter transmitter(packets);
    for (const std::uint32_t pls : {18, 59, 18, 59}) transmitter.send(pls, symbols);
    packets.resize(transmitter.bytes_sent() / dvbs2::packet_bytes * dvbs2::packet_bytes);
    std::normal_distribution<float> noise(0, 0.2F);
    for (auto& symbol : symbols) symbol += std::complex(noise(random), noise(random));
  }

  /// I, then Q.
  template <typename Part>
  [[nodiscard]] std::vector<Part> parts(float gain) const {
    std::vector<Part> all;
    for (const auto& symbol : symbols) {
      all.insert(all.end(), {static_cast<Part>(gain * symbol.real()),
                             static_cast<Part>(gain * symbol.imag())});
    }
    return all;
  }

  Bytes packets;
  std::vector<std::complex<float>> symbols;
};

}  // namespace ldpc::test
