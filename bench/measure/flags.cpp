#include "measure/flags.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ldpc::bench {

void WorkloadFlags::add_to(app::Command& command) {
  decoder.add_to(command);
  command.option("--batch", decoder.execution.batch,
                 "Frames a call (default: enough for full speed)");
  command.option("--ebn0", rest.ebn0_db, "Eb/N0 in dB (default: where nearly every frame decodes)");
  command.option("--llr-format", rest.format, "Input format (default: i8; f32 in f32 arithmetic)");
  command.option("--memory", rest.memory, "Where the frames lie (default: on the device, if any)");
  if (rest.status) command.flag("--no-status", rest.status, "Ask for no frame status", false);
  add_seconds(command, rest.clock);
  command.flag("--thread-time", rest.clock.thread_time, "Time one CPU thread by its own clock");
  command.flag("--json", json, "Print JSON");
}

Workload WorkloadFlags::workload() const {
  Workload workload = rest;
  workload.options = decoder.options;
  workload.execution = decoder.execution;
  return workload;
}

void add_seconds(app::Command& command, Clock& clock) {
  const auto set = [&clock](const std::string& text) {
    clock.seconds = parse_real(text);
    if (!(clock.seconds > 0 && clock.seconds <= 3600)) {
      refuse_value(text, "a time above 0 and up to 3600");
    }
  };
  command
      .parsed_option("--seconds", set,
                     fmt::format("Time for each measurement (default: {})", clock.seconds))
      .value_name("X");
}

bool matches(const std::string& name, const std::vector<std::string>& filters) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return std::search(name.begin(), name.end(), filter.begin(), filter.end(),
                              same_letter) != name.end();
         });
}

}  // namespace ldpc::bench
