// Highway's settings. Include this before any of its headers.
#pragma once

// Each Highway target costs compile time, so only these are built.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128))
// Under older g++ Highway would fall back on one-lane vectors, which have no shuffles.
#define HWY_BROKEN_EMU128 0
#ifdef __aarch64__
// NEON is always there. Run-time dispatch would add a target attribute, which g++ leaves off
// implicit constructors and then refuses to inline into them; this is Highway's switch for it.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
// Instrumenting every inlined copy of the vector operations takes the compiler minutes.
#include <hwy/base.h>
#undef HWY_INLINE
#undef HWY_FLATTEN
#define HWY_INLINE inline
#define HWY_FLATTEN
#endif
