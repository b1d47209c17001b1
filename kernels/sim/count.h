// Compares decoded messages with the sent ones.
#include "dialect.h"
#include "sim/channel.h"

// Each frame has 2^`lane_bits` threads. `bit_errors`, one for each frame, and `totals` start at 0.
// A status is a FrameStatus: 16 bits of iterations, then `converged`.
KERNEL count_errors(ChannelPoint point, u64 first_frame, u32 frames, u32 message_bytes,
                    u32 lane_bits, GLOBAL const u8* messages, GLOBAL const u8* decoded,
                    GLOBAL const u32* status, GLOBAL u32* bit_errors, GLOBAL u32* totals) {
  enum { total_frame_errors, total_bit_errors, total_undetected, total_iterations };
  const u32 thread = BLOCK_INDEX * THREAD_COUNT + THREAD_INDEX;
  const u32 frame = thread >> lane_bits;
  const u32 lane = thread - (frame << lane_bits);
  if (frame >= frames) return;

  const PoolRows rows = pool_rows(point, first_frame + frame, message_bytes);
  GLOBAL const u8* message = decoded + (u64)frame * message_bytes;
  u32 wrong = 0;
  for (u32 byte = lane; byte < message_bytes; byte += 1u << lane_bits) {
    wrong += count_ones(message[byte] ^ pool_sum(messages, rows, byte));
  }

  if (lane == 0) ATOMIC_ADD(totals + total_iterations, status[frame] & 0xffffu);
  if (wrong == 0) return;
  ATOMIC_ADD(totals + total_bit_errors, wrong);
  const bool first_to_find = ATOMIC_ADD(bit_errors + frame, wrong) == 0;
  if (!first_to_find) return;
  ATOMIC_ADD(totals + total_frame_errors, 1u);
  if (status[frame] & 0x10000u) ATOMIC_ADD(totals + total_undetected, 1u);
}
