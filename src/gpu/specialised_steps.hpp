#pragma once

#include <string>

#include "gpu/specialised_calls.hpp"

namespace ldpc::gpu {

/// The definitions of ITERATION_STEPS and SYNDROME_STEPS in kernels/specialised_decoder.h.
std::string define_steps(const Wiring& wiring, const Routes& routes, const Storage& storage,
                         const Calls& calls, bool knows_status);

}  // namespace ldpc::gpu
