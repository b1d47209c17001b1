#include "link/dvbs2/channel_tracker.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace ldpc::dvbs2 {
namespace {

/// More would cost the host more time than a fast device takes for the frame.
constexpr std::size_t most_pilot_runs = 3;
constexpr double most_weight = 1500;

struct Measurement {
  Symbol gain = 0;
  double noise = 0;
  double count = 0;
};

/// `gains` are received symbols over those that were sent. Zeros and outliers do not count.
Measurement mean_of(std::span<Symbol> gains) {
  erase_impulses(gains);
  for (;;) {
    Measurement mean{
        .gain = std::reduce(gains.begin(), gains.end()),
        .count = static_cast<double>(std::ssize(gains) - std::ranges::count(gains, Symbol()))};
    if (mean.count < 2) return {};
    mean.gain /= mean.count;
    const auto error_of = [&](Symbol gain) {
      return gain != Symbol() ? power_of(gain - mean.gain) : 0;
    };
    const auto [sum, peak] = sum_and_peak(gains, error_of);
    mean.noise = sum / (mean.count - 1);
    if (peak <= 9 * mean.noise) return mean;
    std::ranges::replace_if(
        gains, [&](Symbol gain) { return error_of(gain) > 9 * mean.noise; }, Symbol());
  }
}

Measurement measure(const Window& window, const FoundFrame& frame,
                    std::span<const std::int8_t> scrambling, std::size_t pilot_runs) {
  const Signalling& signalling = frame.signalling();
  std::array<Symbol, header_symbols + most_pilot_runs * PILOT_RUN> gains;
  window.read(frame.position, frame.is_mirrored, std::span(gains).first(header_symbols));
  for (std::size_t i = 0; i < header_symbols; ++i)
    gains[i] = times_conjugate(gains[i], signalling.header[i]);

  constexpr std::size_t period = DATA_RUN + PILOT_RUN;
  const std::size_t runs =
      signalling.has_pilots ? (signalling.symbols - header_symbols) / period : 0;
  const std::size_t taken = std::min(runs, pilot_runs);
  for (std::size_t run = 0; run < taken; ++run) {
    std::size_t place = (run + 1) * runs / taken * period - PILOT_RUN;
    const auto own = std::span(gains).subspan(header_symbols + run * PILOT_RUN, PILOT_RUN);
    window.read(frame.position + header_symbols + place, frame.is_mirrored, own);
    for (Symbol& gain : own) {
      const double re = scrambling[2 * place];
      const double im = scrambling[2 * place++ + 1];
      gain = times_conjugate(gain, Symbol(re - im, re + im) * (1 / std::numbers::sqrt2));
    }
  }
  return mean_of(std::span(gains).first(header_symbols + taken * PILOT_RUN));
}

template <typename Value>
void average(Value& mean, double& weight, bool agrees, Value value, double count) {
  weight = (agrees ? std::min(weight, most_weight) : 0) + count;
  mean = agrees ? mean + (value - mean) * (count / weight) : value;
}

}  // namespace

modem::Channel ChannelTracker::update(const Window& window, const FoundFrame& frame,
                                      std::span<const std::int8_t> scrambling) {
  const auto noise_agrees = [&](const Measurement& with) {
    return with.noise < 2 * noise_ && noise_ < 2 * with.noise;
  };
  // Chance takes a measurement so far once in 160,000 frames.
  const auto gain_agrees = [&](const Measurement& with) {
    return gain_weight_ > 0 &&
           power_of(with.gain - gain_) < 12 * noise_ * (1 / with.count + 1 / gain_weight_);
  };
  // Only a strong carrier is fast enough for the pilots' time to matter, and there a header is
  // enough to see that the channel is as it was.
  const bool is_settled = gain_weight_ >= most_weight && power_of(gain_) > 4 * noise_;
  Measurement now = measure(window, frame, scrambling, is_settled ? 0 : most_pilot_runs);
  if (is_settled && frame.signalling().has_pilots) {
    // It stands for the pilots too, or the average would lag twice as far behind a drifting phase.
    now.count *= 1 + static_cast<double>(most_pilot_runs * PILOT_RUN) / header_symbols;
    if (!(now.count > 0 && noise_agrees(now) && gain_agrees(now)))
      now = measure(window, frame, scrambling, most_pilot_runs);
  }
  if (now.count > 0) {
    average(noise_, noise_weight_, noise_agrees(now), now.noise, now.count);
    average(gain_, gain_weight_, gain_agrees(now), now.gain, now.count);
  }
  return {gain_, modem::bounded_esn0(power_of(gain_), noise_), frame.is_mirrored};
}

}  // namespace ldpc::dvbs2
