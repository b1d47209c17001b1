#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "measure/flags.hpp"
#include "measure/report.hpp"
#include "measure/series.hpp"
#include "support/workers.hpp"

namespace ldpc::bench {
namespace {

struct SweepSettings {
  std::vector<std::string> filters;
  WorkloadFlags flags;
};

void run_sweep(const SweepSettings& settings) {
  std::vector<Code> codes;
  for (const std::string& name : Code::names()) {
    if (matches(name, settings.filters)) codes.push_back(Code::named(name));
  }
  if (codes.empty()) throw InputError("no standard code matches (see ldpc codes)");
  std::vector<Measurement> measurements =
      measure_codes(codes, settings.flags.workload(), thread_count(0), settings.flags.json);
  if (settings.flags.json) {
    std::vector<Record> records(measurements.size());
    std::ranges::transform(measurements, records.begin(), record_of);
    print_json(records);
    return;
  }
  const Measurement slowest = std::ranges::min(measurements, {}, &Measurement::edge_updates_per_s);
  fmt::print(stderr, "slowest of {}: {}, at {:.2e} edge updates/s\n", codes.size(), slowest.code,
             slowest.edge_updates_per_s);
}

}  // namespace

void add_sweep(app::Command program) {
  app::Command command =
      program.subcommand("sweep", "Time every standard code, with no early stop and no status");
  auto& settings = command.state<SweepSettings>();
  command.arguments("FILTER", settings.filters, "Only the codes whose name holds one of these");
  settings.flags.decoder.options.iterations = 10;
  settings.flags.decoder.options.early_stop = false;
  settings.flags.rest.status = false;
  settings.flags.rest.clock.seconds = 0.02;
  settings.flags.add_to(command);
  command.on_run([&settings] { run_sweep(settings); });
}

}  // namespace ldpc::bench
