#pragma once

#include <string>
#include <string_view>

#include "gpu/runtime/device.hpp"

namespace ldpc::gpu {

/// The program made of `definitions` and then kernels/`file`, with each `#include "name"` replaced
/// by kernels/name, once: run-time compilers find no headers.
Source assemble(std::string_view file, std::string_view definitions = {});

}  // namespace ldpc::gpu
