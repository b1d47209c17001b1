#pragma once

#include <string>

#include "gpu/runtime/device.hpp"

// NVRTC, which needs no driver. Each function throws BackendError where it is not installed.
namespace ldpc::cuda {

/// The CUBIN or PTX for a compute capability times ten, from the disk cache if it is there.
std::string compile(const gpu::Source& source, int architecture);

bool is_cached(const gpu::Source& source, int architecture);

}  // namespace ldpc::cuda
