#include "results.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ldpc/error.hpp"
#include "plan/names.hpp"

namespace ldpc::app {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* format_name = "ldpc_sim results";

/// FNV-1a over the matrix, its layers, and which bits are sent and counted.
std::string fingerprint(const Plan& plan) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](std::uint64_t value) { hash = (hash ^ value) * 0x100000001b3; };
  add(plan.graph().z);
  for (const Layer& layer : plan.graph().layers) {
    add(layer.circulants.size());
    for (const Circulant& circulant : layer.circulants) {
      add(circulant.column);
      add(circulant.shift);
    }
  }
  for (const std::int32_t source : plan.sources) add(static_cast<std::uint32_t>(source));
  for (const std::uint32_t output : plan.outputs) add(output);
  return fmt::format("{:016x}", hash);
}

/// The decimal that the float was written as.
double shortest(float value) { return std::stod(fmt::format("{}", value)); }

Json decoder_json(const Plan& plan) {
  const Numbers& numbers = plan.numbers;
  return {{"rule", name_of(plan.rule)},
          {"best", plan.best},
          {"schedule", name_of(plan.schedule)},
          {"arithmetic", name_of(plan.arithmetic)},
          {"iterations", plan.iterations},
          {"early_stop", plan.early_stop},
          {"scale", shortest(numbers.scale)},
          {"offset", shortest(numbers.offset)},
          {"correction", shortest(numbers.correction)},
          {"llr_step", shortest(numbers.llr_step)},
          {"median_steps", numbers.median_steps},
          {"retry", plan.retry ? decoder_json(*plan.retry) : Json()}};
}

/// All that a checkpoint must share with the run that resumes it.
Json settings_json(const Results& results) {
  const Code& code = results.plan.code;
  const sim::LinkSettings& link = results.settings.link;
  Json values = Json::array();
  for (const sim::Point& point : results.points) values.push_back(point.value);
  return {{"code",
           {{"n", code.n()},
            {"k", code.k()},
            {"sent", code.sent()},
            {"edges", code.edges()},
            {"fingerprint", fingerprint(results.plan)}}},
          {"decoder", decoder_json(results.plan)},
          {"channel", name_of(link.channel)},
          {"modulation", name_of(link.modulation)},
          {"axis", name_of(link.axis)},
          {"values", values},
          {"seed", link.seed},
          {"keep_failures", results.settings.kept_failures}};
}

Json point_json(const Results& results, const sim::Point& point) {
  const sim::Counts& counts = point.counts;
  const sim::Rates rates = sim::rates_of(counts, results.plan.code.k());
  return {{name_of(results.settings.link.axis), point.value},
          {"frames", counts.frames},
          {"frame_errors", counts.frame_errors},
          {"bit_errors", counts.bit_errors},
          {"undetected", counts.undetected},
          {"iterations", counts.iterations},
          {"fer", rates.fer},
          {"fer_low", rates.fer_low},
          {"fer_high", rates.fer_high},
          {"ber", rates.ber},
          {"mean_iterations", rates.mean_iterations},
          {"seconds", point.seconds},
          {"failed_frames", point.failed_frames}};
}

void require_equal(const Json& saved, const Json& wanted, const std::string& name) {
  if (saved.is_object() && wanted.is_object()) {
    for (const auto& item : wanted.items()) {
      require_equal(saved.at(item.key()), item.value(), item.key());
    }
  } else if (saved != wanted) {
    throw InputError(
        fmt::format("it was made with other settings: {} was {:.60}, and is now {:.60}", name,
                    saved.dump(), wanted.dump()));
  }
}

/// Counts cannot be taken back, so a limit may only rise.
void require_no_lower(const Json& limits, const char* name, std::uint64_t wanted) {
  const std::uint64_t saved = limits.at(name);
  if (wanted != 0 && (saved == 0 || wanted < saved)) {
    throw InputError(
        fmt::format("it was made with other settings: {} was {}, and may be raised but not lowered",
                    name, saved == 0 ? "unlimited" : std::to_string(saved)));
  }
}

void read_point(const Json& saved, sim::Point& point) {
  const auto count = [&](const char* key) {
    if (!saved.at(key).is_number_unsigned()) throw InputError(fmt::format("{} is no count", key));
    return saved.at(key).get<std::uint64_t>();
  };
  point.counts = {count("frames"), count("frame_errors"), count("bit_errors"), count("undetected"),
                  count("iterations")};
  saved.at("seconds").get_to(point.seconds);
  saved.at("failed_frames").get_to(point.failed_frames);
  const sim::Counts& counts = point.counts;
  if (counts.frame_errors > std::min(counts.frames, counts.bit_errors) ||
      counts.undetected > counts.frame_errors) {
    throw InputError("its counts contradict each other");
  }
}

void read_checkpoint(const Json& saved, Results& results) {
  if (saved.at("format") != format_name) throw InputError("it is no checkpoint of ldpc_sim");
  if (saved.at("format_version") != results_version) {
    throw InputError(fmt::format("it has format version {}, and this program reads {}",
                                 saved.at("format_version").dump(), results_version));
  }
  require_equal(saved.at("settings"), settings_json(results), "settings");
  require_no_lower(saved.at("limits"), "min_errors", results.settings.limits.min_errors);
  require_no_lower(saved.at("limits"), "max_frames", results.settings.limits.max_frames);
  for (std::size_t i = 0; i < results.points.size(); ++i) {
    read_point(saved.at("points").at(i), results.points[i]);
  }
}

}  // namespace

std::string to_json(const Results& results) {
  const sim::Limits& limits = results.settings.limits;
  Json points = Json::array();
  for (const sim::Point& point : results.points) points.push_back(point_json(results, point));
  const Json document = {{"format", format_name},
                         {"format_version", results_version},
                         {"version", LDPC_VERSION},
                         {"code", results.plan.code.name()},
                         {"backend", results.engine.backend},
                         {"device", results.device},
                         {"kernel", results.engine.kernel},
                         {"variant", name_of(results.engine.variant)},
                         {"threads", results.threads},
                         {"ranks", results.ranks},
                         {"settings", settings_json(results)},
                         {"limits",
                          {{"min_errors", limits.min_errors},
                           {"max_frames", limits.max_frames},
                           {"max_seconds", limits.max_seconds}}},
                         {"points", points}};
  // A file's name need not be UTF-8.
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void resume_from(const std::string& json, const std::string& path, Results& results) {
  try {
    read_checkpoint(Json::parse(json), results);
  } catch (const Json::exception&) {
    throw InputError(fmt::format("cannot resume {}: it is damaged, or no checkpoint", path));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot resume {}: {}", path, error.what()));
  }
}

}  // namespace ldpc::app
