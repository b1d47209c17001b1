#include "sim/tuner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "ldpc/error.hpp"
#include "sim/chain.hpp"
#include "sim/threshold.hpp"

namespace ldpc::sim {
namespace {

/// The search runs where this share of the frames fails: high enough to tell candidates apart.
constexpr double tuning_failure_rate = 0.08;
/// A failure costs as much as this many frames that take every iteration. Iterations count too, as
/// they rank candidates with far less noise than failures do.
constexpr double failure_weight = 4;
/// A candidate decodes this many runs of frames, unless it has clearly lost before.
constexpr std::size_t tuning_stages = 8;
constexpr int scale_notches = 32;

/// A place in the search, or a move.
struct Notches {
  int scale = 0;
  int offset = 0;
  /// The median's steps in `i8`. `i16` has twice the range, and twice the steps.
  int resolution = 0;

  friend auto operator<=>(const Notches&, const Notches&) = default;
};

/// A larger offset and a smaller scale do much the same, so some moves trade one for the other.
constexpr std::array<Notches, 8> tuning_moves = {
    {{1, 0, 0}, {3, 1, 0}, {0, 0, 1}, {0, 1, 0}, {-1, 0, 1}, {6, 1, 0}, {2, 0, 0}, {0, 0, 3}}};

/// What each frame cost a candidate: its share of the iterations, and more if it failed.
using FrameCosts = std::vector<double>;

/// The mean by which the costs exceed the rival's on the same frames, less `sigmas` of its error.
double excess_cost(const FrameCosts& costs, const FrameCosts& rival, double sigmas) {
  const auto frames = static_cast<double>(costs.size());
  double mean = 0;
  double mean_square = 0;
  for (std::size_t frame = 0; frame < costs.size(); ++frame) {
    const double excess = costs[frame] - rival[frame];
    mean += excess / frames;
    mean_square += excess * excess / frames;
  }
  return mean - sigmas * std::sqrt(std::max(mean_square - mean * mean, 0.0) / frames);
}

/// Every candidate decodes the same frames.
class TuningSearch {
 public:
  TuningSearch(const Code& code, const DecoderOptions& options, int threads, double effort)
      : code_(code),
        options_(options),
        execution_{.backend = "cpu", .threads = threads},
        transmitter_(std::make_shared<Transmitter>(code, LinkSettings{})),
        stage_frames_(static_cast<std::size_t>(
            std::clamp(effort * 2e6 / static_cast<double>(code.edges()), 4.0, 1e6))),
        ebn0_db_(capacity_ebn0_db(code) + 1) {
    if (options.rule == Rule::min_sum) best_ = is_float() ? Notches{25} : Notches{28, 1};
  }

  TuningResult run() {
    // Better settings move the waterfall, and the first finds are in the wrong part of it.
    for (int round = 0; round < 2; ++round) {
      find_waterfall();
      descend();
    }
    return {tuning_of(best_), median_llr_ / static_cast<float>(median_steps(best_))};
  }

 private:
  [[nodiscard]] bool is_float() const { return options_.arithmetic == Arithmetic::f32; }

  /// Finer steps leave the messages too little room below their cap, which raises the error floor
  /// far below any rate that the search can see.
  [[nodiscard]] int finest_resolution() const {
    int ceiling = options_.arithmetic == Arithmetic::i16 ? 16 : 12;
    // The correction takes its own share of that room, which tells where the LLRs are small.
    if (options_.rule == Rule::n_best) {
      ceiling = std::clamp(static_cast<int>(std::lround(3.6 * median_llr_)), 4, ceiling);
    }
    return std::min(static_cast<int>(std::lround(4 + 1.5 * median_llr_)), ceiling);
  }

  [[nodiscard]] int median_steps(const Notches& place) const {
    return place.resolution * (options_.arithmetic == Arithmetic::i16 ? 2 : 1);
  }

  [[nodiscard]] bool allows(const Notches& place) const {
    if (place.scale < scale_notches / 4) return false;
    if (is_float()) return place.offset == 0 && place.resolution == best_.resolution;
    // A large offset would wipe out the many LLRs far below the median that fading and dense
    // constellations leave, and those of coarse 8-bit input.
    return place.resolution >= 4 && place.resolution <= finest_resolution() && place.offset >= 0 &&
           place.offset <= std::min(median_steps(place) / 4, 2);
  }

  [[nodiscard]] Tuning tuning_of(const Notches& place) const {
    constexpr float correction_in_eighths_of_llr = 20;
    const float steps_per_llr = static_cast<float>(median_steps(place)) / median_llr_;
    return {static_cast<float>(place.scale) / scale_notches, place.offset, median_steps(place),
            static_cast<int>(std::lround(correction_in_eighths_of_llr * steps_per_llr))};
  }

