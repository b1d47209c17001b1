#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "code/gf2/coset_solver.hpp"
#include "plan/engine.hpp"

namespace ldpc {

/// Throws InputError unless the bytes are whole syndromes of the code.
std::size_t count_syndromes(const Code& code, std::size_t bytes);

/// Decodes syndromes on any engine. Some word with the syndrome is taken out of the LLRs' signs,
/// and put back into the result. Check nodes are symmetric, so every message is then the one that
/// a check with its sign flipped would send, and the tuned kernels need know nothing of it.
class SyndromeStage {
 public:
  explicit SyndromeStage(const Plan& plan);

  /// With `shares_llrs`, the batch has one frame of them for all its syndromes.
  void decode(Engine& engine, const Batch& batch, bool shares_llrs, const std::uint8_t* syndromes);

 private:
  using Word = bit_words::Word;

  /// The words of up to 64 frames, and those frames whose syndrome no word has.
  struct Cosets {
    std::vector<Word> words;
    Word impossible = 0;
  };

  void flip_llrs(const Cosets& cosets, std::size_t frames, LlrFormat format, const std::byte* llrs,
                 std::size_t stride, std::byte* flipped);
  void flip_output(const Cosets& cosets, std::size_t frames, std::uint8_t* output) const;

  Code code_;
  bool is_soft_;
  std::size_t output_bytes_;
  /// The codeword bit of each LLR and each output, without any padding.
  std::vector<std::uint32_t> input_bits_, output_bits_;
  CosetSolver solver_;
  std::vector<Cosets> cosets_;
  std::vector<std::uint8_t> signs_;
  std::shared_ptr<void> flipped_;
};

}  // namespace ldpc
