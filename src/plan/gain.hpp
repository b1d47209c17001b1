#pragma once

#include <cstddef>

#include "ldpc/llr.hpp"
#include "plan/plan.hpp"
#include "support/host_dialect.hpp"

// kernels/front_end/gain.h, compiled for the host.
namespace ldpc::gain {

using namespace host_dialect;

#define INLINE LDPC_KERNEL_INLINE
#include "../../kernels/front_end/gain.h"
#undef INLINE

/// For the plan's frames in this format.
inline GainRule rule_of(const Plan& plan, LlrFormat format) {
  const Numbers& numbers = plan.numbers;
  const bool has_step = numbers.llr_step != 0 && format != LlrFormat::i8;
  return {.rate = plan.rate,
          .steps_per_llr = numbers.steps_per_llr,
          .fixed_gain = has_step ? 1 / numbers.llr_step : 1,
          .fixed_step = has_step ? numbers.llr_step : 1,
          .doubts = plan.has_second_try() ? 1U : 0U};
}

}  // namespace ldpc::gain
