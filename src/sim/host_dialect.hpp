#pragma once

#include <bit>
#include <cstdint>

// kernels/sim/channel.h, compiled for the host.
namespace ldpc::sim::kernel {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

// Always inlined, so each function takes the instruction set of the loop that calls it.
#define INLINE inline __attribute__((always_inline))
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 32")

INLINE u32 float_bits(float value) { return std::bit_cast<u32>(value); }
INLINE float bits_float(u32 bits) { return std::bit_cast<float>(bits); }
INLINE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

#include "sim/channel.h"

#undef INLINE
#undef GLOBAL
#undef UNROLL

}  // namespace ldpc::sim::kernel
