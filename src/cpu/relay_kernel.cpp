// Relay-BP in one pass over the columns, whose messages stream through the cache. A check keeps
// only its summary, from which each edge works out its own message.

#include "cpu/relay_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/relay_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ldpc::cpu::HWY_NAMESPACE {
namespace {

using Step = std::int16_t;
using Steps = Vec<Step>;
constexpr std::size_t width = lanes<Step>;
constexpr std::size_t summary_steps = summary_vectors * width;

HWY_INLINE Steps get(const Step* vectors, std::size_t index = 0) {
  return hn::Load(Tag<Step>(), vectors + index * width);
}
HWY_INLINE void put(Steps value, Step* vectors, std::size_t index = 0) {
  hn::Store(value, Tag<Step>(), vectors + index * width);
}

HWY_INLINE auto lanes_in(LaneMask mask) {
  const std::uint64_t bits = mask;
  return hn::LoadMaskBits(Tag<Step>(), reinterpret_cast<const std::uint8_t*>(&bits));
}

/// What was built is now read. Its `smallest` becomes the exclusive or of the two magnitudes.
void turn_summaries_over(const RelayPlan& plan, const RelaySweep& sweep) {
  const auto restarts = lanes_in(sweep.starts_leg);
  const Steps cap = splat<Step>(plan.cap);
  for (std::size_t check = 0; check < plan.columns.width; ++check) {
    Step* const read = sweep.summaries + 2 * check * summary_steps;
    Step* const built = read + summary_steps;
    const auto latest = [&](std::size_t member) {
      return hn::IfThenElse(restarts,
                            splat<Step>(sweep.first_summaries[check * summary_vectors + member]),
                            get(built, member));
    };
    put(latest(smallest) ^ latest(second_smallest), read, smallest);
    put(latest(second_smallest), read, second_smallest);
    put(latest(parity) ^ get(sweep.syndromes, check), read, parity);
    put(cap, built, smallest);
    put(cap, built, second_smallest);
    put(zero<Step>(), built, parity);
  }
}

HWY_INLINE Steps message_from(const Step* summary, Steps sent) {
  const Steps magnitude =
      get(summary, smallest) ^ hn::Min(hn::Abs(sent), get(summary, second_smallest));
  return times_sign(magnitude, sent ^ get(summary, parity));
}

HWY_INLINE void add_to_summary(Step* summary, Steps sent, Steps guess) {
  const Steps magnitude = hn::Abs(sent);
  const Steps least = get(summary, smallest);
  put(hn::Min(least, magnitude), summary, smallest);
  put(hn::Min(get(summary, second_smallest), hn::Max(least, magnitude)), summary, second_smallest);
  put(get(summary, parity) ^ ((sent & splat<Step>(sign_parity)) | guess), summary, parity);
}

/// What all the columns of an iteration share, by value, since a vector's store may alias anything.
struct ColumnSweep {
  Vec<std::uint16_t> least, span, key, multiplier;
  decltype(lanes_in(0)) restarts, is_new;
  Step* summaries;
};

/// `state` is the column's shift and then its messages. Returns the lanes that guess an error. With
/// a `degree`, the messages stay in registers between the two passes.
template <std::size_t degree>
HWY_INLINE LaneMask update_column(const ColumnSweep& sweep, std::span<const std::uint32_t> checks,
                                  Step prior_steps, std::uint16_t key, Step* state) {
  const std::size_t count = degree > 0 ? degree : checks.size();
  const Steps prior = splat<Step>(prior_steps);
  const auto draw = (hn::Set(Tag<std::uint16_t>(), key) ^ sweep.key) * sweep.multiplier;
  const Steps strength = hn::BitCast(Tag<Step>(), sweep.least + hn::MulHigh(draw, sweep.span));
  Steps shift = hn::MulFixedPoint15(strength, hn::IfThenZeroElse(sweep.is_new, get(state)));
  Steps kept[std::max<std::size_t>(degree, 1)];  // NOLINT(*-avoid-c-arrays)
#pragma GCC unroll 6
  for (std::size_t edge = 0; edge < count; ++edge) {
    const Steps message = message_from(sweep.summaries + 2 * summary_steps * checks[edge],
                                       hn::IfThenElse(sweep.restarts, prior, get(state, 1 + edge)));
    shift += message;
    if constexpr (degree > 0) {
      kept[edge] = message;
    } else {
      put(message, state, 1 + edge);
    }
  }
  const Steps limit = splat<Step>(RelayPlan::shift_limit);
  shift = hn::Clamp(shift, hn::Neg(limit), limit);
  put(shift, state);
  const Steps marginal = prior + shift;
  const auto is_error = marginal < splat<Step>(1);
  const Steps guess = hn::IfThenElseZero(is_error, splat<Step>(guess_parity));
#pragma GCC unroll 6
  for (std::size_t edge = 0; edge < count; ++edge) {
    const Steps sent = marginal - (degree > 0 ? kept[edge] : get(state, 1 + edge));
    put(sent, state, 1 + edge);
    add_to_summary(sweep.summaries + 2 * summary_steps * checks[edge] + summary_steps, sent, guess);
  }
  return static_cast<LaneMask>(bits_of<Step>(is_error));
}

void update_columns(const RelayPlan& plan, const RelaySweep& given) {
  const auto each_lane = [](const auto& values) {
    return hn::LoadU(Tag<std::uint16_t>(), values.data());
  };
  const ColumnSweep sweep = {each_lane(given.least),
                             each_lane(given.span),
                             each_lane(given.key),
                             each_lane(given.multiplier),
                             lanes_in(given.starts_leg),
                             lanes_in(given.starts_shot),
                             given.summaries};
  Step* state = given.columns;
  for (std::size_t column = 0; column < plan.priors.size(); ++column) {
    const std::span<const std::uint32_t> checks = plan.columns[column];
    const Step prior = plan.priors[column];
    const std::uint16_t key = plan.keys[column];
    const std::size_t degree = checks.size();
    given.guesses[column] = degree == 3   ? update_column<3>(sweep, checks, prior, key, state)
                            : degree == 2 ? update_column<2>(sweep, checks, prior, key, state)
                            : degree == 4 ? update_column<4>(sweep, checks, prior, key, state)
                            : degree == 5 ? update_column<5>(sweep, checks, prior, key, state)
                            : degree == 6 ? update_column<6>(sweep, checks, prior, key, state)
                                          : update_column<0>(sweep, checks, prior, key, state);
    state += (1 + degree) * width;
  }
}

LaneMask iterate_relay(const RelayPlan& plan, const RelaySweep& sweep) {
  turn_summaries_over(plan, sweep);
  update_columns(plan, sweep);
  Steps unmet = zero<Step>();
  for (std::size_t check = 0; check < plan.columns.width; ++check) {
    unmet |= get(sweep.summaries + (2 * check + 1) * summary_steps, parity) ^
             get(sweep.syndromes, check);
  }
  return static_cast<LaneMask>(bits_of<Step>((unmet & splat<Step>(guess_parity)) == zero<Step>()));
}

RelayKernel own_relay_kernel() { return {width, iterate_relay}; }

}  // namespace
}  // namespace ldpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldpc::cpu {

RelayKernel relay_kernel(Isa isa) { return LDPC_FOR_ISA(isa, own_relay_kernel)(); }

}  // namespace ldpc::cpu
#endif
