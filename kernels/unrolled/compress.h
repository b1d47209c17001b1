// The min-sum messages of a row have two magnitudes, and at most one message has the larger. So two
// bits an edge are enough, which lets most messages of a 64800-bit code stay on the chip.
#pragma once

#include "check_node/check_node.h"

#if FRAMES_PER_WORD == 2

// Each frame has a low and a high byte in every word. The low bytes hold the smaller magnitude,
// then a flag for each edge that has the larger. The high bytes hold the larger, then the signs.

// Fills each byte with copies of its top bit.
INLINE u32 spread_top_bits(u32 word) { return permute_bytes(word, 0, 0xba98); }

// Times this, the inverse of 255, a byte of 0xff becomes 1 and carries nothing.
#define ONE_FOR_FULL_BYTE 0xfefefeffu

INLINE void compress_messages(const Word* messages, int degree, u32* words) {
  const Word smaller = word_min(word_abs(messages[0]), word_abs(messages[1]));
  // The smaller ones cancel in pairs.
  Word larger = degree % 2 == 0 ? smaller : 0;
  FOR_EACH_EDGE(edge, degree) larger ^= messages[edge];
  words[0] = smaller + (larger & ~SIGN_BITS) * 256;

  // Adding this carries into the low byte's top bit from any larger magnitude.
  const Word headroom = word_of_steps(127) - smaller;
  FOR_EACH_EDGE(edge, degree) {
    const int place = MAGNITUDE_BITS + edge;
    // Multiplying leaves the logic pipe, the busier one, to the minima.
    const u32 bits = spread_top_bits(messages[edge] + headroom) * (ONE_FOR_FULL_BYTE << place % 8);
    words[place / 8] = place % 8 == 0 ? bits : words[place / 8] + bits;
  }
}

INLINE void expand_messages(const u32* words, int degree, Word* messages) {
  const Word smaller = words[0] & (MESSAGE_BITS & ~SIGN_BITS);
  const Word minus_larger = blend_bits(MESSAGE_BITS & ~SIGN_BITS, words[0] >> 8, SIGN_BITS);
  FOR_EACH_EDGE(edge, degree) {
    // The flag picks a message's low byte, and the sign its high one.
    const int place = MAGNITUDE_BITS + edge;
    const u32 picks = spread_top_bits(words[place / 8] << (7 - place % 8));
    messages[edge] = blend_bits(picks, minus_larger, smaller);
  }
}

#else

// The two magnitudes have a word each. Further words hold each edge's sign, and below it a flag for
// the larger.
INLINE void compress_messages(const Word* messages, int degree, u32* words) {
  const Word smaller = word_min(word_abs(messages[0]), word_abs(messages[1]));
  Word larger = degree % 2 == 0 ? smaller : 0;
  FOR_EACH_EDGE(edge, degree) {
    larger ^= messages[edge];
    // Magnitudes order like integers, so this borrows from the top bit for the larger alone.
    const u32 flag = (smaller - (messages[edge] & ~SIGN_BITS)) >> 31;
    const u32 bits = ((messages[edge] & SIGN_BITS) | flag << 30) >> 2 * (edge % 16);
    words[2 + edge / 16] = edge % 16 == 0 ? bits : words[2 + edge / 16] | bits;
  }
  words[0] = smaller;
  words[1] = larger & ~SIGN_BITS;
}

INLINE void expand_messages(const u32* words, int degree, Word* messages) {
  FOR_EACH_EDGE(edge, degree) {
    const u32 bits = words[2 + edge / 16] << 2 * (edge % 16);
    messages[edge] = (bits & 1u << 30 ? words[1] : words[0]) | (bits & SIGN_BITS);
  }
}

#endif
