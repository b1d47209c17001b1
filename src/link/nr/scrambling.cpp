#include "link/nr/scrambling.hpp"

#include <algorithm>
#include <array>

#include "link/nr/rate_matching.hpp"

namespace ldpc::nr {
namespace {

constexpr std::size_t register_bits = 31;
constexpr std::size_t skipped_words = 1600 / 64;

/// `feedback` gives the next element from the first four. Over GF(2) p(x)^64 is p(x^64), so whole
/// words follow the same recurrence as bits do.
template <typename Feedback>
void add_sequence(std::uint64_t state, Feedback feedback, std::uint64_t* words, std::size_t count) {
  constexpr std::size_t piece = 1024;
  std::array<std::uint64_t, register_bits + piece> window;  // NOLINT(*-member-init)
  for (std::size_t word = 0; word < skipped_words + register_bits; ++word) {
    std::uint64_t bits = 0;
    for (int done = 0; done < 64; done += 16) {
      bits |= (state & 0xffff) << done;
      const std::uint64_t next = feedback(state, state >> 1, state >> 2, state >> 3) & 0xffff;
      state = state >> 16 | next << (register_bits - 16);
    }
    if (word >= skipped_words) window[word - skipped_words] = bits;
  }
  for (std::size_t done = 0; done < count; done += piece) {
    for (std::size_t i = 0; i < std::min(piece, count - done); ++i) {
      window[i + register_bits] = feedback(window[i], window[i + 1], window[i + 2], window[i + 3]);
      words[done + i] ^= window[i];
    }
    if (done + piece < count) std::copy_n(&window[piece], register_bits, window.begin());
  }
}

}  // namespace

void append_scrambling(std::uint32_t c_init, std::size_t bits, std::vector<std::uint64_t>& words) {
  within("c_init", c_init, 0, INT32_MAX);
  // One more, so that a word can be read at any bit.
  const std::size_t count = bits / 64 + 2;
  words.resize(words.size() + count);
  std::uint64_t* const first = &words[words.size() - count];
  add_sequence(
      1, [](auto a, auto /*b*/, auto /*c*/, auto d) { return a ^ d; }, first, count);
  add_sequence(
      c_init, [](auto a, auto b, auto c, auto d) { return a ^ b ^ c ^ d; }, first, count);
}

}  // namespace ldpc::nr
