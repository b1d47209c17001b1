#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "modem/constellation.hpp"
#include "modem/symbol_kernels.hpp"

namespace ldpc::modem {

/// Turns a frame of DVB-S2 symbols, of any amplitude, into LLRs in codeword order.
class Demapper {
 public:
  Demapper(Modulation modulation, const Code& code);

  /// Returns Es/N0 as a ratio: the one given, or else its estimate.
  double demap(std::span<const std::complex<float>> frame, std::optional<double> esn0,
               float* llrs) const;

 private:
  /// A scaled symbol is `gain * (point + noise)`, and the noise has the power `1 / esn0`.
  struct Channel {
    double gain = 1;
    double esn0 = 1;
  };

  [[nodiscard]] Channel estimate(const Symbols& symbols, std::optional<double> esn0) const;
  [[nodiscard]] Channel refined(const Symbols& symbols, Channel channel) const;
  [[nodiscard]] Likelihoods likelihoods_of(const Channel& channel) const;

  Modulation modulation_;
  std::vector<std::complex<float>> points_;
  /// The mean of the points' fourth powers.
  double kurtosis_ = 0;
  /// Where each bit of a label starts its column of the interleaver.
  std::array<std::size_t, 5> starts_ = {};
};

}  // namespace ldpc::modem
