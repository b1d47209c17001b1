#include "common/code_options.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace ldpc::app {

Option CodeArgument::add_to(Command& command, bool required) {
  Option argument =
      command.option("CODE", text, "A name from 'ldpc codes', or a matrix file").value_name("");
  if (required) argument.required();
  command.option("--z", options.circulant_size, "Circulant size of a bare base matrix");
  command.flag("--transposed", options.transposed, "The matrix file gives the checks first");
  return argument;
}

Code CodeArgument::load() const {
  std::error_code ignored;
  const bool exists = std::filesystem::exists(text, ignored);
  std::optional<Code> code;
  try {
    code = Code::named(text);
  } catch (const InputError&) {
    // No name has a dot, and only those with a colon have a slash.
    const bool is_path = text.find('.') != std::string::npos || text.find('/') < text.find(':');
    if (!exists && !is_path) throw;
    LoadOptions loud = options;
    loud.warn = warn;
    return Code::load(text, loud);
  }
  if (options.circulant_size != 0 || options.transposed) {
    throw InputError(fmt::format("--z and --transposed are for matrix files, not for {}", text));
  }
  if (exists && std::filesystem::is_regular_file(text, ignored)) {
    warn(fmt::format("using the standard code {0}; write ./{0} for the file", text));
  }
  return *code;
}

void DecoderFlags::add_to(Command& command) {
  const auto with_default = [](const char* help, const auto& value) {
    return fmt::format("{} (default: {})", help, value);
  };
  command
      .option("--backend", execution.backend,
              with_default("auto, cuda[:N], opencl[:N], cpu[:ISA] or reference", execution.backend))
      .value_name("NAME");
  command.option("--arithmetic", options.arithmetic,
                 with_default("Number format", name_of(options.arithmetic)));
  command.option("--rule", options.rule,
                 with_default("Check-node rule; sum-product implies f32", name_of(options.rule)));
  command.option("--best", options.best,
                 with_default("Magnitudes that n-best keeps, 2 to 32", options.best));
  command.option("--scale", options.scale, "Message scale (default: tuned, or 1 with --offset)");
  command.option("--offset", options.offset,
                 "Message offset in LLR units (default: tuned, or 0 with --scale)");
  command.option("--schedule", options.schedule,
                 with_default("Order of the updates", name_of(options.schedule)));
  command.option("--iterations", options.iterations,
                 with_default("Most iterations; 0 gives the hard decisions",
                              options.iterations == automatic_iterations
                                  ? "25, or 50 for long codes other than 5G's"
                                  : std::to_string(options.iterations)));
  command.flag("--no-early-stop", options.early_stop, "Always run every iteration", false);
  command.option("--retry", options.retry, "Decode the failed frames again with this rule");
  command.flag("--no-second-try", options.second_try,
               "Never decode a failed frame again because its scale is in doubt", false);
  const auto set_step = [this](const std::string& text) {
    options.llr_step.reset();
    if (text != "auto") parse_into(text, options.llr_step);
  };
  command
      .parsed_option("--llr-step", set_step,
                     "LLR units per integer step (default: auto, which scales each frame)")
      .value_name("X");
  command.option("--variant", execution.variant, "Check-node kernel; all give the same bits");
  command.option("--threads", execution.threads,
                 with_default("CPU threads; 0 means all cores", execution.threads));
}

}  // namespace ldpc::app
