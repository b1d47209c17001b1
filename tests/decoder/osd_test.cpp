#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "ldpc/ldpc.hpp"
#include "support/frames.hpp"
#include "support/syndromes.hpp"

namespace ldpc::test {
namespace {

struct Words {
  Words(const Code& code, const std::vector<float>& llrs, DecoderOptions options,
        const Execution& execution = {.backend = "cpu"})
      : status(llrs.size() / code.sent()), bits(status.size() * packed_size(code.n())) {
    options.output = Output::codeword;
    Decoder(code, options, execution).decode(llrs, bits, status);
  }

  [[nodiscard]] long from_osd() const {
    return std::ranges::count_if(status, [](const FrameStatus& each) { return each.from_osd; });
  }

  std::vector<FrameStatus> status;
  std::vector<std::uint8_t> bits;
};

TEST(Osd, AtFullOrderItIsMaximumLikelihood) {
  const Code code = Code::from_rows(7, {{0, 1, 2, 3}, {0, 1, 4}, {0, 2, 5}, {1, 2, 6}, {3, 4, 2}});
  ASSERT_EQ(code.k(), 3U);
  std::vector<std::uint8_t> all(8);
  Encoder(code).encode(std::vector<std::uint8_t>{0, 0x20, 0x40, 0x60, 0x80, 0xa0, 0xc0, 0xe0}, all);
  const std::vector<float> llrs = noisy_frames(code, 300, -3).llrs;
  const Words words(code, llrs, {.iterations = 0, .osd = 3});
  EXPECT_GT(words.from_osd(), 200);
  for (std::size_t frame = 0; frame < 300; ++frame) {
    const auto correlation = [&](std::uint8_t word) {
      double sum = 0;
      for (std::size_t bit = 0; bit < 7; ++bit)
        sum += bit_at({&word, 1}, bit) ? -llrs[7 * frame + bit] : llrs[7 * frame + bit];
      return sum;
    };
    EXPECT_EQ(words.bits[frame], std::ranges::max(all, {}, correlation)) << frame;
  }
}

TEST(Osd, EachOrderMendsMoreFramesAndLeavesTheOthersAlone) {
  const Code code = Code::named("ccsds:tc128");
  const NoisyFrames sent = noisy_frames(code, 400, 1.5);
  const Words plain(code, sent.llrs, {});
  std::size_t fewest = SIZE_MAX;
  for (const std::optional<int> order : {std::optional<int>(), {0}, {1}, {2}}) {
    const Words words(code, sent.llrs, {.osd = order});
    std::size_t wrong = 0;
    for (std::size_t frame = 0; frame < 400; ++frame) {
      wrong += std::equal(&words.bits[16 * frame], &words.bits[16 * frame + 8],
                          &sent.messages[8 * frame])
                   ? 0
                   : 1;
      EXPECT_EQ(words.status[frame].from_osd, order && !plain.status[frame].converged);
    }
    EXPECT_LT(wrong, fewest);
    fewest = wrong;
    EXPECT_EQ(syndromes_of(code, words.bits) == std::vector<std::uint8_t>(400 * 8),
              order.has_value());
  }
}

TEST(OsdThreads, ScaleSignThreadsAndOutputKindChangeNoWord) {
  const Code code = Code::named("nr:k40:e100");
  std::vector<float> llrs = noisy_frames(code, 60, 0).llrs;
  const Words expected(code, llrs, {.osd = 1}, {.backend = "reference"});
  EXPECT_GT(expected.from_osd(), 20);
  for (float& llr : llrs) llr *= -0x1p40F;
  EXPECT_EQ(
      Words(code, llrs, {.positive_is_one = true, .osd = 1}, {.backend = "cpu", .threads = 2}).bits,
      expected.bits);
  std::vector<float> posteriors(60 * code.n());
  Decoder(code, {.positive_is_one = true, .output = Output::llr, .osd = 1}, {.backend = "cpu"})
      .decode(llrs, posteriors);
  for (std::size_t i = 0; i < posteriors.size(); ++i) {
    ASSERT_EQ(posteriors[i] > 0,
              bit_at(expected.bits, i / code.n() * 8 * packed_size(code.n()) + i % code.n()));
  }
}

TEST(Osd, Ft8sCrcKeepsNoiseOutAndSilenceIsNoWord) {
  const Code code = Code::named("ft8");
  std::mt19937 random;
  std::vector<float> llrs(500 * code.sent());
  std::generate(llrs.begin() + 174, llrs.end(),
                [&] { return std::normal_distribution<float>()(random); });
  const Words words(code, llrs, {.osd = 1});
  EXPECT_FALSE(words.status.front().converged);
  EXPECT_LE(words.from_osd(), 2);
}

TEST(Osd, WhatItCannotDoIsRefused) {
  EXPECT_THROW(Decoder(Code::named("nr:bg2:z64"), {.osd = 1}), InputError);
  EXPECT_THROW(Decoder(Code::named("ft8"), {.osd = 4}), InputError);
  EXPECT_THROW(Decoder(Code::named("ft8"), {.output = Output::extrinsic, .osd = 1}), InputError);
}

}  // namespace
}  // namespace ldpc::test
