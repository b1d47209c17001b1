#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ldpc/code.hpp"

namespace ldpc::modem {

enum class Modulation {
  bpsk,
  qpsk,
  psk8,
  apsk16,
  apsk32,
  apsk8,
  apsk64,
  apsk128,
  apsk256,
  qam16,
  qam64,
  qam256,
  qam1024
};

/// As in support/names.hpp, whose `name_of` finds it.
constexpr std::array<std::string_view, 13> names_of(Modulation /*any*/) {
  return {"bpsk",    "qpsk",    "8psk",  "16apsk", "32apsk", "8apsk",  "64apsk",
          "128apsk", "256apsk", "16qam", "64qam",  "256qam", "1024qam"};
}

constexpr std::size_t bits_per_symbol(Modulation modulation) {
  constexpr std::array<std::size_t, 13> bits = {1, 2, 3, 4, 5, 3, 6, 7, 8, 4, 6, 8, 10};
  return bits.at(static_cast<std::size_t>(modulation));
}

/// The point of each label, with unit mean energy. A symbol's first bit is the most significant of
/// its label.
///
/// PSK and APSK are those of the code's DVB-S2 or S2X mode, or else of the mode with the nearest
/// rate. QAM is 5G's: the even bits, from the first, are the Gray code of the real part and the odd
/// bits that of the imaginary part.
std::vector<std::complex<float>> constellation(Modulation modulation, const Code& code);

/// For each bit of the symbols' labels, one symbol after another, its index in the frame of
/// `code.sent()` bits. 8PSK and APSK use DVB-S2's interleaver; the rest keep the frame's order.
/// Bits that fill no whole symbol stay at the end; but 128APSK's modes fill it with zeros, which
/// have the index `code.sent()`.
std::vector<std::uint32_t> interleaver(Modulation modulation, const Code& code);

/// The same for a block interleaver that gives each bit of a label its own run of the frame, as
/// 5G's does. One column keeps the frame's order.
std::vector<std::uint32_t> column_interleaver(std::size_t bits, std::size_t columns);

}  // namespace ldpc::modem
