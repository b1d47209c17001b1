#include "common/code_options.hpp"

#include <algorithm>

#include "code/io/matrix_formats.hpp"
#include "code/limits.hpp"
#include "code/table.hpp"
#include "common/array_matrix.hpp"

namespace ldpc::app {
namespace {

/// Such as 3,7,900-959.
std::vector<std::uint32_t> parse_positions(std::string_view text) {
  std::vector<std::uint32_t> positions;
  for (const std::string_view item : split_text(text, ", ")) {
    const std::size_t dash = item.find('-');
    const auto first = whole_number(item.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : whole_number(item.substr(dash + 1));
    if (!first || !last || *first > *last)
      refuse_value(item, "a position, or a rising range such as 900-959");
    if (*last >= max_code_bits || positions.size() + (*last - *first) >= max_code_bits) {
      throw InputError("no code has that many bits");
    }
    std::ranges::copy(position_range(*first, *last + 1), std::back_inserter(positions));
  }
  if (positions.empty()) refuse_value(text, "positions such as 3,7,900-959");
  return positions;
}

}  // namespace

Option CodeArgument::add_to(Command& command, bool required) {
  Option argument =
      command.option("CODE", text, "A name from 'ldpc codes', or a matrix file").value_name("");
  if (required) argument.required();
  command.option("--z", options.circulant_size, "Circulant size of a bare base matrix");
  command.flag("--transposed", options.transposed, "The matrix file gives the checks first");
  command.option("--tuning", tuning, "Order and weights from 'ldpc tune -o'").value_name("FILE");
  command.option("--matrix", matrix, "Which matrix, of a .mat or .npz file that holds several")
      .value_name("NAME");
  const auto add_positions = [&](const char* name, std::vector<std::uint32_t>& positions,
                                 const char* help) {
    command
        .parsed_option(
            name, [&positions](const std::string& list) { positions = parse_positions(list); },
            help)
        .value_name("LIST");
  };
  add_positions("--puncture", punctured, "Codeword bits that are not sent, from 0: 3,7,900-959");
  add_positions("--shorten", shortened, "Message bits that are 0 and not sent, likewise");
  return argument;
}

Code CodeArgument::load() const {
  LoadOptions loud = options;
  loud.warn = warn;
  Code code = open_code(text, loud,
                        [&](std::string_view bytes) { return matrix_in_arrays(bytes, matrix); });
  if (!shortened.empty()) code = code.shortened(shortened);
  if (!punctured.empty()) code = code.punctured(punctured);
  return tuning.empty() ? code : code.tuned(tuning);
}

void DecoderFlags::add_to(Command& command, const Setter& set) {
  add_flags(command, named_options(options, execution), set);
}

void add_flags(Command& command, const std::vector<NamedOption>& table,
               const DecoderFlags::Setter& set) {
  for (const NamedOption& option : table) {
    if (option.help.empty()) continue;
    std::string name(option.name);
    std::ranges::replace(name, '_', '-');
    if (option.value_name.empty()) {
      command.flag(
          "--no-" + name, [=] { set(option, "false"); }, option.help);
    } else {
      command
          .parsed_option(
              "--" + name, [=](const std::string& text) { set(option, text); }, option.help)
          .value_name(option.value_name);
    }
  }
}

}  // namespace ldpc::app
