#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "code/gf2/bit_words.hpp"
#include "ldpc/code.hpp"

namespace ldpc {

/// Turns messages, already at their codeword positions, into codewords.
class ParitySolver {
 public:
  static constexpr std::size_t max_frames = bit_words::word_bits;

  virtual ~ParitySolver() = default;
  /// Takes up to `max_frames` codewords of `stride` words, the last spare, whose parity is zero.
  virtual void complete(std::span<bit_words::Word> codewords, std::size_t stride) const = 0;
};

/// Works on whole circulants. Null if the code's structure does not allow it.
std::unique_ptr<ParitySolver> make_block_solver(const Code& code);
/// Works on any code, 64 frames at a time.
std::unique_ptr<ParitySolver> make_general_solver(const Code& code);

}  // namespace ldpc
