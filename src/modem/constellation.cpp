#include "modem/constellation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "modem/dvb_modes.hpp"

namespace ldpc::modem {
namespace {

/// Among those of DVB-S2 where it has the modulation.
const DvbMode& nearest_mode(Modulation modulation, const Code& code) {
  if (const DvbMode* const own = find_dvb_mode(modulation, code)) return *own;
  const double rate = static_cast<double>(code.k()) / static_cast<double>(code.sent());
  return *std::ranges::min_element(dvb_modes(), {}, [&](const DvbMode& mode) {
    return std::tuple(
        mode.modulation != modulation, mode.is_s2x(),
        std::abs(rate - static_cast<double>(mode.rate.numerator) / mode.rate.denominator));
  });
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
  if (modulation == Modulation::bpsk) return {1, -1};
  return modulation >= Modulation::qam16 ? on_square(bits_per_symbol(modulation))
                                         : nearest_mode(modulation, code).points;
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
  const bool interleaves = modulation >= Modulation::psk8 && modulation < Modulation::qam16;
  const std::size_t bits = interleaves ? bits_per_symbol(modulation) : 1;
  const DvbMode* const mode = interleaves ? find_dvb_mode(modulation, code) : nullptr;
  if (mode == nullptr || code.sent() != code.n()) return column_interleaver(code.sent(), bits);
  const std::size_t rows = (code.n() + bits - 1) / bits;
  std::vector<std::uint32_t> order(rows * bits);
  for (std::size_t at = 0; at < order.size(); ++at) {
    order[at] =
        static_cast<std::uint32_t>(std::min(mode->columns[at % bits] * rows + at / bits, code.n()));
  }
  return order;
}

}  // namespace ldpc::modem
