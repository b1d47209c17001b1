// NVIDIA instructions, from sm_86 on, that have no portable spelling. CUDA and NVIDIA's OpenCL
// both accept them. The tests' emulator brings its own.
#pragma once

#include "dialect.h"

#ifndef PTX_IS_EMULATED

#define PTX_BINARY(name, instruction)                                \
  INLINE u32 name(u32 a, u32 b) {                                    \
    u32 result;                                                      \
    asm(instruction " %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b)); \
    return result;                                                   \
  }

PTX_BINARY(half2_add, "add.rn.f16x2")
PTX_BINARY(half2_subtract, "sub.rn.f16x2")
PTX_BINARY(half2_multiply, "mul.rn.f16x2")
PTX_BINARY(half2_min, "min.f16x2")
PTX_BINARY(half2_max, "max.f16x2")
PTX_BINARY(half2_min_xor_sign, "min.xorsign.abs.f16x2")
PTX_BINARY(half2_equal_mask, "set.eq.u32.f16x2")
PTX_BINARY(half2_less_mask, "set.lt.u32.f16x2")
PTX_BINARY(float_min_xor_sign, "min.xorsign.abs.f32")
// A subtraction that the optimiser cannot turn into logic, whose pipe is the busier one.
PTX_BINARY(integer_subtract, "sub.u32")

INLINE u32 half2_fma(u32 a, u32 b, u32 c) {
  u32 result;
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
}

// The assembler folds these two into the instruction that uses the result.
INLINE u32 half2_abs(u32 a) {
  u32 result;
  asm("abs.f16x2 %0, %1;" : "=r"(result) : "r"(a));
  return result;
}

INLINE u32 half2_negate(u32 a) {
  u32 result;
  asm("neg.f16x2 %0, %1;" : "=r"(result) : "r"(a));
  return result;
}

// Fills each half with copies of its bit 7.
INLINE u32 spread_bit_7(u32 a) {
  u32 result;
  asm("prmt.b32 %0, %1, 0, 0xaa88;" : "=r"(result) : "r"(a));
  return result;
}

// Every thread of the block must take part in these two.
INLINE u32 warp_or(u32 bits) {
  u32 result;
  asm volatile("redux.sync.or.b32 %0, %1, 0xffffffff;" : "=r"(result) : "r"(bits));
  return result;
}

INLINE u32 warp_ballot(u32 condition) {
  u32 result;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(result)
               : "r"(condition));
  return result;
}

INLINE void prefetch_to_l2(GLOBAL const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// For words that are not to take the place of others in the caches.
INLINE u32 load_streaming(GLOBAL const u32* address) {
  u32 value;
  asm volatile("ld.global.cs.u32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}

INLINE void store_streaming(GLOBAL u32* address, u32 value) {
  asm volatile("st.global.cs.u32 [%0], %1;" : : "l"(address), "r"(value));
}

// The same value, but the optimiser shares no work between two calls, and hoists none from a loop.
INLINE u32 opaque(u32 value) {
  asm volatile("" : "+r"(value));
  return value;
}

#endif
