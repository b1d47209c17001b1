#include <Random123/philox.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "sim/transmitter.hpp"

namespace ldpc::sim {
namespace {

TEST(Random, PhiloxIsRandom123s) {
  std::mt19937 engine(1);
  const auto word = [&] { return static_cast<std::uint32_t>(engine()); };
  for (int trial = 0; trial < 1000; ++trial) {
    const kernel::Words counter = {word(), word(), word(), word()};
    const philox4x32_key_t key = {{word(), word()}};
    const auto wanted = philox4x32_R(10, {{counter.a, counter.b, counter.c, counter.d}}, key);
    const kernel::Words got = kernel::philox(counter, key[0], key[1]);
    ASSERT_EQ((std::array{got.a, got.b, got.c, got.d}),
              (std::array{wanted[0], wanted[1], wanted[2], wanted[3]}));
  }
}

TEST(Random, GaussianRadiusIsRightOutToItsStatedReach) {
  // The radius is a function of a uniform value, so this covers tails that no sample could.
  for (double steps = 1; steps < 0x1p42; steps *= 1.01) {
    const auto bits = static_cast<std::uint64_t>(steps) - 1;
    const double exact = std::sqrt(-2 * std::log((static_cast<double>(bits) + 0.5) * 0x1p-43));
    const auto fine = static_cast<std::uint32_t>(bits & 0xfff);
    ASSERT_NEAR(kernel::gaussian_radius(static_cast<std::uint32_t>(bits >> 12), fine), exact,
                3e-6 * exact);
  }
  EXPECT_NEAR(kernel::gaussian_radius(0, 0), 7.81, 0.005);
  EXPECT_NEAR(kernel::gaussian_radius(0x7fffffff, 0xfff), 0, 1e-3);
}

TEST(Random, GaussianPairsLieOnTheirCircle) {
  const double radius = kernel::gaussian_radius(1000, 0);
  for (std::uint32_t step = 0; step < 1 << 20; step += 97) {
    const kernel::Pair pair = kernel::gaussian_pair(1000, step << 12, 1);
    const double angle = M_PI * ((step + 0.5) * 0x1p-20 - 0.5);
    ASSERT_NEAR(pair.x, radius * std::cos(angle), 1e-5 * radius);
    ASSERT_NEAR(pair.y, radius * std::sin(angle), 1e-5 * radius);
  }
}

TEST(Random, SampledTailsMatchTheNormalDistribution) {
  const Code code = Code::named("wifi:1944:1/2");
  const Transmitter transmitter(code, {.axis = Axis::esn0_db});
  // The signal is a hundred-thousandth of the noise.
  const ChannelPoint point = transmitter.channel_point(-100);
  const double deviation = std::sqrt(8e-10);
  constexpr std::size_t frames = 10000;
  std::array<std::array<double, 8>, 2> beyond = {};
  std::vector<float> llrs(code.sent());
  for (std::size_t frame = 0; frame < frames; ++frame) {
    transmitter.transmit(point, frame, 1, llrs.data());
    for (const float *llr = llrs.data(), *end = llr + llrs.size(); llr != end; ++llr) {
      const double size = (*llr < 0 ? -*llr : *llr) / deviation;
      for (int sigmas = 1; sigmas < size; ++sigmas) ++beyond[*llr < 0 ? 1 : 0][sigmas];
    }
  }
  for (const auto& side : beyond) {
    for (int sigmas = 1; sigmas <= 5; ++sigmas) {
      const double wanted =
          static_cast<double>(frames * code.sent()) * std::erfc(sigmas / M_SQRT2) / 2;
      EXPECT_NEAR(side[sigmas], wanted, 4 * std::sqrt(wanted)) << sigmas << " sigmas";
    }
  }
}

}  // namespace
}  // namespace ldpc::sim
