#include "common/code_options.hpp"

#include <algorithm>

#include "api/option_table.hpp"

namespace ldpc::app {

Option CodeArgument::add_to(Command& command, bool required) {
  Option argument =
      command.option("CODE", text, "A name from 'ldpc codes', or a matrix file").value_name("");
  if (required) argument.required();
  command.option("--z", options.circulant_size, "Circulant size of a bare base matrix");
  command.flag("--transposed", options.transposed, "The matrix file gives the checks first");
  command.option("--tuning", tuning, "Order and weights from 'ldpc tune -o'").value_name("FILE");
  return argument;
}

Code CodeArgument::load() const {
  LoadOptions loud = options;
  loud.warn = warn;
  const Code code = Code::open(text, loud);
  return tuning.empty() ? code : code.tuned(tuning);
}

void DecoderFlags::add_to(Command& command) {
  for (const NamedOption& option : named_options(options, execution)) {
    if (option.help.empty()) continue;
    std::string name(option.name);
    std::ranges::replace(name, '_', '-');
    if (option.value_name.empty()) {
      command.flag(
          "--no-" + name, [set = option.set] { set("false"); }, option.help);
    } else {
      command
          .parsed_option(
              "--" + name, [set = option.set](const std::string& text) { set(text); }, option.help)
          .value_name(option.value_name);
    }
  }
}

}  // namespace ldpc::app
