#pragma once

#include <functional>
#include <string>
#include <vector>

#include "../measure/trial.hpp"

namespace ldpc::bench {

/// A measured figure beside what it should reach.
struct Score {
  Measurement measurement;
  double value = 0;
  std::string unit = {};
  double target = 0;
  bool lower_is_better = false;
  /// Whose figure `baseline` is, or empty.
  std::string baseline_name = {};
  double baseline = 0;
  bool frames_should_fail = false;
};

/// No speed counts if the decoder loses most of the frames that it should decode.
inline bool is_met(const Score& score) {
  const Measurement& m = score.measurement;
  if (2 * m.frame_errors > m.frames && !score.frames_should_fail) return false;
  return score.lower_is_better ? score.value <= score.target : score.value >= score.target;
}

struct Target {
  std::string name;
  std::function<Score()> measure;
  /// Builds the row's kernels ahead of time, so that many rows can do so at once. May be empty.
  std::function<void()> prepare = nullptr;
  /// Rows that time nothing are measured side by side.
  bool is_timed = true;
};

/// The targets are for an H100 SXM. `mackay_file` may be empty.
std::vector<Target> gpu_targets(const std::string& backend, const std::string& mackay_file,
                                const Clock& clock);
std::vector<Target> opencl_targets(const std::string& backend, const Clock& clock);
std::vector<Target> cpu_targets(const std::string& backend, const Clock& clock);
std::vector<Target> gain_targets(const std::string& backend, const Clock& clock);
std::vector<Target> channel_targets(const std::string& backend);

/// 10 iterations, no early stop and no status, on bytes that are already in steps.
Workload fixed_workload(const std::string& backend, const Clock& clock);

}  // namespace ldpc::bench
