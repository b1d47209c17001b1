#pragma once

#include <string>
#include <vector>

#include "gpu/specialised_storage.hpp"

namespace ldpc::gpu {

/// The definitions of the three lists of steps in kernels/specialised_decoder.h.
std::string define_steps(const Wiring& wiring, const Storage& storage,
                         const std::vector<ColumnSource>& sources, bool knows_status);

}  // namespace ldpc::gpu
