#pragma once

#include <string>

#include "common/command_line.hpp"
#include "ldpc/code.hpp"
#include "ldpc/options.hpp"

namespace ldpc::app {

/// The CODE argument, with --z, --transposed and --tuning.
struct CodeArgument {
  std::string text;
  LoadOptions options;
  std::string tuning = {};

  /// Returns the argument, which is required unless `required` is false.
  Option add_to(Command& command, bool required = true);
  /// A standard code's name, or else a file. Warnings go to standard error.
  [[nodiscard]] Code load() const;
};

/// The decoder flags that the programs share, from --backend to --threads.
struct DecoderFlags {
  DecoderOptions options;
  Execution execution = {.threads = 0};

  /// The values at this call are the defaults.
  void add_to(Command& command);
};

}  // namespace ldpc::app
