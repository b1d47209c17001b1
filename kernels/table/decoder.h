// The decoder of any code, schedule and size. It walks the segments of a table (abi.h) that the
// host builds (src/gpu/table/phases.cpp). The list of row degrees is compiled in, and
// CIRCULANT_SIZE unless that is 0.
#pragma once

#include "check_node/check_node.h"
#include "decoder/group.h"

#define OUTPUT_IN_ORDER 0
#define OUTPUT_COUNT(group) (header_of(group)->output_count)
#define KNOWS_STATUS 1
#define PREFETCH_SINK 0

// The posteriors come first in their memory.
#if SHARED_POSTERIORS
#define POSTERIORS_SPACE SHARED
#define POSTERIORS(group) ((group)->shared)
#else
#define POSTERIORS_SPACE GLOBAL
#define POSTERIORS(group) ((group)->scratch)
#endif
#if SHARED_MESSAGES
#define MESSAGES_SPACE SHARED
#define MESSAGES(group) ((group)->shared)
#else
#define MESSAGES_SPACE GLOBAL
#define MESSAGES(group) ((group)->scratch)
#endif

// Flooding reads each message from the column's side too, so it leaves them apart.
#define MESSAGES_PER_WORD (ARITHMETIC == ARITHMETIC_F32 || FLOODING ? 1 : 2)

// A row has `width` lanes, one for each check and pack. Narrow rows run side by side, and a thread
// takes several lanes of a wide one.
typedef struct {
  u32 width;
  u32 rows_side_by_side;
  u32 row_slot;
  u32 first_lane;
} Decoder;

typedef int Prepared;
INLINE Prepared prepare(void) { return 0; }

#define FOR_EACH_LANE(row, lane, rows, first_row)                                  \
  NO_UNROLL for (u32 row = (first_row); row < (rows); row += d->rows_side_by_side) \
      NO_UNROLL for (u32 lane = d->first_lane; lane < d->width; lane += THREADS)

// Gives the segments of a phase different threads.
INLINE u32 first_row_of(const Decoder* d, const Segment* segment) {
  if (d->row_slot >= d->rows_side_by_side) return segment->rows;
  const u32 row = d->row_slot - segment->rows_before;
  return d->row_slot >= segment->rows_before ? row : row + d->rows_side_by_side;
}

typedef struct ALIGNED(16) {
  Segment segment;
} AlignedSegment;

#define QUADS_FOR(degree) (((degree) + WORDS_PER_QUAD - 1) / WORDS_PER_QUAD)
#define AT(memory, byte) (*(memory##_SPACE Word*)((memory##_SPACE u8*)memory(group) + (byte)))
#define IN_GAP (HAS_GAPS && (segment->flags & SEGMENT_HAS_GAP) && lane < PACKS)

INLINE GLOBAL const Quad* entries_of(const Group* group, const Segment* segment, u32 row,
                                     u32 part) {
  return (GLOBAL const Quad*)(group->table + segment->entries) + (part * segment->rows + row);
}

// The byte that a lane reaches through an entry.
INLINE u32 reach(const Decoder* d, u32 entry, u32 lane) {
  if (CIRCULANT_SIZE == 1) return entry + 4 * lane;
  const u32 row_bytes = 4 * d->width;
  const u32 shift_bits = 32 - leading_zeros(row_bytes - 1);
  const u32 before_end = 4 * lane + (entry & ((1u << shift_bits) - 1));
  const u32 past_end = before_end - row_bytes;
  return (entry >> shift_bits) * row_bytes + (before_end < past_end ? before_end : past_end);
}

// For the segments that are too rare to unroll.
#define ENTRY(edge)                                   \
  ((GLOBAL const u32*)entries_of(group, segment, row, \
                                 (edge) / WORDS_PER_QUAD))[(edge) % WORDS_PER_QUAD]
#define REACH(edge) reach(d, ENTRY(edge), lane)

INLINE Word posterior_at(const Group* group, u32 location) {
  return POSTERIORS(group)[location * PACKS + THREAD_PACK];
}

// Each load that converts the caller's frame adds a tenth of a second to the compile.
#define INPUTS_IN_FLIGHT (!HAS_PTX ? 1 : READS_CALLER_FRAMES ? 2 : 8)

