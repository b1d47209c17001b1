#pragma once

#include <cstdint>

#include "plan/plan.hpp"

namespace ldpc::sim {

/// The Eb/N0 in dB at which BPSK over AWGN gives this frame error rate, interpolated between points
/// of `errors` errors each. Throws InputError if no Eb/N0 within 20 dB of capacity does.
double required_ebn0_db(const Plan& plan, const Execution& execution, double fer,
                        std::uint64_t errors);

}  // namespace ldpc::sim
