#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ldpc/code.hpp"

namespace ldpc::sim {

struct ErasedFrames {
  std::vector<std::uint8_t> messages;
  /// 1, -1 or 0.
  std::vector<float> llrs;
};

/// Random codewords, each with as many erasures as peeling can fill: one more would stop it. They
/// fall in bursts of `burst` bits. The code must repeat no bit.
ErasedFrames hardest_erasures(const Code& code, std::size_t frames, std::size_t burst = 1);

}  // namespace ldpc::sim
