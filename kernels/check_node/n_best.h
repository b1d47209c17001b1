// The BEST smallest magnitudes, combined with the sum-product correction. Every index into the
// list is a constant once the loops unroll, so the list stays in registers.
#pragma once

#define FOR_EACH_KEPT(place) UNROLL for (int place = 0; place < BEST; ++place)

// Keeps the `count` first places ascending; the largest of them and `magnitude` drops out.
INLINE void insert_sorted(Word* kept, int count, Word magnitude) {
  FOR_EACH_KEPT(place) {
    if (place < count) {
      const Word larger = word_max(kept[place], magnitude);
      kept[place] = word_min(kept[place], magnitude);
      magnitude = larger;
    }
  }
  FOR_EACH_KEPT(place) {
    if (place == count) kept[place] = magnitude;
  }
}

#if REPLACE_LARGEST

// The slower way, which `ldpc_bench variants` measures: an unordered list, sorted at the end.
INLINE void keep_smallest(Word* kept, const Word* values, int degree) {
  Word list[BEST];
  FOR_EACH_KEPT(place) list[place] = place < degree ? word_abs(values[place]) : 0;
  UNROLL for (int edge = BEST; edge < degree; ++edge) {
    Word largest = list[0];
    FOR_EACH_KEPT(place) largest = word_max(largest, list[place]);
    const Word smaller = word_min(largest, word_abs(values[edge]));
    FOR_EACH_KEPT(place) {
      const Word old = list[place];
      list[place] = word_if_equal(old, largest, smaller, old);
      // Only one of several equal places may go.
      largest = word_if_equal(old, largest, smaller, largest);
    }
  }
  FOR_EACH_KEPT(place) {
    if (place < degree) insert_sorted(kept, place, list[place]);
  }
}

#else

INLINE void keep_smallest(Word* kept, const Word* values, int degree) {
  FOR_EACH_EDGE(edge, degree) insert_sorted(kept, edge, word_abs(values[edge]));
}

#endif

INLINE Word box_plus(Word x, Word y, Word width) {
  const Word near = word_max(word_subtract(width, word_abs(word_subtract(x, y))), 0);
  const Word small = word_max(word_subtract(width, word_add(x, y)), 0);
  return word_max(word_subtract(word_min(x, y), word_quarter(word_subtract(near, small))), 0);
}

INLINE void find_messages(const Word* values, Word* messages, int degree, bool last_is_capped,
                          const Constants* constants) {
  const int count = degree < BEST ? degree : BEST;
  const Word width = constants->correction;
  Word kept[BEST];
  FOR_EACH_KEPT(place) kept[place] = constants->cap;
  keep_smallest(kept, values, degree);

  // First each result holds the suffix after its place.
  Word fine[BEST];
  Word results[BEST];
  Word later = word_to_fine(constants->cap);
  UNROLL for (int place = BEST - 1; place >= 0; --place) {
    kept[place] = word_min(kept[place], constants->cap);
    fine[place] = word_to_fine(kept[place]);
    results[place] = later;
    if (place < count)
      later = place == count - 1 ? fine[place] : box_plus(fine[place], later, width);
  }
  Word earlier = fine[0];
  UNROLL for (int place = 1; place < BEST; ++place) {
    if (place < count) {
      results[place] = place == count - 1 ? earlier : box_plus(earlier, results[place], width);
      earlier = box_plus(earlier, fine[place], width);
    }
  }

  Word parity = 0;
  FOR_EACH_EDGE(edge, degree) parity ^= values[edge];
  parity &= SIGN_BITS;
  FOR_EACH_KEPT(place) results[place] = shape(word_from_fine(results[place]), constants) | parity;
  const Word unkept = shape(word_from_fine(earlier), constants) | parity;
  FOR_EACH_EDGE(edge, degree) {
    const Word magnitude = word_min(word_abs(values[edge]), constants->cap);
    Word message = unkept;
    UNROLL for (int place = BEST - 1; place >= 0; --place) {
      if (place < count) message = word_if_equal(magnitude, kept[place], results[place], message);
    }
    messages[edge] = message ^ (values[edge] & SIGN_BITS);
  }
}
