#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ldpc/code.hpp"
#include "ldpc/llr.hpp"

namespace ldpc::bench {

/// Random codewords after BPSK over AWGN. A larger batch repeats them.
struct Frames {
  std::size_t count = 0;
  std::vector<std::uint8_t> messages;
  std::vector<std::uint8_t> llr_bytes;
};

/// `byte_step` is the LLR of an 8-bit 1.
Frames make_frames(const Code& code, std::size_t batch, double ebn0_db, LlrFormat format,
                   float byte_step);

/// An Eb/N0 at which nearly every frame of the code decodes in 10 iterations.
double easy_ebn0_db(const Code& code);

}  // namespace ldpc::bench
