// The standard codes by name, expanded from the tables in codes/.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "code/code_data.hpp"
#include "code/nr.hpp"
#include "code/table.hpp"
#include "ldpc/code.hpp"
#include "ldpc/error.hpp"

namespace ldpc {
namespace {

using NameList = std::vector<std::string>;

constexpr std::string_view c2_name = "ccsds:c2";
constexpr std::string_view c2_link_name = "ccsds:c2:8160";

/// The parts of a name between its colons.
std::vector<std::string_view> name_fields(std::string_view name) { return split_text(name, ":"); }

/// The number in a field such as "z384".
std::optional<std::uint32_t> number_after(std::string_view prefix, std::string_view field) {
  return field.starts_with(prefix) ? whole_number(field.substr(prefix.size())) : std::nullopt;
}

CodeDefinition standard_code(std::string_view name, Matrix matrix, std::size_t k) {
  CodeDefinition definition{std::string(name), std::make_shared<Matrix>(std::move(matrix))};
  definition.info_positions = position_range(0, k);
  return definition;
}

/// A table of entries such as 7, 0+15 and -1.
struct BaseMatrix {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::vector<Block> blocks;

  explicit BaseMatrix(const Table& table) {
    for (const std::string_view line : split_text(table.body, "\n")) {
      columns = 0;
      for (const std::string_view entry : split_text(line, " ")) {
        for (const std::string_view term : split_text(entry, "+")) {
          if (const auto shift = whole_number(term)) blocks.push_back({rows, columns, *shift});
        }
        ++columns;
      }
      ++rows;
    }
  }

