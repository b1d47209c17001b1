// On random codes and random profiles of reliability, better input never loses more frames.
// LDPC_RANDOM_CASES=COUNT runs more.
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <random>

#include "judged_decoders.hpp"
#include "ldpc/ldpc.hpp"
#include "support/frames.hpp"

namespace ldpc::test {
namespace {

constexpr std::size_t frames_per_point = 64;

/// Of a rate from 1/4 to 7/8: message columns of degree 3 or 4, and a ring of parity columns.
Code random_ldpc_code(std::mt19937& random) {
  const std::uint32_t z = 19 + random() % 30;
  const std::uint32_t rows = 4 + random() % 12;
  const std::uint32_t message_columns = 5 + random() % 24;
  std::vector<Block> blocks;
  std::vector<std::uint32_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  const auto shift = [&] { return static_cast<std::uint32_t>(random() % z); };
  for (std::uint32_t column = 0; column < message_columns; ++column) {
    std::ranges::shuffle(order, random);
    for (std::uint32_t i = random() % 2; i < 4; ++i) blocks.push_back({order[i], column, shift()});
  }
  for (std::uint32_t row = 0; row < rows; ++row) {
    blocks.push_back({row, message_columns + row, 0});
    blocks.push_back({(row + 1) % rows, message_columns + row, row == 0 ? 1U : 0U});
  }
  blocks.push_back({rows / 2, message_columns, 0});
  return Code::from_blocks(z, rows, message_columns + rows, blocks);
}

/// Each bit is in one of a few classes: at random, in long runs, or in a short period.
std::vector<std::size_t> random_classes(std::size_t bits, std::size_t classes,
                                        std::mt19937& random) {
  const std::size_t run = std::array{std::size_t{1}, bits / 9, 1 + random() % 40}.at(random() % 3);
  const bool is_periodic = random() % 2 == 0;
  std::vector<std::size_t> of_bit(bits);
  for (std::size_t i = 0; i < bits; ++i) {
    of_bit[i] = i % run != 0 ? of_bit[i - 1] : (is_periodic ? i / run : random()) % classes;
  }
  return of_bit;
}

/// One code, and one set of codewords and noise that every point shares.
class Experiment {
 public:
  Experiment(std::size_t seed, const DecoderOptions& options)
      : random_(seed),
        code_(seed % 4 == 3 ? Code::named("nr:bg2:z24:r" + std::to_string(4 + random_() % 39))
                            : random_ldpc_code(random_)),
        decoder_(code_, options, {.backend = "cpu"}),
        clean_(noisy_frames(code_, frames_per_point, 40)),
        noise_(clean_.llrs.size()),
        class_db_(2 + random_() % 3),
        classes_(random_classes(code_.sent(), class_db_.size(), random_)),
        scale_(std::exp2(std::uniform_real_distribution<float>(-20, 20)(random_))) {
    for (float& value : noise_) value = std::normal_distribution<float>()(random_);
    for (double& db : class_db_) db = -std::uniform_real_distribution<double>(0, 35)(random_);
  }

  /// `better(bit, db)` may raise a bit's SNR.
  template <typename Better>
  int lost_with(double esn0_db, const Better& better) {
    std::vector<float> llrs(noise_.size());
    for (std::size_t bit = 0; bit < code_.sent(); ++bit) {
      const double db = better(bit, esn0_db + class_db_[classes_[bit]]);
      const auto mean = static_cast<float>(4 * std::pow(10, db / 10));
      for (std::size_t i = bit; i < llrs.size(); i += code_.sent()) {
        llrs[i] = std::copysign(scale_, clean_.llrs[i]) * (mean + std::sqrt(2 * mean) * noise_[i]);
      }
    }
    std::vector<std::uint8_t> decoded(clean_.messages.size());
    decoder_.decode(llrs, decoded);
    return frames_differing(decoded, clean_.messages, code_.k());
  }

  int lost_at(double esn0_db) {
    return lost_with(esn0_db, [](std::size_t /*bit*/, double db) { return db; });
  }

  [[nodiscard]] std::size_t class_of(std::size_t bit) const { return classes_[bit]; }

 private:
  std::mt19937 random_;
  Code code_;
  Decoder decoder_;
  NoisyFrames clean_;
  std::vector<float> noise_;
  std::vector<double> class_db_;
  std::vector<std::size_t> classes_;
  float scale_;
};

/// No count may be above an earlier one by more than sampling explains.
testing::AssertionResult never_rises(const std::vector<int>& lost) {
  int least = lost.front();
  for (const int count : lost) {
    if (count > least + 3 + 2 * std::sqrt(least)) {
      return testing::AssertionFailure() << testing::PrintToString(lost);
    }
    least = std::min(least, count);
  }
  return testing::AssertionSuccess();
}

using Monotony = ForEachDecoder;

TEST_P(Monotony, BetterInputNeverLosesMoreFrames) {
  const char* const wanted = std::getenv("LDPC_RANDOM_CASES");
  for (std::size_t seed = 0; seed < (wanted != nullptr ? std::stoul(wanted) : 24); ++seed) {
    SCOPED_TRACE("case " + std::to_string(seed));
    Experiment experiment(seed, GetParam().options);
    double waterfall_db = -10;
    for (double step = 32; step > 0.2; step /= 2) {
      if (experiment.lost_at(waterfall_db + step) > 8) waterfall_db += step;
    }
    std::vector<int> by_snr;
    std::vector<int> by_class;
    std::vector<int> by_known;
    for (const double gain_db : {0, 1, 2, 4, 7, 10, 15, 25, 40, 80}) {
      by_snr.push_back(experiment.lost_at(waterfall_db + gain_db));
      by_class.push_back(experiment.lost_with(waterfall_db, [&](std::size_t bit, double db) {
        return experiment.class_of(bit) == 0 ? db + gain_db : db;
      }));
      by_known.push_back(experiment.lost_with(waterfall_db, [&](std::size_t bit, double db) {
        return static_cast<double>(bit * bit * 2654435761U % 83) < gain_db ? 60 : db;
      }));
    }
    EXPECT_TRUE(never_rises(by_snr));
    EXPECT_EQ(by_snr.back(), 0);
    EXPECT_TRUE(never_rises(by_class));
    EXPECT_TRUE(never_rises(by_known));
  }
}

INSTANTIATE_FOR_EACH_DECODER(Monotony);

}  // namespace
}  // namespace ldpc::test
