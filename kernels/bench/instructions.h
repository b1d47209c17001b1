// Repeats one instruction. The host defines STEP, as one of the macros below, and CHAINS: many
// independent chains show the throughput, and one shows the latency.
#include "dialect.h"
#include INSTRUCTIONS_HEADER

// The value of an assignment to volatile memory would be loaded again.
INLINE u32 store(volatile SHARED u32* place, u32 value) {
  *place = value;
  return value;
}

// Each makes a new x. The operands y and z change from step to step, and `odd` alternates, so that
// the compiler can merge no two steps.
#define INTEGER_MIN_MAX (odd ? (x < y ? x : y) : (x > y ? x : y))
#define COMPARE_AND_SELECT (x < y ? z : x)
#define LOGIC ((x & y) ^ z)
#define HALF_MIN_MAX (odd ? half2_min(x, y) : half2_max(x, y))
#define HALF_MIN_XOR_SIGN half2_min_xor_sign(x, y)
#define HALF_FMA half2_fma(x, y, z)
#define PERMUTE permute_bytes(x, y, 0x2541)
#define COMPARE_AND_BALLOT warp_ballot(x != y)
#define SHARED_LOAD (*(volatile SHARED u32*)((SHARED u8*)memory + x))
#define SHARED_STORE store((volatile SHARED u32*)memory + THREAD_INDEX, x)
#define FLOAT_FMA float_bits(fma(bits_float(x), bits_float(y), bits_float(z)))
#define MULTIPLY_THEN_ADD float_bits(bits_float(x) * bits_float(y) + bits_float(z))

#define OPERANDS 8

// `operands` holds OPERANDS words, and then zeros.
KERNEL repeat(u32 rounds, GLOBAL const u32* operands, GLOBAL u32* results) {
  SHARED_ARRAY(u32, memory, MOST_THREADS);
  memory[THREAD_INDEX] = 4 * THREAD_INDEX;
  u32 values[OPERANDS];
  u32 chains[CHAINS];
  UNROLL for (int i = 0; i < OPERANDS; ++i) values[i] = operands[i] + THREAD_INDEX;
  UNROLL for (int i = 0; i < CHAINS; ++i) chains[i] = operands[OPERANDS + i] + 4 * THREAD_INDEX;
  NO_UNROLL for (u32 round = 0; round < rounds; ++round) {
    UNROLL for (int step = 0; step < STEPS_PER_ROUND; ++step) {
      const bool odd = step / CHAINS % 2;
      const u32 x = chains[step % CHAINS];
      const u32 y = values[step / CHAINS % OPERANDS];
      const u32 z = values[(step / CHAINS + 3) % OPERANDS];
      chains[step % CHAINS] = STEP;
    }
  }
  u32 result = 0;
  UNROLL for (int i = 0; i < CHAINS; ++i) result += chains[i];
  results[BLOCK_INDEX * THREAD_COUNT + THREAD_INDEX] = result;
}
