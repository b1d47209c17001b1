#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "code/gf2/elimination.hpp"
#include "ldpc/code.hpp"

namespace ldpc {

/// Finds some word with a given syndrome, whose shortened bits are 0.
class CosetSolver {
 public:
  using Word = bit_words::Word;

  explicit CosetSolver(const Code& code);

  /// Takes up to 64 packed syndromes. Frame f is `bit_mask(f)` in each of the n `words`, and in
  /// the result, which marks the syndromes that no word has.
  Word solve(std::span<const std::uint8_t> syndromes, std::span<Word> words) const;

 private:
  std::size_t m_;
  /// Of each bit in [I | H], whose first columns are the syndrome.
  std::vector<std::uint32_t> places_;
  Elimination elimination_;
  /// The syndrome's bits that are free, where the others follow from them.
  std::vector<std::uint32_t> independent_rows_;
};

}  // namespace ldpc
