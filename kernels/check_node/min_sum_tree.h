// Min-sum by prefixes and suffixes of one operation that yields the sign and the minimum together:
// under three instructions an edge where the device has it. The cap enters as an edge would, sign
// and all.
#pragma once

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
