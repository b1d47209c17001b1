#pragma once

#include <string>

#include "gpu/unrolled/kernel.hpp"

namespace ldpc::gpu {

/// The definitions that kernels/unrolled/decoder.h asks for.
std::string definitions_of(const UnrolledKernel& kernel, const Request& request);

}  // namespace ldpc::gpu
