// Min-sum by prefixes and suffixes of one operation that yields the sign and the minimum together:
// under three instructions an edge where the device has it.
#pragma once

#if TREE == 1
// The two chains meet in the middle, and the results come from there outwards.
INLINE void find_messages(const Word* values, Word* messages, int degree, bool last_is_capped,
                          const Constants* constants) {
  const int middle = degree / 2;
  Word later = constants->cap;
  UNROLL for (int edge = degree - 1; edge >= middle; --edge) {
    messages[edge] = later;
    later =
        last_is_capped && edge == degree - 1 ? values[edge] : word_min_sign(values[edge], later);
  }
  Word earlier = values[0];
  UNROLL for (int edge = 1; edge < middle; ++edge) {
    messages[edge] = earlier;
    earlier = word_min_sign(earlier, values[edge]);
  }
  if (degree > 1) {
    UNROLL for (int edge = middle; edge < degree; ++edge) {
      messages[edge] = word_min_sign(earlier, messages[edge]);
      earlier = word_min_sign(earlier, values[edge]);
    }
    UNROLL for (int edge = middle - 1; edge > 0; --edge) {
      messages[edge] = word_min_sign(later, messages[edge]);
      later = word_min_sign(later, values[edge]);
    }
    messages[0] = later;
  }
  FOR_EACH_EDGE(edge, degree) messages[edge] = shape(messages[edge], constants);
}
#elif TREE == 2
// One chain follows the loads, and the results come back along it.
INLINE void find_messages(const Word* values, Word* messages, int degree, bool last_is_capped,
                          const Constants* constants) {
  Word earlier = values[0];
  UNROLL for (int edge = 1; edge < degree; ++edge) {
    messages[edge] = earlier;
    earlier = word_min_sign(earlier, values[edge]);
  }
  Word later = constants->cap;
  UNROLL for (int edge = degree - 1; edge > 0; --edge) {
    messages[edge] = word_min_sign(later, messages[edge]);
    later =
        last_is_capped && edge == degree - 1 ? values[edge] : word_min_sign(values[edge], later);
  }
  messages[0] = later;
  FOR_EACH_EDGE(edge, degree) messages[edge] = shape(messages[edge], constants);
}
#elif TREE == 3
// Pairs, then a chain over the pairs.
INLINE void find_messages(const Word* values, Word* messages, int degree, bool last_is_capped,
                          const Constants* constants) {
  Word earlier = constants->cap;
  UNROLL for (int edge = 0; edge < degree; edge += 2) {
    messages[edge] = earlier;
    earlier = word_min_sign(
        earlier, edge + 1 < degree ? word_min_sign(values[edge], values[edge + 1]) : values[edge]);
  }
  Word later = 0;
  UNROLL for (int edge = (degree - 1) / 2 * 2; edge >= 0; edge -= 2) {
    const bool is_last = edge + 2 >= degree;
    const Word outside = is_last ? messages[edge] : word_min_sign(later, messages[edge]);
    const Word pair =
        edge + 1 < degree ? word_min_sign(values[edge], values[edge + 1]) : values[edge];
    later = is_last ? pair : word_min_sign(later, pair);
    messages[edge] = edge + 1 < degree ? word_min_sign(outside, values[edge + 1]) : outside;
    if (edge + 1 < degree) messages[edge + 1] = word_min_sign(outside, values[edge]);
  }
  FOR_EACH_EDGE(edge, degree) messages[edge] = shape(messages[edge], constants);
}
#else
INLINE void find_messages(const Word* values, Word* messages, int degree, bool last_is_capped,
                          const Constants* constants) {
  // First each message holds what the cap and the later edges make.
  messages[degree - 1] = constants->cap;
  UNROLL for (int edge = degree - 1; edge > 0; --edge) {
    const bool alone = last_is_capped && edge == degree - 1;
    messages[edge - 1] = alone ? values[edge] : word_min_sign(values[edge], messages[edge]);
  }
  Word earlier = values[0];
  UNROLL for (int edge = 1; edge < degree; ++edge) {
    messages[edge] = word_min_sign(earlier, messages[edge]);
    earlier = word_min_sign(earlier, values[edge]);
  }
  FOR_EACH_EDGE(edge, degree) messages[edge] = shape(messages[edge], constants);
}
#endif
