#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "code/code_data.hpp"
#include "commands.hpp"
#include "common/code_options.hpp"
#include "common/output_file.hpp"
#include "common/progress_line.hpp"

namespace ldpc::app {
namespace {

using Json = nlohmann::ordered_json;

/// How many of the rows have each degree.
Json degree_counts(const SparseRows& rows) {
  std::map<std::size_t, std::size_t> counts;
  for (std::size_t row = 0; row < rows.height(); ++row) ++counts[rows[row].size()];
  Json object;
  for (const auto& [degree, count] : counts) object[std::to_string(degree)] = count;
  return object;
}

/// Null for a matrix whose rank is too costly to find.
Json message_size(const Code& code) {
  try {
    const ProgressLine progress("finding the rank");
    return code.k();
  } catch (const InputError& error) {
    warn(error.what());
    return nullptr;
  }
}

Json describe(const Code& code) {
  const SparseRows rows = matrix_of(code).rows();
  return {{"name", code.name()},
          {"n", code.n()},
          {"m", code.m()},
          {"k", message_size(code)},
          {"edges", code.edges()},
          {"punctured", code.punctured_positions().size()},
          {"shortened", code.shortened_positions().size()},
          {"sent", code.sent()},
          {"circulant_size", code.circulant_size()},
          {"column_degrees", degree_counts(rows.transposed())},
          {"row_degrees", degree_counts(rows)}};
}

std::string as_text(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_null()) return "unknown";
  if (value.is_number()) return value.dump();
  std::string text;
  for (const auto& item : value.items()) {
    if (!text.empty()) text += value.is_array() ? " " : ", ";
    text += item.value().dump() + (value.is_array() ? "" : " of " + item.key());
  }
  return text;
}

struct InfoSettings {
  CodeArgument code;
  bool json = false;
  bool positions = false;
};

void print_info(const InfoSettings& settings) {
  const Code code = settings.code.load();
  Json facts = describe(code);
  if (settings.positions) {
    const ProgressLine progress("finding the message bits");
    facts["info_positions"] = code.info_positions();
    facts["punctured_positions"] = code.punctured_positions();
  }
  OutputFile output("-");
  if (settings.json) {
    output.write(facts.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
    return;
  }
  for (const auto& fact : facts.items()) {
    output.write(fmt::format("{:<15} {}\n", fact.key(), as_text(fact.value())));
  }
}

}  // namespace

void add_info(Command program) {
  Command command = program.subcommand("info", "Describe a code");
  auto& settings = command.state<InfoSettings>();
  settings.code.add_to(command);
  command.flag("--json", settings.json, "Print one JSON object");
  command.flag("--positions", settings.positions, "Also list the message and punctured bits");
  command.on_run([&settings] { print_info(settings); });
}

}  // namespace ldpc::app
