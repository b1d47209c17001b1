// Syndromes as the input of the ordinary decoder.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "code/graph.hpp"
#include "ldpc/ldpc.hpp"
#include "support/frames.hpp"
#include "support/syndromes.hpp"

namespace ldpc::test {
namespace {

const Execution on_cpu = {.backend = "cpu"};

TEST(Syndromes, FailNoMoreOftenThanWordsOnTheSameChannel) {
  constexpr std::size_t frames = 300;
  const Code code = Code::named("wifi:1944:1/2");
  std::mt19937 random;
  const auto errors = random_errors(code.n(), std::vector{0.082}, frames, random);
  Decoder decoder(code, {.output = Output::codeword}, on_cpu);
  std::vector<std::uint8_t> found(errors.size());
  std::vector<FrameStatus> status(frames);
  decoder.decode_syndromes(std::vector(code.n(), 2.4F), syndromes_of(code, errors), found, status);

  std::vector<std::uint8_t> words(errors.size());
  Encoder(code).encode(random_errors(code.k(), std::vector{0.5}, frames, random), words);
  std::vector<float> llrs;
  for (std::size_t i = 0; i < frames * code.n(); ++i)
    llrs.push_back(bit_at(words, i) != bit_at(errors, i) ? -2.4F : 2.4F);
  std::vector<FrameStatus> of_words(frames);
  decoder.decode(llrs, words, of_words);
  EXPECT_EQ(status, of_words);
  EXPECT_GT(std::ranges::count(status, false, &FrameStatus::converged), 0);
  EXPECT_GT(std::ranges::count(status, true, &FrameStatus::converged), 150);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const std::size_t at = frame * code.n() / 8;
    EXPECT_EQ(status[frame].converged,
              std::equal(&found[at], &found[at] + code.n() / 8, &errors[at]));
  }
}

// As in key distribution: a noisy copy of a random word, and the word's syndrome.
TEST(Syndromes, AnyWordComesBackFromItsNoisyCopy) {
  constexpr std::size_t frames = 70;
  for (const char* name :
       {"dvbs2:16200:1/2", "10gbase-t", "nr:k100:e700", "ccsds:c2:8160", "ar4ja:1024:1/2"}) {
    const Code code = Code::named(name);
    std::vector<double> ones(code.n(), 0.5);
    for (const std::uint32_t bit : code.shortened_positions()) ones[bit] = 0;
    std::mt19937 random;
    const auto words = random_errors(code.n(), ones, frames, random);
    const FrameLayout& layout = frame_layout_of(code);
    std::vector<std::int8_t> llrs(frames * code.sent());
    for (std::size_t i = 0; i < llrs.size(); ++i) {
      const std::size_t bit = i / code.sent() * 8 * packed_size(code.n()) +
                              layout.bits[i % code.sent() % layout.bits.size()];
      llrs[i] = static_cast<std::int8_t>(std::clamp(
          std::normal_distribution<>(bit_at(words, bit) ? -60 : 60, 23)(random), -128.0, 127.0));
    }
    std::vector<std::uint8_t> found(words.size());
    Decoder(code, {.early_stop = false, .output = Output::codeword}, on_cpu)
        .decode_syndromes(llrs, syndromes_of(code, words), found);
    EXPECT_TRUE(found == words) << name;
    std::vector<float> posteriors(frames * code.n());
    Decoder(code, {.early_stop = false, .output = Output::llr}, on_cpu)
        .decode_syndromes(llrs, syndromes_of(code, words), posteriors);
    for (std::size_t bit = 0; bit < code.n(); ++bit)
      ASSERT_EQ(posteriors[bit] < 0, bit_at(words, bit)) << name << bit;
  }
}

TEST(Syndromes, OneThatNoWordHasDoesNotConverge) {
  const Code code = bicycle_code();
  Decoder decoder(code, {.output = Output::codeword, .osd = 1}, on_cpu);
  const std::vector<float> priors(72, 3);
  for (std::size_t check = 0; check < 36; ++check) {
    std::vector<std::uint8_t> syndrome(5);
    syndrome[check / 8] = 0x80U >> (check % 8);
    std::vector<std::uint8_t> error(9);
    FrameStatus status;
    decoder.decode_syndromes(priors, syndrome, error, {&status, 1});
    EXPECT_FALSE(status.converged) << check;
  }
}

TEST(Syndromes, WrongSizesAreRefused) {
  Decoder decoder(bicycle_code(), {.output = Output::codeword}, on_cpu);
  std::vector<std::uint8_t> errors(3 * 9);
  EXPECT_THROW(
      decoder.decode_syndromes(std::vector(72, 1.0F), std::vector<std::uint8_t>(14), errors),
      InputError);
  EXPECT_THROW(
      decoder.decode_syndromes(std::vector(144, 1.0F), std::vector<std::uint8_t>(15), errors),
      InputError);
}

}  // namespace
}  // namespace ldpc::test
