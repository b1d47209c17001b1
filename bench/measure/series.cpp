#include "measure/series.hpp"

#include "measure/report.hpp"
#include "support/workers.hpp"

namespace ldpc::bench {

std::vector<Measurement> measure_codes(std::span<const Code> codes, const Workload& workload,
                                       std::size_t builders, bool quiet) {
  std::vector<Measurement> measurements;
  while (measurements.size() < codes.size()) {
    const std::size_t first = measurements.size();
    std::vector<std::optional<Trial>> trials(std::min(builders, codes.size() - first));
    Workers(builders).for_each(trials.size(), [&](std::size_t /*worker*/, std::size_t job) {
      trials[job].emplace(codes[first + job], workload);
    });
    if (!quiet && first == 0) print_heading();
    for (auto& trial : trials) {
      measurements.push_back(trial->measure());
      if (!quiet) print_measurement(measurements.back());
    }
  }
  return measurements;
}

}  // namespace ldpc::bench
