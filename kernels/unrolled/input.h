// Two quicker ways for the unrolled decoder to read columns than one value a thread. The host
// says which columns take them (src/gpu/unrolled/load.cpp).
#pragma once

#include "decoder/group.h"

#define LOADS_IN_FLIGHT 16

// The run is the columns that follow each other both in the frame and in shared memory. It is read
// four bytes at a time, and in two halves, so that the other columns' loads can go between them.
#if RUN_LENGTH > 0

#define RUN_QUADS (RUN_LENGTH / WORDS_PER_QUAD)
#define RUN_TURNS ((RUN_QUADS + THREADS - 1) / THREADS)

typedef struct {
  bool is_aligned;
  u32 bytes[RUN_TURNS][FRAMES_PER_WORD];
} Run;

INLINE bool has_turn(u32 turn) {
  return turn < RUN_QUADS / THREADS || turn * THREADS + THREAD_INDEX < RUN_QUADS;
}

INLINE void start_run(Run* run, const PackInput* input) {
  run->is_aligned =
      ((u64)(input->frames[0] + RUN_SOURCE) | (u64)(input->frames[1] + RUN_SOURCE)) % 4 == 0;
  UNROLL for (u32 turn = 0; turn < RUN_TURNS; ++turn) {
    FOR_EACH_FRAME(frame) {
      GLOBAL const u32* const quads = (GLOBAL const u32*)(input->frames[frame] + RUN_SOURCE);
      run->bytes[turn][frame] =
          run->is_aligned && has_turn(turn) ? quads[turn * THREADS + THREAD_INDEX] : 0;
    }
  }
}

// Each half is one frame's byte `place`.
INLINE Word word_of_bytes(const PackInput* input, const u32* bytes, u32 place, Word limit) {
  const u32 biased =
      permute_bytes(bytes[0] ^ 0x80808080, bytes[1] ^ 0x80808080, 0x400 + 0x101 * place);
  return input_in_steps(input, word_subtract(biased & word_of_steps(255), word_of_steps(128)),
                        limit);
}

INLINE void finish_run(const Run* run, Group* group, const PackInput* input) {
  SHARED Word* const words = group->shared + RUN_LOCATION;
  if (!run->is_aligned) {
    _Pragma("unroll 4") for (u32 first = 0; first < RUN_LENGTH; first += THREADS) {
      words[first + THREAD_INDEX] =
          read_input(group, input, RUN_SOURCE, 1, 0, first + THREAD_INDEX);
    }
    return;
  }
  const Word limit = group->job.constants.input_limit;
  UNROLL for (u32 turn = 0; turn < RUN_TURNS && has_turn(turn); ++turn) {
    const u32* const bytes = run->bytes[turn];
    ((SHARED Quad*)words)[turn * THREADS + THREAD_INDEX] =
        make_quad(word_of_bytes(input, bytes, 0, limit), word_of_bytes(input, bytes, 1, limit),
                  word_of_bytes(input, bytes, 2, limit), word_of_bytes(input, bytes, 3, limit));
  }
}

#else

typedef int Run;
INLINE void start_run(Run* run, const PackInput* input) {}
INLINE void finish_run(const Run* run, Group* group, const PackInput* input) {}

#endif

// Reads the columns whose bits lie far apart in the frame, as DVB's parity does, in an order that
// keeps a warp's loads together.
INLINE void gather_inputs(Group* group, const PackInput* input) {
  GLOBAL const GatheredInput* const list =
      (GLOBAL const GatheredInput*)(group->table + GATHERED_LIST) + THREAD_INDEX / PACKS;
  NO_UNROLL for (int first = 0; first < GATHERED_COLUMNS; first += LOADS_IN_FLIGHT) {
    GatheredInput items[LOADS_IN_FLIGHT];
    Word values[LOADS_IN_FLIGHT];
    UNROLL for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      items[i] = list[(first + i < GATHERED_COLUMNS ? first + i : first) * (THREADS / PACKS)];
      values[i] = read_input(group, input, 0, 1, 0, items[i].source);
    }
    UNROLL for (int i = 0; i < LOADS_IN_FLIGHT; ++i) {
      const u32 word = (items[i].location & ~LOCATION_IS_GLOBAL) * PACKS + THREAD_PACK;
      if (items[i].location & LOCATION_IS_GLOBAL) {
        group->scratch[word] = values[i];
      } else {
        group->shared[word] = values[i];
      }
    }
  }
}
