#include "commands.hpp"
#include "measure/flags.hpp"
#include "measure/report.hpp"
#include "measure/series.hpp"

namespace ldpc::bench {
namespace {

struct DecodeSettings {
  app::CodeArgument code;
  std::vector<std::string> more_codes;
  WorkloadFlags flags;
  std::size_t builders = 1;
};

void run_decode(const DecodeSettings& settings) {
  std::vector<Code> codes = {settings.code.load()};
  for (const std::string& text : settings.more_codes) {
    app::CodeArgument other = settings.code;
    other.text = text;
    codes.push_back(other.load());
  }
  const bool json = settings.flags.json;
  std::vector<Record> records;
  for (const Measurement& measurement : measure_codes(
           codes, settings.flags.workload(), std::max<std::size_t>(settings.builders, 1), json)) {
    records.push_back(record_of(measurement));
  }
  if (json && records.size() == 1) print_json(records.front());
  if (json && records.size() > 1) print_json(records);
}

}  // namespace

void add_decode(app::Command program) {
  app::Command command = program.subcommand("decode", "Time one decoder on each of the codes");
  auto& settings = command.state<DecodeSettings>();
  settings.code.add_to(command);
  command.arguments("MORE", settings.more_codes, "Further codes");
  settings.flags.add_to(command);
  command.option("--builders", settings.builders, "Decoders to make at once (default: 1)");
  command.on_run([&settings] { run_decode(settings); });
}

}  // namespace ldpc::bench
