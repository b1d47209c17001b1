#include <deque>
#include <numeric>

#include "support/workers.hpp"
#include "suite/targets.hpp"
#include "suite/yardstick.hpp"

namespace ldpc::bench {
namespace {

/// The fastest other decoder of a code, in multiples of the yardstick on a Zen 5.
struct Peer {
  const char* code;
  const char* name;
  double avx2;
  double avx512;
  /// How many times as fast to be.
  double lead;
};

constexpr std::array<Peer, 7> peers = {{{"nr:bg1:z384", "AFF3CT", 11, 18, 4.5},
                                        {"nr:bg1:z384:r5", "AFF3CT", 11, 20, 2.5},
                                        {"nr:bg2:z64", "AFF3CT", 12, 21, 2.5},
                                        {"wimax:2304:1/2", "AFF3CT", 16, 29, 2.2},
                                        {"dvbs2:64800:1/2", "xdsopl", 24, 24, 2.5},
                                        {"dvbs2:64800:9/10", "xdsopl", 19, 19, 1.7},
                                        {"10gbase-t", "AFF3CT", 12, 22, 1.5}}};
/// On single frames. srsRAN took 350 us where a decoder of 66 yardsticks took 38.
constexpr Peer latency_peer = {"nr:bg1:z384", "srsRAN", 66.0 * 38 / 350, 66.0 * 38 / 350, 8};

Score against_peer(const Peer& peer, const Workload& workload) {
  const Code code = Code::named(peer.code);
  const Measurement m = Trial(code, workload).measure();
  const double baseline = m.engine.backend == "cpu:avx512" ? peer.avx512 : peer.avx2;
  const double multiple = m.edge_updates_per_s / yardstick_rate(code, workload.clock);
  return {m, multiple, "yardsticks", peer.lead * baseline, false, peer.name, baseline};
}

Score against_own(const char* name, const Workload& workload, const Workload& base,
                  const char* unit, double target) {
  const Code code = Code::named(name);
  const Measurement m = Trial(code, workload).measure();
  return {m, m.info_bits_per_s / Trial(code, base).measure().info_bits_per_s, unit, target};
}

/// The baseline is what the machine allows: as many decoders at once, which share nothing.
Score scaling(const char* name, const Workload& one_thread, int threads, double target) {
  const Code code = Code::named(name);
  const double alone = Trial(code, one_thread).measure().info_bits_per_s;
  Workload workload = one_thread;
  workload.clock.thread_time = false;

  std::deque<Trial> separate;
  for (int thread = 0; thread < threads; ++thread) separate.emplace_back(code, workload);
  std::vector<double> rates(separate.size());
  Workers(rates.size()).for_each(rates.size(), [&](std::size_t /*worker*/, std::size_t job) {
    rates[job] = separate[job].measure().info_bits_per_s;
  });
  const double baseline = std::reduce(rates.begin(), rates.end()) / alone;

  workload.execution.threads = threads;
  const Measurement m = Trial(code, workload).measure();
  return {m, m.info_bits_per_s / alone, "x 1 thread", target, false, "separate", baseline};
}

}  // namespace

std::vector<Target> cpu_targets(const std::string& backend, const Clock& clock) {
  Workload wide = fixed_workload(backend, clock);
  wide.clock.thread_time = true;
  Workload narrow = wide;
  narrow.options.arithmetic = Arithmetic::i8;
  narrow.options.llr_step = 0.5F;

  std::vector<Target> targets;
  for (const Peer& peer : peers) {
    const std::string name = std::string("cpu/") + peer.code;
    targets.push_back({name, [=] { return against_peer(peer, narrow); }});
    targets.push_back(
        {name + "/i16", [=] { return against_own(peer.code, wide, narrow, "x i8", 0.5); }});
  }
  Workload single = narrow;
  single.execution.batch = 1;
  targets.push_back({"cpu/latency", [=] { return against_peer(latency_peer, single); }});

  constexpr int many_threads = 16;
  if (thread_count(0) >= many_threads) {
    targets.push_back(
        {"cpu/16-threads", [=] { return scaling("nr:bg1:z384", narrow, many_threads, 12); }});
  }
  return targets;
}

}  // namespace ldpc::bench
