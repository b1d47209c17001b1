#include "cpu/engine.hpp"

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "cpu/worker.hpp"
#include "support/workers.hpp"

namespace ldpc::cpu {
namespace {

/// The time of an iteration of a group, in that of one vector for each circulant. A layer has to
/// wait for the stores of the one before, which costs most where it has the fewest vectors.
double group_cost(const Geometry& geometry) {
  return geometry.vectors + (geometry.has_margin ? 0.8 : 0);
}

/// How many frames a group should interleave when there are plenty.
std::uint32_t best_group_size(const Plan& plan, std::uint32_t vector_bytes) {
  const std::uint32_t lanes = vector_bytes / value_bytes_of(plan.arithmetic);
  if (plan.graph().z == 1) return lanes;
  // Interleaving and the larger working set have a price too.
  constexpr double least_gain = 1.15;
  const auto frame_cost = [&](std::uint32_t frames) {
    return group_cost(make_geometry(plan, vector_bytes, frames)) / frames;
  };
  // Full vectors do not make up for leaving the second-level cache.
  constexpr std::size_t most_bytes = 1 << 20;
  const std::size_t frame_bytes =
      (plan.code.edges() + plan.code.n()) * value_bytes_of(plan.arithmetic);
  std::uint32_t best = 1;
  for (std::uint32_t frames = 2; frames <= lanes && frames * frame_bytes <= most_bytes;
       frames *= 2) {
    if (frame_cost(frames) * least_gain < frame_cost(best)) best = frames;
  }
  // Frames that stop at different times are woven in and out a few at a time, which costs far more.
  constexpr double least_gain_with_refills = 1.4;
  const bool pays = !plan.early_stop || frame_cost(best) * least_gain_with_refills <= frame_cost(1);
  return pays ? best : 1;
}

std::size_t worker_count(const Execution& execution) {
  const std::size_t threads = thread_count(execution.threads);
  return execution.batch > 0 ? std::min(threads, execution.batch) : threads;
}

/// Groups of one size, one for each thread.
struct Team {
  Team(const Plan& plan, Isa isa, Variant variant, std::uint32_t frames, const FrameIo& io,
       std::size_t threads)
      : design(plan, plan.outputs, isa, variant, frames) {
    while (workers.size() < threads) workers.emplace_back(plan, design, io);
  }

  [[nodiscard]] std::size_t group_size() const { return design.layout.geometry.frames; }

  /// The time that it needs for so many frames.
  [[nodiscard]] double cost(std::size_t frames) const {
    const std::size_t round = group_size() * workers.size();
    const std::size_t rounds = round_up(frames, round) / round;
    return static_cast<double>(rounds) * group_cost(design.layout.geometry);
  }

  GroupDesign design;
  std::deque<Worker> workers;
};

class SimdEngine final : public Engine {
 public:
  SimdEngine(Plan plan, const Execution& execution, Isa isa, std::string name)
      : plan_(std::move(plan)),
        name_(std::move(name)),
        io_(plan_, isa),
        threads_(worker_count(execution)),
        pool_(threads_) {
    const std::uint32_t frames =
        best_group_size(plan_, column_kernels(isa, plan_.arithmetic).vector_bytes);
    // Calls with few frames are quicker with the lanes along Z.
    const bool has_z = plan_.graph().z > 1;
    if (has_z) teams_.emplace_back(plan_, isa, execution.variant, 1, io_, threads_);
    if (!has_z || (frames > 1 && execution.batch != 1)) {
      teams_.emplace_back(plan_, isa, execution.variant, frames, io_, threads_);
    }
  }

  [[nodiscard]] DecoderInfo info() const override {
    // Enough groups that refilling evens out the frames' iteration counts.
    constexpr std::size_t groups_per_thread = 8;
    const Team& team = teams_.back();
    const std::size_t at_once = team.group_size() * threads_;
    return {.backend = name_,
            .kernel = team.group_size() == 1 ? "lanes-along-z" : "frames-across-lanes",
            .variant = team.design.variant,
            .preferred_batch = at_once == 1 ? 1 : at_once * groups_per_thread};
  }

  void decode(const Batch& batch) override {
    Team& team = *std::ranges::min_element(
        teams_, {}, [&](const Team& each) { return each.cost(batch.frames); });
    queue_.batch = &batch;
    queue_.end = batch.frames;
    queue_.next = 0;
    const std::size_t share = std::max(team.group_size(), frames_worth_a_thread_);
    pool_.for_each(
        std::min(threads_, round_up(batch.frames, share) / share),
        [&](std::size_t thread, std::size_t /*job*/) { team.workers[thread].drain(queue_); });
  }

 private:
  Plan plan_;
  std::string name_;
  FrameIo io_;
  std::size_t threads_;
  /// Waking a thread takes some microseconds.
  std::size_t frames_worth_a_thread_ = 1 + 16384 / (plan_.code.edges() + 1);
  std::deque<Team> teams_;
  FrameQueue queue_;
  Workers pool_;
};

}  // namespace

std::unique_ptr<Engine> make_simd_engine(const Plan& plan, const Execution& execution, Isa isa,
                                         std::string name) {
  return std::make_unique<SimdEngine>(plan, execution, isa, std::move(name));
}

}  // namespace ldpc::cpu
