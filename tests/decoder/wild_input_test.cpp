// What users really feed a decoder. The other back ends are tested to give the CPU's bits.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "ldpc/ldpc.hpp"
#include "support/frames.hpp"
#include "support/hard_cases.hpp"

namespace ldpc {
namespace {

struct Result {
  std::vector<std::uint8_t> bits;
  std::vector<FrameStatus> status;

  friend bool operator==(const Result&, const Result&) = default;
};

Result decode(const Code& code, const DecoderOptions& options, const std::vector<float>& llrs) {
  Decoder decoder(code, options, {.backend = "cpu"});
  const std::size_t frames = llrs.size() / code.sent();
  Result result{std::vector<std::uint8_t>(frames * packed_size(decoder.output_size())),
                std::vector<FrameStatus>(frames)};
  decoder.decode(llrs, result.bits, result.status);
  return result;
}

/// Whether each frame's message came back.
std::vector<bool> right_frames(const Code& code, const Result& result,
                               const test::NoisyFrames& sent) {
  std::vector<bool> right;
  const auto bytes = static_cast<long>(packed_size(code.k()));
  for (long at = 0; at < std::ssize(result.bits); at += bytes) {
    right.push_back(std::equal(&result.bits[at], &result.bits[at] + bytes, &sent.messages[at]));
  }
  return right;
}

class WildInput : public testing::TestWithParam<Arithmetic> {
 protected:
  Code code = Code::named("wifi:648:1/2");
  DecoderOptions options = {.arithmetic = GetParam()};
};

TEST_P(WildInput, HugeAndInfiniteLlrsGiveTheirCodewordAndNoNan) {
  options.iterations = 100;
  options.early_stop = false;
  for (const Rule rule : {Rule::min_sum, Rule::n_best, Rule::sum_product}) {
    for (const float magnitude : {1e30F, INFINITY}) {
      std::vector<float> llrs = test::noisy_frames(code, 1, 30).llrs;
      for (float& llr : llrs) llr = std::copysign(magnitude, llr);
      options.rule = rule;
      options.output = Output::llr;
      std::vector<float> posteriors(code.n());
      Decoder(code, options, {.backend = "cpu"}).decode(llrs, posteriors);
      for (std::size_t i = 0; i < code.n(); ++i)
        ASSERT_TRUE(llrs[i] > 0 ? posteriors[i] > 0 : posteriors[i] < 0) << i;
    }
  }
}

TEST_P(WildInput, ANanIsAnErasureOfItsOwnFrame) {
  std::vector<float> llrs = test::noisy_frames(code, 3, 2).llrs;
  llrs[code.sent() + 5] = 0;
  Result expected = decode(code, options, llrs);
  expected.status[1].had_nan = true;
  llrs[code.sent() + 5] = NAN;
  EXPECT_EQ(decode(code, options, llrs), expected);
}

TEST_P(WildInput, AFrameOfZerosDoesNotConverge) {
  EXPECT_FALSE(decode(code, options, std::vector<float>(code.sent())).status[0].converged);
}

TEST_P(WildInput, ConvergedMeansThatTheReturnedWordHolds) {
  options.output = Output::codeword;
  options.iterations = 5;
  const Result result = decode(code, options, test::uneven_frames(code, 70));
  const auto rows = code.rows();
  std::size_t agreed = 0;
  for (std::size_t frame = 0; frame < result.status.size(); ++frame) {
    const bool holds = std::all_of(rows.begin(), rows.end(), [&](const auto& row) {
      return std::count_if(
                 row.begin(), row.end(),
                 [&](auto bit) { return test::bit_at(result.bits, frame * code.n() + bit); }) %
                 2 ==
             0;
    });
    EXPECT_TRUE(holds || !result.status[frame].converged) << frame;
    agreed += holds == result.status[frame].converged ? 1 : 0;
  }
  // A word that holds can still have an undecided bit.
  EXPECT_GE(agreed, 67U);
}

TEST_P(WildInput, MoreIterationsOrSignalNeverLoseFrames) {
  const auto recovered = [&](double ebn0_db, int iterations) {
    const test::NoisyFrames sent = test::noisy_frames(code, 100, ebn0_db);
    options.iterations = iterations;
    const std::vector<bool> right = right_frames(code, decode(code, options, sent.llrs), sent);
    return std::count(right.begin(), right.end(), true);
  };
  std::vector<long> by_iterations;
  for (const int iterations : {0, 3, 6, 25, 200}) by_iterations.push_back(recovered(2, iterations));
  std::vector<long> by_signal;
  for (const double ebn0_db : {0, 1, 2, 4, 10, 40}) by_signal.push_back(recovered(ebn0_db, 25));
  EXPECT_TRUE(std::ranges::is_sorted(by_iterations));
  EXPECT_TRUE(std::ranges::is_sorted(by_signal));
  EXPECT_EQ(by_signal.back(), 100);
}

TEST_P(WildInput, RightFramesConvergeThoughTheirLeavesAreStronglyWrong) {
  code = Code::named("nr:bg1:z384");
  const test::NoisyFrames sent = test::noisy_frames(code, 30, 1.5);
  const Result result = decode(code, options, sent.llrs);
  EXPECT_EQ(result.bits, sent.messages);
  for (const FrameStatus& status : result.status) EXPECT_TRUE(status.converged);
}

INSTANTIATE_TEST_SUITE_P(, WildInput,
                         testing::Values(Arithmetic::i16, Arithmetic::i8, Arithmetic::f32));

TEST(Decoders, EightThreadsGiveTheSerialResult) {
  const std::array codes = {Code::named("ft8"), Code::named("nr:bg2:z20")};
  const auto work = [&](std::size_t index) {
    return decode(codes[index % 2], {}, test::uneven_frames(codes[index % 2], 3 + index));
  };
  std::array<Result, 8> results;
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < results.size(); ++i)
      threads.emplace_back([&, i] { results[i] = work(i); });
  }
  for (std::size_t i = 0; i < results.size(); ++i) EXPECT_EQ(results[i], work(i));
}

TEST(Decoders, ARetryRecoversFramesAndKeepsTheRest) {
  const Code code = Code::named("nr:bg2:z64");
  const test::NoisyFrames sent = test::noisy_frames(code, 100, 0.4);
  const std::vector<bool> before =
      right_frames(code, decode(code, {.iterations = 10}, sent.llrs), sent);
  const std::vector<bool> after = right_frames(
      code, decode(code, {.iterations = 10, .retry = Rule::sum_product}, sent.llrs), sent);
  EXPECT_GT(std::count(after.begin(), after.end(), true),
            std::count(before.begin(), before.end(), true) + 5);
}

}  // namespace
}  // namespace ldpc