  void move_to(double ebn0_db) {
    ebn0_db_ = ebn0_db;
    const std::size_t frames = 1 + 16384 / code_.sent();
    std::vector<float> llrs(frames * code_.sent());
    transmitter_->transmit(transmitter_->channel_point(ebn0_db), 0, frames, llrs.data());
    median_llr_ = median_magnitude(std::move(llrs));
    best_.resolution =
        tried_.empty() ? finest_resolution() : std::min(best_.resolution, finest_resolution());
  }

  /// Nothing if `has_lost` says so of the costs so far.
  template <typename HasLost>
  std::optional<FrameCosts> race(const Notches& place, const HasLost& has_lost) const {
    const auto chain =
        make_host_chain(make_plan(code_, options_, tuning_of(place)), execution_, transmitter_);
    FrameCosts costs;
    for (std::size_t stage = 0; stage < tuning_stages; ++stage) {
      chain->run(transmitter_->channel_point(ebn0_db_), costs.size(), stage_frames_);
      const auto [bit_errors, status] = chain->outcomes();
      for (std::size_t frame = 0; frame < stage_frames_; ++frame) {
        const bool failed = bit_errors[frame] != 0 || !status[frame].converged;
        costs.push_back(static_cast<double>(status[frame].iterations) / options_.iterations +
                        (failed ? failure_weight : 0));
      }
      if (has_lost(costs)) return std::nullopt;
    }
    return costs;
  }

  /// Moves to the lowest Eb/N0, within a fraction of the waterfall, with few enough failures.
  void find_waterfall() {
    const auto fails_often = [&](const FrameCosts& costs) {
      const auto failures =
          std::ranges::count_if(costs, [](double cost) { return cost >= failure_weight; });
      return static_cast<double>(failures) >
             tuning_failure_rate * static_cast<double>(tuning_stages * stage_frames_);
    };
    const auto passes = [&](double ebn0_db) {
      if (std::abs(ebn0_db) > 30) throw InputError("the code has no waterfall to tune in");
      move_to(ebn0_db);
      return race(best_, fails_often).has_value();
    };
    const double resolution = waterfall_width_db(code_) / 2;
    double low = ebn0_db_;
    double high = ebn0_db_;
    if (passes(high)) {
      for (double step = resolution; passes(low = high - step); step *= 2) high = low;
    } else {
      for (double step = 2 * resolution; !passes(high = low + step); step *= 2) low = high;
    }
    while (high - low > 1.5 * resolution) {
      const double middle = (low + high) / 2;
      (passes(middle) ? high : low) = middle;
    }
    move_to(high);
  }

  /// Takes moves while they pay.
  void descend() {
    best_costs_ = race(best_, [](const FrameCosts& /*costs*/) { return false; }).value();
    tried_ = {best_};
    const auto improves = [&](const Notches& move) {
      return try_move(move, 1) || try_move(move, -1);
    };
    while (std::ranges::any_of(tuning_moves, improves)) {
    }
  }

  bool try_move(const Notches& move, int sign) {
    const Notches next = {std::min(best_.scale + sign * move.scale, scale_notches),
                          best_.offset + sign * move.offset,
                          best_.resolution + sign * move.resolution};
    if (!allows(next) || !tried_.insert(next).second) return false;
    auto costs =
        race(next, [&](const FrameCosts& some) { return excess_cost(some, best_costs_, 2) > 0; });
    if (!costs || excess_cost(*costs, best_costs_, 0) >= 0) return false;
    best_ = next;
    best_costs_ = std::move(*costs);
    return true;
  }

  Code code_;
  DecoderOptions options_;
  Execution execution_;
  std::shared_ptr<const Transmitter> transmitter_;
  std::size_t stage_frames_;
  double ebn0_db_;
  float median_llr_ = 1;
  Notches best_ = {.scale = 31};
  FrameCosts best_costs_;
  std::set<Notches> tried_;
};

}  // namespace

TuningResult tune(const Code& code, const DecoderOptions& options, int threads, double effort) {
  if (options.rule == Rule::sum_product) throw InputError("sum-product has nothing to tune");
  if (options.iterations < 1) throw InputError("tuning needs at least one iteration");
  if (!(effort > 0 && effort <= 1000)) {
    throw InputError(fmt::format("the effort must be above 0 and up to 1000, not {}", effort));
  }
  return TuningSearch(code, options, threads, effort).run();
}

}  // namespace ldpc::sim
