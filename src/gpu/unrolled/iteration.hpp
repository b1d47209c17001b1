#pragma once

#include <string>

#include "gpu/unrolled/calls.hpp"

namespace ldpc::gpu {

/// The definitions of ITERATION_STEPS and SYNDROME_STEPS in kernels/unrolled/decoder.h.
std::string define_steps(const ThreadMap& map, const Routes& routes, const Storage& storage,
                         const Calls& calls, bool knows_status);

}  // namespace ldpc::gpu
