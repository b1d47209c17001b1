#include "support/frames.hpp"

#include <cmath>
#include <random>

#include "ldpc/encoder.hpp"

namespace ldpc::test {

NoisyFrames noisy_frames(const Code& code, std::size_t frames, double ebn0_db, unsigned seed) {
  std::mt19937 random(seed);
  const std::size_t message_bytes = packed_size(code.k());
  const std::size_t sent_bytes = packed_size(code.sent());
  NoisyFrames result{std::vector<std::uint8_t>(frames * message_bytes), {}};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t bit = 0; bit < code.k(); ++bit) {
      result.messages[frame * message_bytes + bit / 8] |= (random() & 0x80) >> (bit % 8);
    }
  }
  std::vector<std::uint8_t> sent(frames * sent_bytes);
  Encoder(code).encode(result.messages, sent);

  const double rate = static_cast<double>(code.k()) / static_cast<double>(code.sent());
  const double variance = 1 / (2 * rate * std::pow(10, ebn0_db / 10));
  std::normal_distribution<double> noise(0, std::sqrt(variance));
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t bit = 0; bit < code.sent(); ++bit) {
      const double symbol = bit_at(sent, frame * sent_bytes * 8 + bit) ? -1 : 1;
      result.llrs.push_back(static_cast<float>(2 * (symbol + noise(random)) / variance));
    }
  }
  return result;
}

}  // namespace ldpc::test
