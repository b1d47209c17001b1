#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ldpc/code.hpp"

namespace ldpc::test {

/// Random messages, and the LLRs of their codewords after BPSK over AWGN.
struct NoisyFrames {
  std::vector<std::uint8_t> messages;
  std::vector<float> llrs;
};

NoisyFrames noisy_frames(const Code& code, std::size_t frames, double ebn0_db, unsigned seed = 1);

inline bool bit_at(std::span<const std::uint8_t> packed, std::size_t index) {
  return ((packed[index / 8] >> (7 - index % 8)) & 1) != 0;
}

}  // namespace ldpc::test
