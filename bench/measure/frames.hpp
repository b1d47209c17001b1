#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ldpc/llr.hpp"
#include "plan/plan.hpp"

namespace ldpc::bench {

/// Random codewords after BPSK over AWGN. A larger batch repeats them.
struct Frames {
  std::size_t count = 0;
  std::vector<std::uint8_t> messages;
  /// 8-bit LLRs have the scale that the plan's front end gives to floats.
  std::vector<std::uint8_t> llr_bytes;
};

Frames make_frames(const Plan& plan, std::size_t batch, double ebn0_db, LlrFormat format);

/// An Eb/N0 at which nearly every frame of the code decodes in 10 iterations.
double easy_ebn0_db(const Code& code);

}  // namespace ldpc::bench
