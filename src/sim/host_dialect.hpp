#pragma once

#include "support/host_dialect.hpp"

// kernels/sim/channel.h, compiled for the host.
namespace ldpc::sim::kernel {

using namespace host_dialect;

#define INLINE LDPC_KERNEL_INLINE
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 32")

INLINE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

#include "sim/channel.h"

#undef INLINE
#undef GLOBAL
#undef UNROLL

}  // namespace ldpc::sim::kernel
