#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "modem/dvb_modes.hpp"

// The physical layer's frames: EN 302 307-1 and -2, clause 5.5.
namespace ldpc::dvbs2 {

using Symbol = std::complex<double>;

inline constexpr std::size_t header_symbols = 90;
inline constexpr std::size_t start_symbols = 26;
/// The start of every header, its first bit highest.
inline constexpr std::uint32_t start_of_frame = 0x18d2e82;
inline constexpr std::size_t longest_frame = 33282;

using Header = std::array<Symbol, header_symbols>;

/// What a header's code announces.
struct Signalling {
  enum class Kind { reserved, data, dummy, very_low_snr };

  Kind kind = Kind::reserved;
  const modem::DvbMode* mode = nullptr;
  bool has_pilots = false;
  /// With the header and the pilots.
  std::size_t symbols = 0;
  Header header = {};
};

/// `pls` is below 256.
const Signalling& signalling_of(std::uint32_t pls);

struct HeaderMatch {
  std::uint32_t pls = 0;
  /// The share of the received power that the header explains: about 1 / 90 for any other symbols.
  double fit = 0;
};

/// The likeliest code that is not reserved, at any phase. Impulses are ignored. An `expected` code
/// only saves time.
HeaderMatch match_header(Header received, std::optional<std::uint32_t> expected);

/// I and Q of the factor that scrambles each symbol after a header. Throws InputError for a number
/// that no code has.
std::vector<std::int8_t> gold_scrambling(std::uint32_t gold);

/// Without the checks for infinities that make the library's slow.
inline Symbol times_conjugate(Symbol a, Symbol b) {
  return {a.real() * b.real() + a.imag() * b.imag(), a.imag() * b.real() - a.real() * b.imag()};
}
inline double power_of(Symbol symbol) {
  return symbol.real() * symbol.real() + symbol.imag() * symbol.imag();
}

/// Of a measure that is never negative. The reduction does not wait for each addition in turn.
template <typename Measure>
std::pair<double, double> sum_and_peak(std::span<const Symbol> symbols, const Measure& measure) {
  using Both = std::pair<double, double>;
  return std::transform_reduce(
      symbols.begin(), symbols.end(), Both(),
      [](Both a, Both b) { return Both(a.first + b.first, std::max(a.second, b.second)); },
      [&](Symbol symbol) { return Both(measure(symbol), measure(symbol)); });
}

/// Sets to zero those of far more than the mean power, and returns the power of the rest.
double erase_impulses(std::span<Symbol> symbols);

}  // namespace ldpc::dvbs2
