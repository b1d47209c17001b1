#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "support/simd.hpp"

namespace ldpc::cpu {

/// Best first.
enum class Isa : std::uint8_t { avx512, avx2, sse4, neon, portable };

inline constexpr std::size_t max_vector_bytes = 64;

}  // namespace ldpc::cpu

/// The copy of a function that `hwy/foreach_target.h` compiled for `isa`.
#define LDPC_FOR_ISA(isa, function)                                                    \
  (std::array<decltype(&HWY_STATIC_DISPATCH(function)), 5>{                            \
      HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_SSE4(function), \
      HWY_CHOOSE_NEON(function), HWY_CHOOSE_FALLBACK(function)}                        \
       .at(static_cast<std::size_t>(isa)))
