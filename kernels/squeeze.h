// The min-sum messages of a row have two magnitudes, and at most one message has the larger. So two
// bits an edge are enough, which lets the messages of a 64800-bit code stay on the chip.
//
// The first word packs the magnitudes. Each further word has eight edges, with the signs in the
// high byte of each frame, and in the low byte the flags of the larger magnitude.
#pragma once

#include "check_node.h"

#if FRAMES_PER_WORD == 2

#define SIGN_AND_FLAG 0x80808080u

INLINE void squeeze_messages(const Word* messages, int degree, u32* words) {
  const Word smaller = word_min(word_abs(messages[0]), word_abs(messages[1]));
  // Adding this carries into the flag from any larger magnitude.
  const Word headroom = word_of_steps(127) - smaller;
  // The smaller ones cancel in pairs.
  Word larger = degree % 2 == 0 ? smaller : 0;
  UNROLL for (int edge = degree - 1; edge >= 0; --edge) {
    const u32 later = edge == degree - 1 || edge % 8 == 7 ? 0 : words[1 + edge / 8];
    words[1 + edge / 8] = (later >> 1) + ((messages[edge] + headroom) & SIGN_AND_FLAG);
    larger ^= messages[edge];
  }
  words[0] = pack_messages(smaller, larger & ~SIGN_BITS);
}

INLINE void expand_messages(const u32* words, int degree, Word* messages) {
  Word smaller;
  Word larger;
  unpack_messages(words[0], &smaller, &larger);
  FOR_EACH_EDGE(edge, degree) {
    const u32 bits = words[1 + edge / 8] << edge % 8;
    const u32 is_larger = spread_bit_7(bits);
    messages[edge] = (larger & is_larger) | (smaller & ~is_larger) | (bits & SIGN_BITS);
  }
}

#endif
