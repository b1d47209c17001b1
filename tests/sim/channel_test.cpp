#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "ldpc/encoder.hpp"
#include "sim/transmitter.hpp"
#include "support/frames.hpp"
#include "support/names.hpp"

namespace ldpc::sim {
namespace {

using modem::Modulation;

struct Uncoded {
  double bits = 0;
  double error_rate = 0;
  /// The error rate that the LLRs' magnitudes claim.
  double claimed_rate = 0;
};

const Code& channel_code() {
  static const Code code = Code::named("dvbs2:16200:3/4");
  return code;
}

Uncoded measure_uncoded(const LinkSettings& link, double value) {
  constexpr std::size_t frames = 16;
  const Code& code = channel_code();
  const Transmitter transmitter(code, link);
  const ChannelPoint point = transmitter.channel_point(value);
  const Encoder encoder(code);
  std::vector<float> llrs(code.sent());
  std::vector<std::uint8_t> sent(packed_size(code.sent()));
  Uncoded result{static_cast<double>(frames * code.sent())};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    transmitter.transmit(point, frame, 1, llrs.data());
    encoder.encode(transmitter.message(point, frame), sent);
    for (std::size_t bit = 0; bit < llrs.size(); ++bit) {
      const float agreement = test::bit_at(sent, bit) ? -llrs[bit] : llrs[bit];
      result.error_rate += (agreement < 0 ? 1 : agreement == 0 ? 0.5 : 0) / result.bits;
      result.claimed_rate += 1 / (1 + std::exp(std::abs(llrs[bit]))) / result.bits;
    }
  }
  return result;
}

void expect_uncoded_rate(const LinkSettings& link, double value, double theory) {
  const Uncoded found = measure_uncoded(link, value);
  EXPECT_NEAR(found.error_rate, theory, 4 * std::sqrt(theory / found.bits))
      << name_of(link.modulation);
  // Max-log LLRs are a little modest.
  EXPECT_NEAR(found.claimed_rate, theory, 0.12 * theory) << name_of(link.modulation);
}

double from_db(double db) { return std::pow(10, db / 10); }

/// Cho and Yoon's exact bit error rate of Gray square QAM, with `tail(x)` for erfc(sqrt(x)).
template <typename Tail>
double square_qam_rate(int bits, double esn0, Tail tail) {
  const int side = 1 << (bits / 2);
  double sum = 0;
  for (int k = 1; k <= bits / 2; ++k) {
    for (int i = 0; i < side - (side >> k); ++i) {
      const int place = i << (k - 1);
      const int weight = (1 << (k - 1)) - (2 * place + side) / (2 * side);
      sum += (place / side % 2 == 0 ? weight : -weight) *
             tail((2 * i + 1) * (2 * i + 1) * 1.5 * esn0 / (side * side - 1));
    }
  }
  return 2 * sum / (side * bits);
}

double awgn_tail(double x) { return std::erfc(std::sqrt(x)); }
double rayleigh_tail(double x) { return 1 - std::sqrt(x / (1 + x)); }

/// Integrates the noise over the region nearest to each point.
double integrated_rate(Modulation modulation, double esn0) {
  std::vector<std::array<double, 2>> points;
  for (const auto& point : modem::constellation(modulation, channel_code())) {
    points.push_back({point.real(), point.imag()});
  }
  constexpr int cells = 250;
  constexpr double cell = 4.0 / cells;
  std::vector<double> squares(points.size());
  double wrong_bits = 0;
  for (int at = 0; at < cells * cells; ++at) {
    const auto [row, column] = std::div(at, cells);
    // Shifted, so that no cell's centre lies on a border.
    const double x = (column + 0.37) * cell - 2;
    const double y = (row + 0.61 + 0.013 * column) * cell - 2;
    for (std::size_t label = 0; label < points.size(); ++label) {
      const auto [a, b] = points[label];
      squares[label] = (x - a) * (x - a) + (y - b) * (y - b);
    }
    const auto nearest =
        static_cast<std::size_t>(std::ranges::min_element(squares) - squares.begin());
    for (std::size_t label = 0; label < points.size(); ++label) {
      wrong_bits += std::popcount(label ^ nearest) * std::exp(-esn0 * squares[label]);
    }
  }
  return wrong_bits * cell * cell * esn0 / M_PI /
         static_cast<double>(points.size() * modem::bits_per_symbol(modulation));
}

constexpr std::array<std::pair<Modulation, double>, 5> square_points = {
    {{Modulation::qpsk, 5},
     {Modulation::qam16, 11},
     {Modulation::qam64, 17},
     {Modulation::qam256, 23},
     {Modulation::qam1024, 29}}};

TEST(Channel, BpskMatchesTheory) {
  expect_uncoded_rate({.axis = Axis::esn0_db}, 2, awgn_tail(from_db(2)) / 2);
  expect_uncoded_rate({.channel = Channel::rayleigh, .axis = Axis::esn0_db}, 8,
                      rayleigh_tail(from_db(8)) / 2);
}

TEST(Channel, SquareQamMatchesTheory) {
  for (const auto& [modulation, db] : square_points) {
    const auto bits = static_cast<int>(modem::bits_per_symbol(modulation));
    expect_uncoded_rate({Channel::awgn, modulation, Axis::esn0_db}, db,
                        square_qam_rate(bits, from_db(db), awgn_tail));
    expect_uncoded_rate({Channel::rayleigh, modulation, Axis::esn0_db}, db + 5,
                        square_qam_rate(bits, from_db(db + 5), rayleigh_tail));
  }
}

TEST(Channel, PskAndApskMatchTheory) {
  for (const auto& [modulation, db] :
       {std::pair{Modulation::psk8, 9.0}, {Modulation::apsk16, 11.0}, {Modulation::apsk32, 14.0}}) {
    expect_uncoded_rate({Channel::awgn, modulation, Axis::esn0_db}, db,
                        integrated_rate(modulation, from_db(db)));
  }
}

TEST(Channel, EbN0CountsMessageBitsOverSentSymbols) {
  const double rate = 11880.0 / 16200;
  expect_uncoded_rate({}, 3, awgn_tail(rate * from_db(3)) / 2);
  expect_uncoded_rate({.modulation = Modulation::qam64}, 10,
                      square_qam_rate(6, 6 * rate * from_db(10), awgn_tail));
}

TEST(Channel, FlipsAndErasuresHaveTheirProbability) {
  expect_uncoded_rate({.channel = Channel::bsc, .axis = Axis::p}, 0.07, 0.07);
  expect_uncoded_rate({.channel = Channel::bec, .axis = Axis::p}, 0.3, 0.15);
  EXPECT_EQ(measure_uncoded({.channel = Channel::bsc, .axis = Axis::p}, 0).error_rate, 0);
  EXPECT_NEAR(measure_uncoded({.channel = Channel::bec, .axis = Axis::p}, 1).error_rate, 0.5, 1e-9);
}

/// The mean magnitude in each of a frame's equal parts.
std::vector<double> mean_magnitudes(const LinkSettings& link, double esn0_db, std::uint64_t frame,
                                    std::size_t parts) {
  const Transmitter transmitter(channel_code(), link);
  std::vector<float> llrs(channel_code().sent());
  transmitter.transmit(transmitter.channel_point(esn0_db), frame, 1, llrs.data());
  std::vector<double> means(parts);
  for (std::size_t i = 0; i < llrs.size(); ++i) {
    means[i * parts / llrs.size()] +=
        std::abs(llrs[i]) * static_cast<double>(parts) / static_cast<double>(llrs.size());
  }
  return means;
}

TEST(Channel, The5gInterleaverGivesTheFirstBitsTheStrongestPlaces) {
  LinkSettings link{Channel::awgn, Modulation::qam64, Axis::esn0_db};
  const std::vector<double> plain = mean_magnitudes(link, 20, 0, 3);
  EXPECT_NEAR(plain[0] / plain[2], 1, 0.1);
  link.interleaver = Interleaver::nr;
  const std::vector<double> interleaved = mean_magnitudes(link, 20, 0, 3);
  EXPECT_GT(interleaved[0], 2 * interleaved[1]);
  EXPECT_GT(interleaved[1], 1.3 * interleaved[2]);
  expect_uncoded_rate(link, 17, square_qam_rate(6, from_db(17), awgn_tail));
}

TEST(Channel, ABlockFadesAsOneAndByItself) {
  const LinkSettings link{.channel = Channel::rayleigh, .axis = Axis::esn0_db, .fading_blocks = 20};
  std::vector<double> powers;
  for (std::uint64_t frame = 0; frame < 25; ++frame) {
    // At 50 dB a magnitude is 4e5 times the fade's power.
    const std::vector<double> halves = mean_magnitudes(link, 50, frame, 40);
    for (std::size_t block = 0; block < 20; ++block) {
      EXPECT_NEAR(halves[2 * block] / halves[2 * block + 1], 1, 0.05);
      powers.push_back(halves[2 * block] / 4e5);
    }
  }
  std::ranges::sort(powers);
  EXPECT_NEAR(powers[250], std::log(2), 0.15);
  EXPECT_NEAR(powers[50], -std::log(0.9), 0.05);
}

TEST(Channel, BytesAreTheScaledLlrsRoundedAndClipped) {
  const Code code = Code::named("ft8");
  std::vector<float> llrs(code.sent());
  const Transmitter plain(code, {});
  plain.transmit(plain.channel_point(2), 7, 1, llrs.data());
  std::vector<float> scaled(code.sent());
  const Transmitter in_bytes(code, {.llr_format = LlrFormat::i8, .llr_scale = 20});
  in_bytes.transmit(in_bytes.channel_point(2), 7, 1, scaled.data());
  const auto* const bytes = static_cast<const std::int8_t*>(in_bytes.delivered(scaled).data());
  for (std::size_t i = 0; i < llrs.size(); ++i) {
    EXPECT_EQ(bytes[i], std::clamp(std::rint(20 * llrs[i]), -127.0F, 127.0F)) << i;
  }
}

TEST(Channel, MessagesAreRandom) {
  const Transmitter transmitter(Code::named("wifi:648:1/2"), {});
  std::set<std::vector<std::uint8_t>> messages;
  double ones = 0;
  for (std::uint64_t frame = 0; frame < 200; ++frame) {
    const auto message = transmitter.message(transmitter.channel_point(1), frame);
    for (const std::uint8_t byte : message) ones += std::popcount(byte);
    messages.insert(message);
  }
  EXPECT_GT(messages.size(), 195U);
  EXPECT_NEAR(ones / (200 * 324), 0.5, 0.01);
}

}  // namespace
}  // namespace ldpc::sim
