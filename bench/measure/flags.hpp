#pragma once

#include <string>
#include <vector>

#include "common/code_options.hpp"
#include "measure/trial.hpp"

namespace ldpc::bench {

/// The flags of the commands that time a decoder of the user's choice.
struct WorkloadFlags {
  app::DecoderFlags decoder;
  Workload rest;
  bool json = false;

  /// The values at this call are the defaults.
  void add_to(app::Command& command);
  [[nodiscard]] Workload workload() const;
};

void add_seconds(app::Command& command, Clock& clock);

/// Whether the name holds one of the filters, or there are none.
bool matches(const std::string& name, const std::vector<std::string>& filters);

}  // namespace ldpc::bench
