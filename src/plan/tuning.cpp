#include "plan/tuning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "code/table.hpp"
#include "plan/names.hpp"
#include "support/embedded.hpp"

namespace ldpc {
namespace {

constexpr float table_scale_unit = 256;

struct TuningRow {
  std::string_view family;
  double row_degree = 0;
  double column_degree = 0;
  TuningColumns tunings = {};
};

std::string_view family_of(std::string_view name) { return name.substr(0, name.find(':')); }

Tuning parse_tuning(std::string_view cell) {
  const auto fields = split_text(cell, "/");
  const auto number = [&](std::size_t index, int absent) {
    return index < fields.size() ? static_cast<int>(whole_number(fields[index]).value()) : absent;
  };
  Tuning tuning;
  return {static_cast<float>(number(0, 0)) / table_scale_unit, number(1, tuning.offset),
          number(2, tuning.median_steps), number(3, tuning.correction)};
}

std::vector<TuningRow> parse_tuning_table() {
  std::vector<TuningRow> rows;
  for (const std::string_view line : split_text(embedded_file("codes/tuning.txt"), "\n")) {
    if (line.starts_with('#')) continue;
    const auto cells = split_text(line, " ");
    const auto count = [&](std::size_t index) -> double {
      return whole_number(cells.at(index)).value();
    };
    TuningRow row{family_of(cells.at(0)), count(3) / count(2), count(3) / count(1)};
    for (std::size_t column = 0; column < row.tunings.size(); ++column) {
      row.tunings.at(column) = parse_tuning(cells.at(4 + column));
    }
    rows.push_back(row);
  }
  return rows;
}

/// By degrees, so that a standard matrix read from a file decodes as it does by name. Only the
/// forms of a standard that have no row, such as nr:k1000:e2000, gain from keeping to its family.
const TuningRow& nearest_tuning_row(const Code& code) {
  static const std::vector<TuningRow> rows = parse_tuning_table();
  const auto edges = static_cast<double>(code.edges());
  const auto ratio = [](double a, double b) { return std::max(a, b) / std::min(a, b); };
  return *std::ranges::min_element(rows, {}, [&](const TuningRow& row) {
    const double distance = ratio(row.row_degree, edges / static_cast<double>(code.m())) *
                            ratio(row.column_degree, edges / static_cast<double>(code.n()));
    const bool related = code.name().starts_with("nr:") == (row.family == "nr");
    return std::pair(distance != 1 && !related, distance);
  });
}

}  // namespace

Tuning default_tuning(const Code& code, Rule rule, Arithmetic arithmetic, int best) {
  if (rule == Rule::sum_product) return {};
  const auto column = std::ranges::find(tuned_decoders, std::pair(rule, arithmetic));
  Tuning tuning = nearest_tuning_row(code).tunings.at(column - tuned_decoders.begin());
  // The table is for the 3 smallest magnitudes. Each further one leaves less to make up for.
  if (rule == Rule::n_best && best > 3) {
    const float share = 2 / static_cast<float>(best - 1);
    tuning.scale = 1 - share * (1 - tuning.scale);
    tuning.offset = static_cast<int>(std::lround(share * static_cast<float>(tuning.offset)));
  }
  return tuning;
}

std::string tuning_table_heading() {
  std::string text =
      "# Default settings, as `ldpc tune --table` prints them. A code takes the row nearest to it\n"
      "# in mean row and column degree. A cell is scale/offset/median/correction: the scale in\n"
      "# 256ths, the offset and a frame's median LLR in steps, and the width of the n-best\n"
      "# correction in eighths of a step.\n"
      "# code                    n     m  edges";
  for (const auto& [rule, arithmetic] : tuned_decoders) {
    text += fmt::format("{:>13}", fmt::format("{}:{}", name_of(rule), name_of(arithmetic)));
  }
  return text + '\n';
}

std::string tuning_table_row(const Code& code, const TuningColumns& tunings) {
  std::string text =
      fmt::format("{:<21} {:>5} {:>5} {:>6}", code.name(), code.n(), code.m(), code.edges());
  for (std::size_t column = 0; column < tunings.size(); ++column) {
    const auto [rule, arithmetic] = tuned_decoders.at(column);
    const Tuning& tuning = tunings.at(column);
    std::string cell = std::to_string(std::lround(tuning.scale * table_scale_unit));
    if (arithmetic != Arithmetic::f32) {
      cell += fmt::format("/{}/{}", tuning.offset, tuning.median_steps);
      if (rule == Rule::n_best) cell += fmt::format("/{}", tuning.correction);
    }
    text += fmt::format(" {:>12}", cell);
  }
  return text + '\n';
}

}  // namespace ldpc
