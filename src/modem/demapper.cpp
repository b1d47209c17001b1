#include "modem/demapper.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ldpc::modem {
namespace {

/// -10 dB and 40 dB.
constexpr double lowest_esn0 = 0.1;
constexpr double highest_esn0 = 1e4;
/// A wider cloud than this pulls the points in from a rough first guess of the gain.
constexpr double highest_first_esn0 = 100;
constexpr int refinements = 4;

double power_of(std::complex<double> point) {
  return point.real() * point.real() + point.imag() * point.imag();
}

double bounded_esn0(double signal, double noise) {
  return noise * highest_esn0 <= signal ? highest_esn0 : std::max(signal / noise, lowest_esn0);
}

/// The median size of a few symbols, which an impulse or a gap does not move.
float typical_size(std::span<const std::complex<float>> frame) {
  std::array<float, 63> sizes = {};
  std::size_t count = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto symbol = frame[i * frame.size() / sizes.size()];
    const float size = std::abs(symbol.real()) + std::abs(symbol.imag());
    if (std::isnormal(size)) sizes[count++] = size;
  }
  if (count == 0) return 1;
  std::nth_element(sizes.data(), sizes.data() + count / 2, sizes.data() + count);
  return sizes[count / 2];
}

}  // namespace

Demapper::Demapper(Modulation modulation, const Code& code)
    : modulation_(modulation), points_(constellation(modulation, code)) {
  for (const auto& point : points_) {
    kurtosis_ += power_of(point) * power_of(point) / static_cast<double>(points_.size());
  }
  std::copy_n(interleaver(modulation, code).begin(), bits_per_symbol(modulation), starts_.begin());
}

double Demapper::demap(std::span<const std::complex<float>> frame, std::optional<double> esn0,
                       float* llrs) const {
  const Symbols symbols = {frame, 1 / typical_size(frame)};
  const Channel channel = estimate(symbols, esn0);
  if (modulation_ == Modulation::qpsk) {
    scale_parts(symbols, static_cast<float>(2 * std::numbers::sqrt2 * channel.esn0 / channel.gain),
                llrs);
  } else {
    demap_columns(symbols, likelihoods_of(channel), starts_.data(), llrs);
  }
  return channel.esn0;
}

Demapper::Channel Demapper::estimate(const Symbols& symbols, std::optional<double> esn0) const {
  const Moments sums = moments_of(symbols);
  const double power = sums.power / std::max(sums.count, 1.0);
  if (power < 1e-6) return {1, esn0.value_or(lowest_esn0)};

  // With signal S and noise N, the power is S + N and its square averages kS^2 + 4SN + 2N^2.
  const double signal = std::sqrt(
      std::max(2 * power * power - sums.power_squared / sums.count, 0.0) / (2 - kurtosis_));
  Channel channel = {.esn0 = esn0.value_or(bounded_esn0(signal, power - signal))};
  const auto gain_by_power = [&] { return std::sqrt(power / (1 + 1 / channel.esn0)); };
  channel.gain = gain_by_power();
  if (modulation_ == Modulation::qpsk || modulation_ == Modulation::psk8) return channel;

  // The moments of APSK vary with the data, so the symbols are fitted to the points.
  channel = refined(symbols, channel);
  const bool unscrambled = power_of({sums.re, sums.im}) > 0.01 * sums.power * sums.count;
  if (!unscrambled && std::abs(gain_by_power() / channel.gain - 1) < 0.03) {
    // The power rests on the whole frame, and the fit on a sample.
    channel.gain = gain_by_power();
  } else if (unscrambled && symbols.scale > 0.1F && symbols.scale < 10) {
    // Such a frame may use one ring alone, and its power then says nothing of the gain.
    const Channel unit = refined(symbols, {symbols.scale, highest_esn0});
    const auto noise_of = [](const Channel& of) { return of.gain * of.gain / of.esn0; };
    if (noise_of(unit) < 1.5 * noise_of(channel) + 1e-3 * power) channel = unit;
  }
  channel.esn0 = esn0.value_or(channel.esn0);
  return channel;
}

// Expectation and maximisation.
Demapper::Channel Demapper::refined(const Symbols& symbols, Channel channel) const {
  channel.esn0 = std::min(channel.esn0, highest_first_esn0);
  for (int round = 0; round < refinements; ++round) {
    const Fit fit = fit_of(symbols, likelihoods_of(channel));
    const double sharpness = std::numbers::log2e * channel.esn0;
    const double correlation = fit.linear_term * channel.gain / (2 * sharpness);
    const double energy = -fit.constant_term / sharpness;
    if (correlation < 1e-3 * fit.count || fit.count == 0) break;
    channel.gain = correlation / energy;
    channel.esn0 = bounded_esn0(channel.gain * channel.gain,
                                (fit.power - channel.gain * correlation) / fit.count);
  }
  return channel;
}

Likelihoods Demapper::likelihoods_of(const Channel& channel) const {
  const double sharpness = std::numbers::log2e * channel.esn0;
  Likelihoods likelihoods = {.bits = bits_per_symbol(modulation_)};
  for (std::size_t label = 0; label < points_.size(); ++label) {
    const std::complex<double> point = points_[label];
    likelihoods.x[label] = static_cast<float>(2 * sharpness * point.real() / channel.gain);
    likelihoods.y[label] = static_cast<float>(2 * sharpness * point.imag() / channel.gain);
    likelihoods.constant[label] = static_cast<float>(-sharpness * power_of(point));
  }
  return likelihoods;
}

}  // namespace ldpc::modem
