#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "modem/constellation.hpp"

namespace ldpc::modem {

/// A line of codes/dvbs2_modes.txt.
struct DvbMode {
  /// Without pilots.
  std::uint32_t pls = 0;
  std::string_view code;
  std::size_t code_bits = 0;
  NominalRate rate;
  Modulation modulation = Modulation::qpsk;
  /// For each bit of a label, its column of the interleaver. Empty if there is none.
  std::vector<std::uint32_t> columns = {};
  /// At any scale.
  std::vector<std::complex<double>> points = {};

  [[nodiscard]] bool is_s2x() const { return pls >= 128; }
};

std::span<const DvbMode> dvb_modes();
/// Null if neither standard sends the code with this modulation.
const DvbMode* find_dvb_mode(Modulation modulation, const Code& code);

}  // namespace ldpc::modem