INLINE void load(Decoder* d, const Prepared* prepared, Group* group) {
  GLOBAL const CodeHeader* const header = header_of(group);
  d->width = (CIRCULANT_SIZE ? CIRCULANT_SIZE : header->z) * PACKS;
  d->rows_side_by_side = d->width < THREADS ? THREADS / d->width : 1;
  d->row_slot = THREAD_INDEX / d->width;
  d->first_lane = THREAD_INDEX % d->width;

#if HAS_PTX && MIXES_CODES && !defined(__OPENCL_VERSION__)
  // Otherwise each layer of the first iteration would wait for its part of the table.
  SHARED_ARRAY(u32, sink, 1);
  for (u32 word = 8 * THREAD_INDEX; word < header->words; word += 8 * THREADS)
    prefetch_to_l1(group->table + word, sink);
#endif

  const PackInput input = own_input(group);
  GLOBAL const ColumnSource* const sources =
      (GLOBAL const ColumnSource*)(group->table + header->column_sources);
  const u32 kept_inputs = header->kept_inputs;
  const u32 words = header->columns * d->width;
  NO_UNROLL for (u32 first = THREAD_INDEX; first < words; first += INPUTS_IN_FLIGHT * THREADS) {
    Word values[INPUTS_IN_FLIGHT];
    UNROLL for (int i = 0; i < INPUTS_IN_FLIGHT; ++i) {
      const u32 word = first + i * THREADS < words ? first + i * THREADS : first;
      const ColumnSource source = sources[word / d->width];
      values[i] = read_input(group, &input, source.first, source.stride, source.flags,
                             word % d->width / PACKS);
    }
    UNROLL for (int i = 0; i < INPUTS_IN_FLIGHT; ++i) {
      const u32 word = first + i * THREADS;
      if (word < words) POSTERIORS(group)[word] = values[i];
      if (word < words && FLOODING) MESSAGES(group)[kept_inputs + word] = values[i];
    }
  }
}

// The three arrays have room for `degree` words, and `bytes` for a quad more.
INLINE void update_rows(const Decoder* d, Group* group, const Segment* segment, bool first,
                        int degree, u32* bytes, Word* posteriors, Word* messages) {
  const int words = (degree + MESSAGES_PER_WORD - 1) / MESSAGES_PER_WORD;
  const Constants constants = with_weight(group->job.constants, segment->weight);
  const u32 stride = FLOODING ? segment->rows * d->width : MESSAGE_TILE;
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    const u32 index = row * d->width + lane;
    const u32 earlier_tiles = FLOODING ? 0 : index / MESSAGE_TILE * MESSAGE_TILE * (words - 1);
    const u32 start = segment->messages + index + earlier_tiles;
#define FOR_EACH_STORED(statement)                                  \
  if (SHARES_SOME_MESSAGES && segment->flags & SEGMENT_IS_SHARED) { \
    SHARED Word* const stored = group->shared + start;              \
    UNROLL for (int word = 0; word < words; ++word) statement;      \
  } else {                                                          \
    MESSAGES_SPACE Word* const stored = MESSAGES(group) + start;    \
    UNROLL for (int word = 0; word < words; ++word) statement;      \
  }
    FOR_EACH_STORED(messages[word * MESSAGES_PER_WORD] = first ? 0 : stored[word * stride])
    UNROLL for (int part = 0; part < QUADS_FOR(degree); ++part) {
      const Quad entries = *entries_of(group, segment, row, part);
      FOR_EACH_EDGE(i, WORDS_PER_QUAD) {
        bytes[part * WORDS_PER_QUAD + i] = reach(d, word_of_quad(entries, i), lane);
      }
    }
    FOR_EACH_EDGE(edge, degree) posteriors[edge] = AT(POSTERIORS, bytes[edge]);
    if (MESSAGES_PER_WORD == 2) {
      UNROLL for (int edge = 0; edge + 1 < degree; edge += 2) {
        unpack_messages(messages[edge], messages + edge, messages + edge + 1);
      }
    }

    update_check(posteriors, messages, degree, false, IN_GAP, &constants);

    if (!FLOODING) {
      FOR_EACH_EDGE(edge, degree) AT(POSTERIORS, bytes[edge]) = posteriors[edge];
    }
    if (MESSAGES_PER_WORD == 2) {
      UNROLL for (int edge = 0; edge + 1 < degree; edge += 2) {
        messages[edge] = pack_messages(messages[edge], messages[edge + 1]);
      }
    }
    FOR_EACH_STORED(stored[word * stride] = messages[word * MESSAGES_PER_WORD])
  }
}

#define UPDATE_ROWS(degree, room)                                               \
  {                                                                             \
    u32 bytes[(room) + WORDS_PER_QUAD];                                         \
    Word posteriors[room];                                                      \
    Word messages[room];                                                        \
    update_rows(d, group, segment, first, degree, bytes, posteriors, messages); \
  }
