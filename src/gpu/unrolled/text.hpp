#pragma once

#include <string>

#include "gpu/unrolled/kernel.hpp"

namespace ldpc::gpu {

/// The definitions that kernels/unrolled/decoder.h asks for.
std::string definitions_of(const UnrolledKernel& kernel, const Plan& plan);

}  // namespace ldpc::gpu
