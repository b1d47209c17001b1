#include "gpu/unrolled/schedule.hpp"

#include <algorithm>
#include <map>

namespace ldpc::gpu {
namespace {

bool races(const Step& a, const Step& b) {
  return a.row >= 0 && a.row == b.row && a.shift != b.shift &&
         (a.kind == StepKind::write || b.kind == StepKind::write);
}

std::vector<Step> with_barriers(const std::vector<Step>& steps) {
  std::vector<Step> ordered;
  std::ptrdiff_t unsettled = 0;
  for (const Step& step : steps) {
    if (std::any_of(ordered.begin() + unsettled, ordered.end(),
                    [&](const Step& earlier) { return races(earlier, step); })) {
      ordered.push_back({"WAIT()", StepKind::barrier, step.layer});
      unsettled = std::ssize(ordered);
    }
    ordered.push_back(step);
  }
  ordered.push_back({"WAIT()", StepKind::barrier, steps.back().layer});
  return ordered;
}

/// The step before which a read should go.
std::size_t place_of_read(const std::vector<Step>& steps, std::size_t index, std::size_t lead) {
  const Step& read = steps[index];
  std::size_t wanted = index;
  for (; wanted > 0; --wanted) {
    const bool is_far_enough = lead == 0 ? steps[wanted - 1].layer < read.layer
                                         : steps[wanted].kind == StepKind::update &&
                                               steps[wanted].layer + lead <= read.layer;
    if (is_far_enough) break;
  }
  std::size_t after_barrier = index;
  for (std::size_t before = index; read.row >= 0 && before > 0; --before) {
    const Step& step = steps[before - 1];
    if (step.kind == StepKind::barrier) after_barrier = before;
    if (step.kind == StepKind::write && step.row == read.row) {
      return std::max(wanted, races(step, read) ? after_barrier : before);
    }
  }
  return wanted;
}

}  // namespace

std::vector<Step> put_in_order(const std::vector<Step>& steps) {
  const std::vector<Step> safe = with_barriers(steps);
  std::multimap<std::size_t, const Step*> places;
  for (std::size_t index = 0; index < safe.size(); ++index) {
    const std::optional<std::size_t> lead = safe[index].lead;
    places.emplace(lead ? 2 * place_of_read(safe, index, *lead) : 2 * index + 1, &safe[index]);
  }
  std::vector<Step> ordered;
  for (const auto& [place, step] : places) ordered.push_back(*step);
  return ordered;
}

}  // namespace ldpc::gpu
