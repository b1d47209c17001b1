#pragma once

#include <optional>

#include "gpu/kernel/design.hpp"

namespace ldpc::gpu {

/// The host's side of kernels/unrolled/decoder.h. Empty if the plan cannot be unrolled. A kernel
/// that need not know the status can skip the bits of degree 1.
std::optional<Design> design_unrolled_decoder(const Request& request, bool knows_status);

}  // namespace ldpc::gpu