#define UPDATE_CASE(degree) \
  case degree:              \
    UPDATE_ROWS(degree, degree) break;

INLINE void update_checks(const Decoder* d, Group* group, const Segment* segment, bool first) {
  switch (segment->degree) {
    UNROLLED_DEGREES(UPDATE_CASE)
    default:
#if LARGEST_OTHER_DEGREE > 0
      UPDATE_ROWS(segment->degree, LARGEST_OTHER_DEGREE)
#endif
      break;
  }
}

// A layer with several circulants on one column gives each further one a copy of the column.
INLINE void split_columns(const Decoder* d, Group* group, const Segment* segment) {
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    const Word posterior = AT(POSTERIORS, REACH(0));
    for (u32 copy = 1; copy < segment->degree; ++copy) AT(POSTERIORS, REACH(copy)) = posterior;
  }
}

INLINE void merge_columns(const Decoder* d, Group* group, const Segment* segment) {
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    Word posterior = AT(POSTERIORS, REACH(0));
    const Word read = AT(POSTERIORS, REACH(1));
    for (u32 copy = 2; copy < segment->degree; ++copy) {
      posterior = add_change(posterior, AT(POSTERIORS, REACH(copy)), read);
    }
    AT(POSTERIORS, REACH(0)) = posterior;
  }
}

INLINE void sum_messages(const Decoder* d, Group* group, const Segment* segment) {
  const u32 kept_inputs = header_of(group)->kept_inputs;
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    Word posterior = AT(MESSAGES, 4 * kept_inputs + REACH(0));
    for (u32 edge = 1; edge < segment->degree; ++edge) {
      const Word message = AT(MESSAGES, REACH(edge));
      posterior = word_saturate(plus_message(posterior, message, &group->job.constants));
    }
    AT(POSTERIORS, REACH(0)) = posterior;
  }
}

INLINE GLOBAL const AlignedSegment* segments_at(const Group* group, u32 word) {
  return (GLOBAL const AlignedSegment*)(group->table + word);
}

INLINE void run_segment(const Decoder* d, Group* group, const Segment* segment, bool first) {
  if (HAS_REPEATS && segment->kind == SEGMENT_SPLIT) {
    split_columns(d, group, segment);
  } else if (HAS_REPEATS && segment->kind == SEGMENT_MERGE) {
    merge_columns(d, group, segment);
  } else if (FLOODING && segment->kind == SEGMENT_SUM) {
    sum_messages(d, group, segment);
  } else {
    update_checks(d, group, segment, first);
  }
}

// Each segment is fetched while the one before it runs.
INLINE void iterate(Decoder* d, Group* group, bool first) {
  GLOBAL const AlignedSegment* list = segments_at(group, header_of(group)->iteration_segments);
  AlignedSegment next = *list;
  do {
    Segment segment;
    do {
      segment = next.segment;
      next = *++list;
      run_segment(d, group, &segment, first);
    } while (!(segment.flags & SEGMENT_ENDS_PHASE));
    BARRIER();
  } while (next.segment.kind != SEGMENT_END);
}

// Lowers `worst` for a check that fails or has an undecided bit.
INLINE Word test_rows(const Decoder* d, const Group* group, const Segment* segment, Word worst) {
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    const u32 degree = segment->degree - IN_GAP;
    Word verdict = just_decided(group);
    NO_UNROLL for (u32 part = 0; part < QUADS_FOR(degree); ++part) {
      const Quad entries = *entries_of(group, segment, row, part);
      FOR_EACH_EDGE(i, WORDS_PER_QUAD) {
        const Word posterior = AT(POSTERIORS, reach(d, word_of_quad(entries, i), lane));
        if (part * WORDS_PER_QUAD + i < degree) verdict = word_min_sign(verdict, posterior);
      }
    }
    worst = word_min(worst, verdict);
  }
  return worst;
}

INLINE u32 find_failing(Decoder* d, Group* group, u32 active) {
  GLOBAL const AlignedSegment* list = segments_at(group, header_of(group)->syndrome_segments);
  Word worst = just_decided(group);
  u32 failing = 0;
  do {
    AlignedSegment next;
    do {
      next = *list++;
      worst = test_rows(d, group, &next.segment, worst);
    } while (!(next.segment.flags & SEGMENT_ENDS_PHASE));
    failing = vote_failing(group, worst);
  } while (list->segment.kind != SEGMENT_END && (active & ~failing));
  return failing;
}

#include "decoder/decode.h"
