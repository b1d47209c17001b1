#include "modem/constellation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>

namespace ldpc::modem {
namespace {

struct PolarPoint {
  /// 0 is the innermost.
  std::size_t ring;
  double degrees;
};

// EN 302 307-1, clause 5.4, in the order of the labels.
constexpr std::array<PolarPoint, 2> bpsk_points = {{{0, 0}, {0, 180}}};
constexpr std::array<PolarPoint, 4> qpsk_points = {{{0, 45}, {0, 315}, {0, 135}, {0, 225}}};
constexpr std::array<PolarPoint, 8> psk8_points = {
    {{0, 45}, {0, 0}, {0, 180}, {0, 225}, {0, 90}, {0, 315}, {0, 135}, {0, 270}}};
// clang-format off
constexpr std::array<PolarPoint, 16> apsk16_points = {{
    {1, 45}, {1, 315}, {1, 135}, {1, 225}, {1, 15}, {1, 345}, {1, 165}, {1, 195},
    {1, 75}, {1, 285}, {1, 105}, {1, 255}, {0, 45}, {0, 315}, {0, 135}, {0, 225}}};
constexpr std::array<PolarPoint, 32> apsk32_points = {{
    {1, 45},   {1, 75},   {1, 315},   {1, 285},   {1, 135},   {1, 105},   {1, 225},   {1, 255},
    {2, 22.5}, {2, 67.5}, {2, 315},   {2, 270},   {2, 135},   {2, 90},    {2, 202.5}, {2, 247.5},
    {1, 15},   {0, 45},   {1, 345},   {0, 315},   {1, 165},   {0, 135},   {1, 195},   {0, 225},
    {2, 0},    {2, 45},   {2, 337.5}, {2, 292.5}, {2, 157.5}, {2, 112.5}, {2, 180},   {2, 225}}};
// clang-format on

using Radii = std::array<double, 3>;

struct Mode {
  Modulation modulation;
  NominalRate rate;
  Radii radii = {1};
};

/// DVB-S2's modes beyond QPSK, which goes with every rate.
constexpr std::array<Mode, 17> modes = {{{Modulation::psk8, {3, 5}},
                                         {Modulation::psk8, {2, 3}},
                                         {Modulation::psk8, {3, 4}},
                                         {Modulation::psk8, {5, 6}},
                                         {Modulation::psk8, {8, 9}},
                                         {Modulation::psk8, {9, 10}},
                                         {Modulation::apsk16, {2, 3}, {1, 3.15}},
                                         {Modulation::apsk16, {3, 4}, {1, 2.85}},
                                         {Modulation::apsk16, {4, 5}, {1, 2.75}},
                                         {Modulation::apsk16, {5, 6}, {1, 2.70}},
                                         {Modulation::apsk16, {8, 9}, {1, 2.60}},
                                         {Modulation::apsk16, {9, 10}, {1, 2.57}},
                                         {Modulation::apsk32, {3, 4}, {1, 2.84, 5.27}},
                                         {Modulation::apsk32, {4, 5}, {1, 2.72, 4.87}},
                                         {Modulation::apsk32, {5, 6}, {1, 2.64, 4.64}},
                                         {Modulation::apsk32, {8, 9}, {1, 2.54, 4.33}},
                                         {Modulation::apsk32, {9, 10}, {1, 2.53, 4.30}}}};

bool has_rate_of(const Code& code, const Mode& mode) {
  return code.standard() == Standard::dvbs2 && code.nominal_rate() == mode.rate;
}

Radii radii_for(Modulation modulation, const Code& code) {
  const double rate = static_cast<double>(code.k()) / static_cast<double>(code.sent());
  const auto distance = [&](const Mode& mode) {
    return std::pair(
        mode.modulation != modulation,
        has_rate_of(code, mode)
            ? 0
            : std::abs(rate - static_cast<double>(mode.rate.numerator) / mode.rate.denominator));
  };
  return std::ranges::min(modes, {}, distance).radii;
}

/// From a table, since the last bit of `std::cos` depends on the library.
double cosine_of(double degrees) {
  // Every 7.5 degrees.
  constexpr std::array<double, 13> quadrant = {1.0,
                                               0.9914448613738104,
                                               0.9659258262890683,
                                               0.9238795325112867,
                                               0.8660254037844387,
                                               0.7933533402912352,
                                               0.7071067811865476,
                                               0.6087614290087207,
                                               0.5,
                                               0.3826834323650898,
                                               0.2588190451025207,
                                               0.1305261922200516,
                                               0.0};
  const auto turned = static_cast<std::size_t>(std::abs(degrees) / 7.5);
  const std::size_t steps = std::min(turned, 48 - turned);
  return steps <= 12 ? quadrant.at(steps) : -quadrant.at(24 - steps);
}

std::vector<std::complex<double>> on_rings(std::span<const PolarPoint> polar, const Radii& radii) {
  std::vector<std::complex<double>> points;
  for (const auto& [ring, degrees] : polar) {
    points.emplace_back(radii.at(ring) * cosine_of(degrees),
                        radii.at(ring) * cosine_of(degrees - 90));
  }
  return points;
}

/// TS 38.211, clause 5.1.
std::vector<std::complex<double>> on_square(std::size_t bits) {
  const auto level = [&](std::size_t label) {
    double value = 0;
    for (std::size_t i = 0; i < bits / 2; ++i) {
      value = static_cast<double>(1U << i) - value;
      if (((label >> (2 * i)) & 1) != 0) value = -value;
    }
    return value;
  };
  std::vector<std::complex<double>> points;
  for (std::size_t label = 0; label < (std::size_t{1} << bits); ++label) {
    points.emplace_back(level(label >> 1), level(label));
  }
  return points;
}

std::vector<std::complex<double>> unscaled_points(Modulation modulation, const Code& code) {
  switch (modulation) {
    case Modulation::bpsk:
      return on_rings(bpsk_points, {1});
    case Modulation::qpsk:
      return on_rings(qpsk_points, {1});
    case Modulation::psk8:
      return on_rings(psk8_points, {1});
    case Modulation::apsk16:
      return on_rings(apsk16_points, radii_for(modulation, code));
    case Modulation::apsk32:
      return on_rings(apsk32_points, radii_for(modulation, code));
    default:
      return on_square(bits_per_symbol(modulation));
  }
}

}  // namespace

std::vector<std::complex<float>> constellation(Modulation modulation, const Code& code) {
  const auto points = unscaled_points(modulation, code);
  double energy = 0;
  for (const auto& point : points) {
    energy += point.real() * point.real() + point.imag() * point.imag();
  }
  const double amplitude = std::sqrt(energy / static_cast<double>(points.size()));
  std::vector<std::complex<float>> scaled;
  scaled.reserve(points.size());
  for (const auto& point : points) scaled.emplace_back(point / amplitude);
  return scaled;
}

std::vector<std::uint32_t> column_interleaver(std::size_t bits, std::size_t columns) {
  std::vector<std::uint32_t> order(bits);
  std::iota(order.begin(), order.end(), 0U);
  const std::size_t rows = bits / columns;
  for (std::size_t at = 0; at < rows * columns; ++at) {
    order[at] = static_cast<std::uint32_t>(at % columns * rows + at / columns);
  }
  return order;
}

std::vector<std::uint32_t> interleaver(Modulation modulation, const Code& code) {
  const bool interleaves = modulation >= Modulation::psk8 && modulation <= Modulation::apsk32;
  std::vector<std::uint32_t> order =
      column_interleaver(code.sent(), interleaves ? bits_per_symbol(modulation) : 1);
  if (modulation == Modulation::psk8 && has_rate_of(code, {modulation, {3, 5}})) {
    for (std::size_t at = 0; at + 2 < order.size(); at += 3) std::swap(order[at], order[at + 2]);
  }
  return order;
}

bool is_dvbs2_mode(Modulation modulation, const Code& code) {
  if (modulation == Modulation::qpsk) return code.standard() == Standard::dvbs2;
  return std::ranges::any_of(modes, [&](const Mode& mode) {
    return mode.modulation == modulation && has_rate_of(code, mode);
  });
}

}  // namespace ldpc::modem
