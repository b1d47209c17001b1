#include "sim/threshold.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ldpc/error.hpp"
#include "sim/simulation.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::sim {

double required_ebn0_db(const Plan& plan, const Execution& execution, double fer,
                        std::uint64_t errors) {
  const auto frames = static_cast<std::uint64_t>(static_cast<double>(errors) / fer);
  Simulation simulation(plan, execution, {.limits = {.min_errors = errors, .max_frames = frames}});
  const double fine_step = waterfall_width_db(plan.code);
  const double lowest = capacity_ebn0_db(plan.code) - 1;

  // Points above the wanted rate are cheap, so the search climbs, and measures one point below it.
  double last_value = lowest;
  double last_fer = 1;
  while (last_value < lowest + 21) {
    Point point{.value = last_value + (last_fer == 1 ? 2 * fine_step : fine_step)};
    simulation.run(point);
    const double found = std::max(static_cast<double>(point.counts.frame_errors), 0.5) /
                         static_cast<double>(point.counts.frames);
    if (found <= fer) {
      return std::lerp(last_value, point.value,
                       std::log(last_fer / fer) / std::log(last_fer / found));
    }
    last_value = point.value;
    last_fer = found;
  }
  throw InputError(fmt::format("the frame error rate does not fall to {}", fer));
}

double waterfall_width_db(const Code& code) {
  return std::min(6 / std::sqrt(static_cast<double>(code.k())), 0.5);
}

float median_magnitude(std::vector<float> llrs) {
  const auto middle = llrs.begin() + std::ssize(llrs) / 2;
  std::ranges::nth_element(llrs, middle, {}, [](float llr) { return std::abs(llr); });
  return std::abs(*middle);
}

}  // namespace ldpc::sim
