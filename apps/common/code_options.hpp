#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "api/option_table.hpp"
#include "common/command_line.hpp"
#include "ldpc/code.hpp"
#include "ldpc/options.hpp"

namespace ldpc::app {

/// The CODE argument, with the flags that say how to read and change it.
struct CodeArgument {
  std::string text;
  LoadOptions options;
  /// Which of a file's several matrices.
  std::string matrix;
  std::string tuning;
  std::vector<std::uint32_t> punctured, shortened;

  /// Returns the argument, which is required unless `required` is false.
  Option add_to(Command& command, bool required = true);
  /// A standard code's name, or else a file. Warnings go to standard error.
  [[nodiscard]] Code load() const;
  /// What may be read, and so must not be written.
  [[nodiscard]] std::vector<std::string> files() const { return {text, tuning}; }
};

/// The decoder flags that the programs share, from --backend to --threads.
struct DecoderFlags {
  using Setter = std::function<void(const NamedOption&, const std::string& text)>;

  DecoderOptions options;
  Execution execution = {.threads = 0};

  /// The values at this call are the defaults. `set` gets each flag that is given.
  void add_to(
      Command& command, const Setter& set = [](const NamedOption& option, const std::string& text) {
        option.set(text);
      });
};

/// A flag for each option that has help.
void add_flags(Command& command, const std::vector<NamedOption>& table,
               const DecoderFlags::Setter& set);

}  // namespace ldpc::app
