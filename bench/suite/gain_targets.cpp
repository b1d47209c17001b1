#include "sim/threshold.hpp"
#include "suite/targets.hpp"

namespace ldpc::bench {
namespace {

/// Eb/N0 in dB for a frame error rate of 1e-2.
struct Gain {
  const char* code;
  int iterations;
  double min_sum;
  const char* peer;
  double peer_db;
  /// Where these are 0, sum-product is measured, and n-best may lose 0.1 dB to it.
  double n_best;
  double sum_product;
};

constexpr std::array<Gain, 4> gains = {{{"nr:bg1:z384", 10, 0.97, "cuPHY", 1.08, 0.75, 0.65},
                                        {"nr:bg1:z384:r5", 10, 3.78, "cuPHY", 3.78, 3.74, 3.69},
                                        {"nr:bg2:z64", 10, 1.15, "cuPHY", 1.26, 0.87, 0.77},
                                        {"dvbs2:64800:1/2", 25, 1.04, "xdsopl", 1.06, 0, 0}}};

/// Measures the rule's threshold, and its speed there.
Score gain_score(const Gain& gain, Rule rule, Workload workload) {
  const Code code = Code::named(gain.code);
  workload.options = {.rule = rule, .iterations = gain.iterations};
  workload.ebn0_db =
      sim::required_ebn0_db(make_plan(code, workload.options), workload.execution, 1e-2, 100);
  const Measurement m = Trial(code, workload).measure();
  return {m, m.ebn0_db, "dB", gain.min_sum, true, gain.peer, gain.peer_db};
}

Score n_best_score(const Gain& gain, const Workload& workload) {
  Score score = gain_score(gain, Rule::n_best, workload);
  const bool known = gain.sum_product != 0;
  score.baseline_name = "sum-product";
  score.baseline = known ? gain.sum_product : gain_score(gain, Rule::sum_product, workload).value;
  score.target = known ? gain.n_best : score.baseline + 0.1;
  return score;
}

}  // namespace

std::vector<Target> gain_targets(const std::string& backend, const Clock& clock) {
  const Workload workload{.execution = {.backend = backend, .threads = 0}, .clock = clock};
  std::vector<Target> targets;
  for (const Gain& gain : gains) {
    const auto builder = [=](Rule rule) {
      Workload built = workload;
      built.options.rule = rule;
      return [=] { Trial(Code::named(gain.code), built); };
    };
    const std::string name = std::string("gain/") + gain.code;
    targets.push_back({name + "/min-sum", [=] { return gain_score(gain, Rule::min_sum, workload); },
                       builder(Rule::min_sum)});
    targets.push_back(
        {name + "/n-best", [=] { return n_best_score(gain, workload); }, builder(Rule::n_best)});
  }
  return targets;
}

}  // namespace ldpc::bench
