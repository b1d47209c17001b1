#include "api/backends.hpp"
#include "sim/simulation.hpp"
#include "suite/targets.hpp"

namespace ldpc::bench {
namespace {

constexpr const char* flagship = "nr:bg1:z384";
/// Open-source cuPHY's Gbit/s on it.
constexpr double cuphy_flagship = 12.7;

using Judge = std::function<Score(const Code&, const Measurement&)>;

/// A row that times one workload.
Target timed(std::string name, const Code& code, const Workload& workload, const Judge& judge) {
  return {std::move(name), [=] { return judge(code, Trial(code, workload).measure()); },
          [=] { Trial(code, workload); }};
}

Judge gigabits(double target, double cuphy) {
  return [=](const Code& /*code*/, const Measurement& m) {
    return Score{m, m.info_bits_per_s / 1e9, "Gbit/s", target, false, "cuPHY", cuphy};
  };
}

Judge edge_updates(double target) {
  return [=](const Code& /*code*/, const Measurement& m) {
    return Score{m, m.edge_updates_per_s / 1e12, "1e12 edges/s", target};
  };
}

Judge microseconds(double target, double cuphy) {
  return [=](const Code& /*code*/, const Measurement& m) {
    return Score{m, 1e6 * m.timing.median, "us", target, true, "cuPHY", cuphy};
  };
}

/// cuPHY's rule: a scale and no offset.
Workload scaled_workload(const std::string& backend, const Clock& clock) {
  Workload workload = fixed_workload(backend, clock);
  workload.options.scale = 0.75F;
  return workload;
}

double pinned_bytes_per_second(const Code& code, const Workload& workload) {
  constexpr std::size_t bytes = 1 << 26;
  const auto device = select_device(make_plan(code, workload.options), workload.execution);
  const auto queue = device->make_queue();
  const auto host = device->allocate_pinned(bytes);
  const gpu::Buffer buffer = device->allocate(bytes);
  const Timing timing = time_calls(workload.clock, [&](std::size_t calls) {
    for (std::size_t call = 0; call < calls; ++call) queue->upload(buffer, host.get(), bytes);
    queue->wait();
  });
  return bytes / timing.median;
}

double simulated_frames_per_second(const Code& code, const Workload& workload) {
  const double seconds = 2 * workload.clock.seconds;
  sim::Simulation simulation(make_plan(code, workload.options), workload.execution,
                             {.limits = {.min_errors = 0, .max_seconds = seconds}});
  sim::Point warm_up{.value = *workload.ebn0_db};
  simulation.run(warm_up, [](const sim::Point& /*point*/) { return false; });
  sim::Point point{.value = *workload.ebn0_db};
  simulation.run(point);
  return static_cast<double>(point.counts.frames) / point.seconds;
}

void add_throughput(std::vector<Target>& targets, const Workload& workload,
                    const std::string& mackay_file) {
  const auto add = [&](const std::string& code, const Judge& judge) {
    targets.push_back(timed("gpu/" + code, Code::named(code), workload, judge));
  };
  add(flagship, gigabits(38, cuphy_flagship));
  add("nr:bg1:z384:r24", gigabits(56, 20.3));
  add("nr:bg1:z384:r13", gigabits(80, 29.0));
  add("nr:bg1:z384:r5", gigabits(140, 51.7));
  add("nr:bg2:z384", gigabits(30, 9.6));
  add("nr:bg1:z208", gigabits(27, 9.8));
  add("nr:bg1:z128", gigabits(40, 13.6));
  add("nr:bg2:z64", gigabits(33, 10.8));
  add("nr:bg2:z16", gigabits(20, 3.9));
  add("wifi:1944:1/2", edge_updates(3.5));
  add("ar4ja:4096:1/2", edge_updates(3.0));
  add("ccsds:c2", edge_updates(2.5));
  add("dvbs2:64800:1/2", edge_updates(2.0));
  add("dvbs2:64800:9/10", edge_updates(2.0));
  add("10gbase-t", edge_updates(1.5));
  add("ft8", edge_updates(1.0));
  if (!mackay_file.empty()) {
    targets.push_back(timed("gpu/mackay", Code::load(mackay_file), workload, edge_updates(1.0)));
  }
}

}  // namespace

std::vector<Target> gpu_targets(const std::string& backend, const std::string& mackay_file,
                                const Clock& clock) {
  const Workload scaled = scaled_workload(backend, clock);
  std::vector<Target> targets;
  add_throughput(targets, scaled, mackay_file);
  const Code code = Code::named(flagship);
  const auto add = [&](const char* name, const Workload& workload, const Judge& judge) {
    targets.push_back(timed(name, code, workload, judge));
  };

  Workload single = scaled;
  single.execution.batch = 1;
  add("gpu/latency", single, microseconds(60, 102));
  targets.push_back(
      timed("gpu/latency:r5", Code::named("nr:bg1:z384:r5"), single, microseconds(18, 25)));

  Workload copied = scaled;
  copied.memory = Memory::host;
  add("gpu/host-to-host", copied, [=](const Code& same, const Measurement& m) {
    const double bytes_per_second = static_cast<double>(m.frames * same.sent()) / m.timing.median;
    return Score{m, 100 * bytes_per_second / pinned_bytes_per_second(same, copied), "% of copy",
                 85};
  });

  Workload hopeless = scaled;
  hopeless.ebn0_db = -2;
  hopeless.options.early_stop = true;
  add("gpu/early-stop-cost", hopeless, [=](const Code& same, const Measurement& m) {
    const double without = Trial(same, scaled).measure().info_bits_per_s;
    Score score{m, 100 * (without / m.info_bits_per_s - 1), "%", 15, true};
    score.frames_should_fail = true;
    return score;
  });

  Workload usual = fixed_workload(backend, clock);
  usual.options = {.iterations = 10};
  usual.status = true;
  usual.ebn0_db = 2;
  add("gpu/default-rule", usual, gigabits(50, cuphy_flagship));
  add("gpu/ready", usual, [=](const Code& same, const Measurement& /*that filled the cache*/) {
    const Measurement m = Trial(same, usual).measure();
    return Score{m, 1e3 * m.ready_seconds, "ms", 50, true};
  });
  add("gpu/simulation", usual, [=](const Code& same, const Measurement& m) {
    const double decoded = static_cast<double>(m.frames) / m.timing.median;
    return Score{m, 100 * simulated_frames_per_second(same, usual) / decoded, "% of decoder", 70};
  });
  return targets;
}

std::vector<Target> opencl_targets(const std::string& backend, const Clock& clock) {
  return {timed(std::string("opencl/") + flagship, Code::named(flagship),
                scaled_workload(backend, clock), gigabits(cuphy_flagship, cuphy_flagship))};
}

}  // namespace ldpc::bench
