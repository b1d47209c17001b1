#include "modem/dvb_modes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "code/table.hpp"
#include "support/parse.hpp"

namespace ldpc::modem {
namespace {

double real_in(std::string_view text) {
  double value = 0;
  parse_into(text, value);
  return value;
}

std::vector<std::complex<double>> points_of(const Table& table,
                                            std::span<const std::string_view> outer_radii) {
  std::vector<std::complex<double>> points;
  const double turn = table.number("turn");
  for (const std::string_view point : split_text(table.body, " \n")) {
    const auto parts = split_text(point, ":,");
    if (turn == 0) {
      points.emplace_back(real_in(parts.at(0)), real_in(parts.at(1)));
      continue;
    }
    const std::uint32_t ring = whole_number(parts.at(0)).value();
    const std::complex<double> unit =
        std::polar(1.0, 2 * std::numbers::pi * real_in(parts.at(1)) / turn);
    // A point on an axis is exactly there.
    const auto snapped = [](double part) { return std::abs(part) < 1e-9 ? 0 : part; };
    points.push_back((ring == 0 ? 1 : real_in(outer_radii[ring - 1])) *
                     std::complex(snapped(unit.real()), snapped(unit.imag())));
  }
  return points;
}

std::vector<DvbMode> read_modes() {
  const std::vector<Table> tables = tables_in("dvbs2_modes");
  std::vector<DvbMode> modes;
  for (const std::string_view line : split_text(tables.front().body, "\n")) {
    const auto cells = split_text(line, " ");
    const auto name = split_text(cells.at(1), ":/");
    const auto number = [](std::string_view text) { return whole_number(text).value(); };
    DvbMode mode{
        number(cells[0]), cells[1], number(name.at(1)), {number(name.at(2)), number(name.at(3))}};
    parse_into(cells.at(2), mode.modulation);
    if (cells.at(3) != "-") {
      for (const char digit : cells[3]) mode.columns.push_back(digit - '0');
    }
    mode.points = points_of(*std::ranges::find(tables, cells.at(4), &Table::name),
                            std::span(cells).subspan(5));
    modes.push_back(std::move(mode));
  }
  return modes;
}

}  // namespace

std::span<const DvbMode> dvb_modes() {
  static const std::vector<DvbMode> modes = read_modes();
  return modes;
}

const DvbMode* find_dvb_mode(Modulation modulation, const Code& code) {
  if (code.standard() != Standard::dvbs2 && code.standard() != Standard::dvbs2x) return nullptr;
  const auto modes = dvb_modes();
  const auto found = std::ranges::find_if(modes, [&](const DvbMode& mode) {
    return mode.modulation == modulation && mode.code_bits == code.n() &&
           mode.rate == code.nominal_rate();
  });
  return found != modes.end() ? &*found : nullptr;
}

}  // namespace ldpc::modem
