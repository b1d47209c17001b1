#pragma once

#include <string>

#include "gpu/runtime/device.hpp"

// NVRTC, which needs no driver. Each function throws BackendError where it is not installed.
namespace ldpc::cuda {

/// Such as "13.0".
std::string compiler_version();

/// The CUBIN for a compute capability times ten, from the disk cache if it is there.
std::string compile(const gpu::Source& source, int architecture);

bool is_cached(const gpu::Source& source, int architecture);

}  // namespace ldpc::cuda
