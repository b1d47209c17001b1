// Counts the posterior updates `value + magnitude * scale` whose bits a fused multiply-add changes.
#include "dialect.h"

// Evenly from 0 to 16.
INLINE float spread_out(u32 index, u32 multiplier) {
  return (float)(index * multiplier >> 8) * 0x1p-20f;
}

KERNEL count_changed(float scale, GLOBAL u32* count) {
  const u32 index = BLOCK_INDEX * THREAD_COUNT + THREAD_INDEX;
  const float value = spread_out(index, 0x9e3779b9u) - 8;
  const float magnitude = spread_out(index, 0x6a09e667u);
  if (fma(magnitude, scale, value) != magnitude * scale + value) ATOMIC_ADD(count, 1u);
}