  [[nodiscard]] CodeDefinition lifted(std::string_view name, std::size_t z) const {
    return standard_code(name, matrix_from_blocks(z, rows, columns, blocks), (columns - rows) * z);
  }
};

NameList table_names(std::string_view file) {
  NameList names;
  for (const Table& table : tables_in(file)) names.emplace_back(table.name);
  return names;
}

CodeDefinition build_quasi_cyclic(std::string_view file, std::string_view name) {
  const Table table = table_in(file, name);
  CodeDefinition definition = BaseMatrix(table).lifted(name, table.number("z"));
  definition.has_c2_generator = name == c2_name;
  return definition;
}

CodeDefinition build_row_list(std::string_view file, std::string_view name) {
  const Table table = table_in(file, name);
  return standard_code(name, matrix_of(Code::from_rows(table.number("n"), table.lines())),
                       table.number("k"));
}

CodeDefinition build_staircase(std::string_view file, std::string_view name) {
  constexpr std::uint32_t z = 360;
  Table table = table_in(file, name);
  if (const std::string_view same = table.text("same"); !same.empty()) {
    table = table_in(name_fields(same)[0], same);
  }
  const std::uint32_t n = table.number("n");
  const std::uint32_t k = table.number("k");
  const std::uint32_t staircase = table.number("staircase");
  const Staircase shape{z, (n - k) / z, n / z, (staircase != 0 ? staircase : n - k) / z};
  std::vector<Block> blocks;
  std::uint32_t column = 0;
  for (const auto& rows : table.lines()) {
    for (const std::uint32_t row : rows) {
      const auto [layer, check] = shape.place_of(row);
      blocks.push_back({layer, column, (z - check) % z});
    }
    ++column;
  }
  return standard_code(name, matrix_from_staircase(shape, std::move(blocks)), k);
}

NameList nr_names(std::string_view /*file*/) {
  NameList names;
  for (const int graph : {1, 2}) {
    for (const auto z : nr_lifting_sizes()) names.push_back(fmt::format("nr:bg{}:z{}", graph, z));
  }
  return names;
}

NrBaseGraph nr_graph_in(std::string_view name) {
  return name.starts_with("nr:bg1") ? nr_bg1 : nr_bg2;
}

CodeDefinition build_nr(std::string_view /*file*/, std::string_view name) {
  const NrBaseGraph graph = nr_graph_in(name);
  return definition_of(nr_code(graph, number_after("z", name_fields(name)[2]).value(), graph.rows));
}

NameList wimax_names(std::string_view file) {
  NameList names;
  const NameList rates = table_names(file);
  for (int n = 576; n <= 2304; n += 96) {
    for (const std::string& rate : rates) names.push_back(fmt::format("wimax:{}:{}", n, rate));
  }
  return names;
}

CodeDefinition build_wimax(std::string_view file, std::string_view name) {
  const auto fields = name_fields(name);
  const Table table = table_in(file, fields[2]);
  BaseMatrix base(table);
  const std::uint32_t z = whole_number(fields[1]).value() / base.columns;
  const bool is_modulo = table.number("modulo") != 0;
  for (Block& block : base.blocks) block.shift = is_modulo ? block.shift % z : block.shift * z / 96;
  return base.lifted(name, z);
}

NameList ar4ja_names(std::string_view /*file*/) {
  NameList names;
  for (const int k : {1024, 4096, 16384}) {
    for (const char* rate : {"1/2", "2/3", "4/5"}) {
      names.push_back(fmt::format("ar4ja:{}:{}", k, rate));
    }
  }
  return names;
}

CodeDefinition build_ar4ja(std::string_view file, std::string_view name) {
  constexpr std::uint32_t quarters = 4;
  const auto fields = name_fields(name);
  const BaseMatrix protograph(table_in(file, fmt::format("protograph {}", fields[2])));
  const std::uint32_t k = whole_number(fields[1]).value();
  const std::uint32_t size = k / (protograph.columns - protograph.rows);
  const std::uint32_t z = size / quarters;
  const auto theta = table_in(file, "theta").lines().at(0);
  const auto phi = table_in(file, fmt::format("phi {}", size)).lines();

  BaseMatrix base = protograph;
  base.rows *= quarters;
  base.columns *= quarters;
  base.blocks.clear();
  for (const auto [row, column, permutation] : protograph.blocks) {
    for (std::uint32_t j = 0; j < quarters; ++j) {
      const std::uint32_t quarter = permutation == 0 ? j : (theta[permutation - 1] + j) % quarters;
      const std::uint32_t shift = permutation == 0 ? 0 : phi[j][permutation - 1] % z;
      base.blocks.push_back({row * quarters + j, column * quarters + quarter, shift});
    }
  }
  CodeDefinition definition = base.lifted(name, z);
  const std::size_t n = definition.matrix->graph.positions();
  definition.punctured = position_range(n - size, n);
  return definition;
}

/// The codes of one file in codes/, whose names all start with the file's.
struct CodeFamily {
  Standard standard;
  std::string_view file;
  NameList (*names)(std::string_view file);
  CodeDefinition (*build)(std::string_view file, std::string_view name);
};

constexpr std::array<CodeFamily, 11> code_families = {{
    {Standard::nr, "nr", nr_names, build_nr},
    {Standard::wifi, "wifi", table_names, build_quasi_cyclic},
    {Standard::wimax, "wimax", wimax_names, build_wimax},
    {Standard::dvbs2, "dvbs2", table_names, build_staircase},
    {Standard::dvbs2x, "dvbs2x", table_names, build_staircase},
    {Standard::dvbt2, "dvbt2", table_names, build_staircase},
    {Standard::ar4ja, "ar4ja", ar4ja_names, build_ar4ja},
    {Standard::ccsds, "ccsds", table_names, build_quasi_cyclic},
    {Standard::ethernet, "10gbase-t", table_names, build_row_list},
    {Standard::ft8, "ft8", table_names, build_row_list},
    {Standard::atsc3, "atsc3", table_names, build_staircase},
}};

/// From a last field such as "2/3" or "2/3a".
NominalRate rate_in(std::string_view name) {
  const auto parts = split_text(name_fields(name).back(), "/");
  if (parts.size() != 2) return {};
  return {whole_number(parts[0]).value(),
          whole_number(parts[1].substr(0, parts[1].find_first_of("ab"))).value()};
}

Code c2_link_code() {
  constexpr std::size_t fill_bits = 18;
  CodeDefinition definition =
      definition_of(Code::named(c2_name).shortened(position_range(0, fill_bits)));
  definition.name = c2_link_name;
  definition.padding = 2;
  return CodeAccess::make(std::move(definition));
}

/// The forms that take parameters, and so are not listed.
std::optional<Code> derived_code(std::string_view name) {
  if (name == c2_link_name) return c2_link_code();
  const auto fields = name_fields(name);
  if (fields.size() < 3 || fields[0] != "nr") return std::nullopt;
  if (fields.size() == 3) {
    const auto k = number_after("k", fields[1]);
    const auto e = number_after("e", fields[2]);
    if (k && e) return nr_rate_matched_code(*k, *e);
  } else if (fields.size() == 4 && (fields[1] == "bg1" || fields[1] == "bg2")) {
    const auto z = number_after("z", fields[2]);
    const auto rows = number_after("r", fields[3]);
    if (z && rows) return nr_code(nr_graph_in(name), *z, *rows);
  }
  return std::nullopt;
}

/// DVB-S2X calls some rates by a fraction that is not reduced, such as 128/180.
std::optional<Code> s2x_code_by_value(std::string_view name) {
  const auto fields = split_text(name, ":/");
  if (fields.size() != 4 || fields[0] != "dvbs2x") return std::nullopt;
  const std::uint64_t numerator = whole_number(fields[2]).value_or(0);
  const std::uint64_t denominator = whole_number(fields[3]).value_or(0);
  NameList equal = table_names("dvbs2x");
  std::erase_if(equal, [&](const std::string& other) {
    const NominalRate rate = rate_in(other);
    return name_fields(other)[1] != fields[1] || denominator == 0 ||
           rate.numerator * denominator != rate.denominator * numerator;
  });
  if (equal.size() > 1)
    throw InputError(
        fmt::format("{} could be {} or {}, which are different codes", name, equal[0], equal[1]));
  return equal.empty() ? std::nullopt : std::optional(Code::named(equal[0]));
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(costs[i], std::min({replaced, costs[i] + 1, costs[i - 1] + 1}));
    }
  }
  return costs.back();
}

