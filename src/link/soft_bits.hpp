#pragma once

#include <cstdint>

// kernels/link/soft_bits.h, compiled for the host.
namespace ldpc::nr::kernel {

using u32 = std::uint32_t;

#define INLINE inline
#include "../../kernels/link/soft_bits.h"
#undef INLINE

}  // namespace ldpc::nr::kernel
