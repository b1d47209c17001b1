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
  const Steps is_negative = hn::BroadcastSignBit(sent ^ get(summary, parity));
  return (magnitude ^ is_negative) - is_negative;
}

HWY_INLINE void add_to_summary(Step* summary, Steps sent, Steps guess) {
  const Steps magnitude = hn::Abs(sent);
  const Steps least = get(summary, smallest);
  put(hn::Min(least, magnitude), summary, smallest);
  put(hn::Min(get(summary, second_smallest), hn::Max(least, magnitude)), summary, second_smallest);
  put(get(summary, parity) ^ ((sent & splat<Step>(sign_parity)) | guess), summary, parity);
}

void update_columns(const RelayPlan& plan, const RelaySweep& sweep) {
  const Tag<std::uint16_t> unsigned_tag;
  const auto least = hn::LoadU(unsigned_tag, sweep.least.data());
  const auto span = hn::LoadU(unsigned_tag, sweep.span.data());
  const auto key = hn::LoadU(unsigned_tag, sweep.key.data());
  const auto multiplier = hn::LoadU(unsigned_tag, sweep.multiplier.data());
  const auto restarts = lanes_in(sweep.starts_leg);
  const auto is_new = lanes_in(sweep.starts_shot);
  const Steps limit = splat<Step>(RelayPlan::shift_limit);
  Step* const summaries = sweep.summaries;
  Step* state = sweep.columns;
  for (std::size_t column = 0; column < plan.priors.size(); ++column) {
    const std::span<const std::uint32_t> checks = plan.columns[column];
    const Steps prior = splat<Step>(plan.priors[column]);
    const auto draw = (hn::Set(unsigned_tag, plan.keys[column]) ^ key) * multiplier;
    const Steps strength = hn::BitCast(Tag<Step>(), least + hn::MulHigh(draw, span));
    Steps shift = hn::MulFixedPoint15(strength, hn::IfThenZeroElse(is_new, get(state)));
    Step* edge = state + width;
    for (const std::size_t check : checks) {
      const Steps message = message_from(summaries + 2 * check * summary_steps,
                                         hn::IfThenElse(restarts, prior, get(edge)));
      shift += message;
      put(message, edge);
      edge += width;
    }
    shift = hn::Clamp(shift, hn::Neg(limit), limit);
    put(shift, state);
    const Steps marginal = prior + shift;
    const auto is_error = marginal < splat<Step>(1);
    sweep.guesses[column] = static_cast<LaneMask>(bits_of<Step>(is_error));
    const Steps guess = hn::IfThenElseZero(is_error, splat<Step>(guess_parity));
    state += width;
    for (const std::size_t check : checks) {
      const Steps sent = marginal - get(state);
      put(sent, state);
      add_to_summary(summaries + (2 * check + 1) * summary_steps, sent, guess);
      state += width;
    }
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
