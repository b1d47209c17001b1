#pragma once

#include <optional>

#include "gpu/design.hpp"

namespace ldpc::gpu {

/// The host's side of kernels/specialised_decoder.h. Empty if the plan cannot be unrolled. A kernel
/// that need not know the status can skip the bits of degree 1.
std::optional<Design> design_specialised_decoder(const Request& request, bool knows_status);

}  // namespace ldpc::gpu