/// A name that starts with the text counts as near, so that "wifi" suggests a Wi-Fi code.
std::string nearest_code_name(std::string_view text) {
  NameList names = Code::names();
  names.insert(names.end(), {std::string(c2_link_name), "nr:bg1:z384:r5", "nr:k1000:e2000"});
  std::string nearest;
  std::pair<bool, std::size_t> least{true, SIZE_MAX};
  for (const std::string& name : names) {
    const std::pair distance{!name.starts_with(text), edit_distance(text, name)};
    if (distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

}  // namespace

std::vector<std::string> Code::names() {
  NameList all;
  for (const CodeFamily& family : code_families) {
    const NameList names = family.names(family.file);
    all.insert(all.end(), names.begin(), names.end());
  }
  return all;
}

Code Code::named(std::string_view name) {
  constexpr std::size_t longest_echo = 100;
  const std::string_view typed = name.substr(0, longest_echo);
  const std::string lower = lower_case(typed);
  for (const CodeFamily& family : code_families) {
    if (!lower.starts_with(family.file)) continue;
    const NameList names = family.names(family.file);
    if (std::find(names.begin(), names.end(), lower) != names.end()) {
      CodeDefinition definition = family.build(family.file, lower);
      definition.standard = family.standard;
      definition.nominal_rate = rate_in(lower);
      return CodeAccess::make(std::move(definition));
    }
  }
  if (auto code = s2x_code_by_value(lower)) return std::move(*code);
  if (auto code = derived_code(lower)) return std::move(*code);
  throw InputError(
      fmt::format("no code is named {:?}; the nearest is {}", typed, nearest_code_name(lower)));
}

}  // namespace ldpc
