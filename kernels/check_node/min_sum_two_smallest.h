// Min-sum by the sign parity and the two smallest magnitudes of a row. The four variants differ
// only in how they take an edge in (`take_edge`) and hand its message out (`message_for`).
#pragma once

typedef struct {
  Word smallest;
  Word second;
  // Only the sign bits count.
  Word parity;
} RowSummary;

#if VARIANT == VARIANT_CONDITIONAL || VARIANT == VARIANT_TERNARY
// These two compare, so they work on one frame at a time.
#define PARTS FRAMES_PER_WORD
#define PART_SIGNS FIELD_SIGN
INLINE Word part_of(Word word, int part) { return word_field(word, part); }
#else
#define PARTS 1
#define PART_SIGNS SIGN_BITS
INLINE Word part_of(Word word, int part) { return word; }
#endif

// `shaped` holds the messages for the row's two smallest magnitudes.

#if VARIANT == VARIANT_CONDITIONAL

INLINE void take_edge(RowSummary* row, Word value) {
  Word magnitude = value;
  if (value >= PART_SIGNS) {
    magnitude -= PART_SIGNS;
    row->parity = PART_SIGNS - row->parity;
  }
  if (magnitude < row->smallest) {
    row->second = row->smallest;
    row->smallest = magnitude;
  } else if (magnitude < row->second) {
    row->second = magnitude;
  }
}

INLINE Word message_for(const RowSummary* row, const RowSummary* shaped, Word value) {
  Word message = shaped->smallest;
  if ((value & ~PART_SIGNS) == row->smallest) message = shaped->second;
  if ((value >= PART_SIGNS) != (row->parity != 0)) message += PART_SIGNS;
  return message;
}

#elif VARIANT == VARIANT_TERNARY

#ifdef __OPENCL_VERSION__
INLINE Word choose(bool condition, Word then, Word otherwise) {
  return select(otherwise, then, (u32)condition);
}
#else
INLINE Word choose(bool condition, Word then, Word otherwise) {
  return condition ? then : otherwise;
}
#endif

INLINE void take_edge(RowSummary* row, Word value) {
  const Word magnitude = value & ~PART_SIGNS;
  const bool wins = magnitude < row->smallest;
  row->second =
      choose(wins, row->smallest, choose(magnitude < row->second, magnitude, row->second));
  row->smallest = choose(wins, magnitude, row->smallest);
  row->parity = choose(value >= PART_SIGNS, PART_SIGNS - row->parity, row->parity);
}

INLINE Word message_for(const RowSummary* row, const RowSummary* shaped, Word value) {
  const Word message =
      choose((value & ~PART_SIGNS) == row->smallest, shaped->second, shaped->smallest);
  return choose((value >= PART_SIGNS) != (row->parity != 0), message + PART_SIGNS, message);
}

#elif VARIANT == VARIANT_BIT_TWIDDLE

// All magnitude bits of the frames where a >= b. The sign bits stop a borrow between frames.
INLINE Word at_least_mask(Word a, Word b) {
  const Word signs = ((a | SIGN_BITS) - b) & SIGN_BITS;
  return signs - (signs >> (FIELD_BITS - 1));
}

INLINE Word blend(Word mask, Word then, Word otherwise) {
  return otherwise ^ ((then ^ otherwise) & mask);
}

INLINE void take_edge(RowSummary* row, Word value) {
  const Word magnitude = value & ~SIGN_BITS;
  const Word loses = at_least_mask(magnitude, row->smallest);
  const Word larger = blend(loses, magnitude, row->smallest);
  row->smallest = blend(loses, row->smallest, magnitude);
  row->second = blend(at_least_mask(larger, row->second), row->second, larger);
  row->parity ^= value;
}

INLINE Word message_for(const RowSummary* row, const RowSummary* shaped, Word value) {
  const Word is_smallest = at_least_mask(row->smallest, value & ~SIGN_BITS);
  return blend(is_smallest, shaped->second, shaped->smallest) | ((row->parity ^ value) & SIGN_BITS);
}

#else

INLINE void take_edge(RowSummary* row, Word value) {
  row->second = word_min(row->second, word_max(row->smallest, word_abs(value)));
  row->smallest = word_min(row->smallest, word_abs(value));
  row->parity ^= value;
}

INLINE Word message_for(const RowSummary* row, const RowSummary* shaped, Word value) {
  const Word signs = row->parity & SIGN_BITS;
  return word_if_equal(word_abs(value), row->smallest, shaped->second | signs,
                       shaped->smallest | signs) ^
         (value & SIGN_BITS);
}

#endif

INLINE void find_messages(const Word* values, Word* messages, int degree, bool last_is_capped,
                          const Constants* constants) {
  FOR_EACH_EDGE(edge, degree) messages[edge] = 0;
  UNROLL for (int part = 0; part < PARTS; ++part) {
    const Word cap = part_of(constants->cap, part);
    RowSummary row = {cap, cap, 0};
    FOR_EACH_EDGE(edge, degree) take_edge(&row, part_of(values[edge], part));
    const RowSummary shaped = {shape(row.smallest, constants), shape(row.second, constants), 0};
    FOR_EACH_EDGE(edge, degree) {
      const Word message = message_for(&row, &shaped, part_of(values[edge], part));
      messages[edge] |= message << (FIELD_BITS * part);
    }
  }
}
