// The decoder of any code, schedule and size. It walks the segments of a table (layout.h) that the
// host builds (src/gpu/segments.cpp). Only the list of row degrees is compiled in.
#pragma once

#include "check_node.h"
#include "group.h"

#define OUTPUT_IN_ORDER 0
#define OUTPUT_COUNT(group) (header_of(group)->output_count)
#define KNOWS_STATUS 1

// The posteriors come first in their memory.
#if SHARED_POSTERIORS
#define POSTERIORS(group) ((group)->shared)
#else
#define POSTERIORS(group) ((group)->scratch)
#endif
#if SHARED_MESSAGES
#define MESSAGES(group) ((group)->shared)
#else
#define MESSAGES(group) ((group)->scratch)
#endif

// Flooding reads each message from the column's side too, so it leaves them apart.
#define MESSAGES_PER_WORD (ARITHMETIC == ARITHMETIC_F32 || FLOODING ? 1 : 2)

// A row has `width` lanes, one for each check and pack. Narrow rows run side by side, and a thread
// takes several lanes of a wide one.
typedef struct {
  u32 width;
  u32 shift_bits;
  u32 rows_side_by_side;
  u32 row_slot;
  u32 first_lane;
} Decoder;

#define FOR_EACH_LANE(row, lane, rows, first_row)                                  \
  NO_UNROLL for (u32 row = (first_row); row < (rows); row += d->rows_side_by_side) \
      NO_UNROLL for (u32 lane = d->first_lane; lane < d->width; lane += THREADS)

// Gives the segments of a stage different threads.
INLINE u32 first_row_of(const Decoder* d, const Segment* segment) {
  if (d->row_slot >= d->rows_side_by_side) return segment->rows;
  const u32 row = d->row_slot - segment->rows_before;
  return d->row_slot >= segment->rows_before ? row : row + d->rows_side_by_side;
}

// The word that a lane reaches through entry `edge` of a row.
INLINE u32 word_index(const Decoder* d, const Group* group, const Segment* segment, u32 row,
                      u32 edge, u32 lane) {
  const u32 entry = group->table[segment->entries + edge * segment->rows + row];
  if (!HAS_SHIFTS) return entry * PACKS + lane;
  const u32 before_end = lane + (entry & ((1u << d->shift_bits) - 1)) * PACKS;
  const u32 past_end = before_end - d->width;
  return (entry >> d->shift_bits) * d->width + (before_end < past_end ? before_end : past_end);
}

#define WORD_INDEX(edge) word_index(d, group, segment, row, edge, lane)
#define IN_GAP (HAS_GAPS && (segment->flags & SEGMENT_HAS_GAP) && lane < PACKS)

INLINE Word posterior_at(const Group* group, u32 location) {
  return POSTERIORS(group)[location * PACKS + THREAD_PACK];
}

INLINE void load(Decoder* d, Group* group) {
  GLOBAL const CodeHeader* const header = header_of(group);
  d->width = HAS_SHIFTS ? header->z * PACKS : PACKS;
  d->shift_bits = header->shift_bits;
  d->rows_side_by_side = d->width < THREADS ? THREADS / d->width : 1;
  d->row_slot = THREAD_INDEX / d->width;
  d->first_lane = THREAD_INDEX % d->width;

  const PackInput input = own_input(group);
  GLOBAL const ColumnSource* const sources =
      (GLOBAL const ColumnSource*)(group->table + header->column_sources);
  const u32 kept_inputs = header->kept_inputs * d->width;
  const u32 words = header->columns * d->width;
  _Pragma("unroll 4") for (u32 word = THREAD_INDEX; word < words; word += THREADS) {
    const ColumnSource source = sources[word / d->width];
    const Word value = read_input(group, &input, source.first, source.stride, source.flags,
                                  word % d->width / PACKS);
    POSTERIORS(group)[word] = value;
    if (FLOODING) MESSAGES(group)[kept_inputs + word] = value;
  }
}

// The three arrays have room for `degree` words, rounded up to an even number.
INLINE void update_rows(const Decoder* d, Group* group, const Segment* segment, bool first,
                        int degree, u32* indices, Word* posteriors, Word* messages) {
  const u32 stride = segment->rows * d->width;
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    const u32 stored = (segment->messages + row) * d->width + lane;
    UNROLL for (int edge = 0; edge < degree; edge += MESSAGES_PER_WORD) {
      messages[edge] = first ? 0 : MESSAGES(group)[stored + edge / MESSAGES_PER_WORD * stride];
    }
    FOR_EACH_EDGE(edge, degree) indices[edge] = WORD_INDEX(edge);
    FOR_EACH_EDGE(edge, degree) posteriors[edge] = POSTERIORS(group)[indices[edge]];
    if (MESSAGES_PER_WORD == 2) {
      UNROLL for (int edge = 0; edge < degree; edge += 2) {
        unpack_messages(messages[edge], messages + edge, messages + edge + 1);
      }
    }

    update_check(posteriors, messages, degree, false, IN_GAP, &group->job.constants);

    UNROLL for (int edge = 0; edge < degree; edge += MESSAGES_PER_WORD) {
      const bool has_pair = MESSAGES_PER_WORD == 2 && edge + 1 < degree;
      MESSAGES(group)
      [stored + edge / MESSAGES_PER_WORD * stride] =
          has_pair ? pack_messages(messages[edge], messages[edge + 1]) : messages[edge];
    }
    if (!FLOODING) {
      FOR_EACH_EDGE(edge, degree) POSTERIORS(group)[indices[edge]] = posteriors[edge];
    }
  }
}

#define UPDATE_ROWS(degree, room)                                                 \
  {                                                                               \
    u32 indices[(room) + 1];                                                      \
    Word posteriors[(room) + 1];                                                  \
    Word messages[(room) + 1];                                                    \
    update_rows(d, group, segment, first, degree, indices, posteriors, messages); \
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
    const Word posterior = POSTERIORS(group)[WORD_INDEX(0)];
    for (u32 copy = 1; copy < segment->degree; ++copy)
      POSTERIORS(group)[WORD_INDEX(copy)] = posterior;
  }
}

INLINE void merge_columns(const Decoder* d, Group* group, const Segment* segment) {
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    Word posterior = POSTERIORS(group)[WORD_INDEX(0)];
    const Word read = POSTERIORS(group)[WORD_INDEX(1)];
    for (u32 copy = 2; copy < segment->degree; ++copy) {
      posterior = add_change(posterior, POSTERIORS(group)[WORD_INDEX(copy)], read);
    }
    POSTERIORS(group)[WORD_INDEX(0)] = posterior;
  }
}

INLINE void sum_messages(const Decoder* d, Group* group, const Segment* segment) {
  const u32 kept_inputs = header_of(group)->kept_inputs * d->width;
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    Word posterior = MESSAGES(group)[kept_inputs + WORD_INDEX(0)];
    for (u32 edge = 1; edge < segment->degree; ++edge) {
      const Word message = MESSAGES(group)[WORD_INDEX(edge)];
      posterior = word_saturate(plus_message(posterior, message, &group->job.constants));
    }
    POSTERIORS(group)[WORD_INDEX(0)] = posterior;
  }
}

// Runs segments up to the end of their stage, and returns the next one.
INLINE GLOBAL const Segment* run_stage(const Decoder* d, Group* group, GLOBAL const Segment* next,
                                       bool first) {
  Segment segment;
  do {
    segment = *next++;
    if (HAS_REPEATS && segment.kind == SEGMENT_SPLIT) {
      split_columns(d, group, &segment);
    } else if (HAS_REPEATS && segment.kind == SEGMENT_MERGE) {
      merge_columns(d, group, &segment);
    } else if (FLOODING && segment.kind == SEGMENT_SUM) {
      sum_messages(d, group, &segment);
    } else {
      update_checks(d, group, &segment, first);
    }
  } while (!(segment.flags & SEGMENT_ENDS_STAGE));
  return next;
}

INLINE void iterate(Decoder* d, Group* group, bool first) {
  GLOBAL const Segment* next =
      (GLOBAL const Segment*)(group->table + header_of(group)->iteration_segments);
  while (next->kind != SEGMENT_END) {
    next = run_stage(d, group, next, first);
    BARRIER();
  }
}

// Lowers `worst` to zero or below for a check that fails or has an undecided bit.
INLINE Word test_rows(const Decoder* d, const Group* group, const Segment* segment, Word worst) {
  FOR_EACH_LANE(row, lane, segment->rows, first_row_of(d, segment)) {
    const u32 last = segment->degree - 1;
    Word verdict = IN_GAP ? word_of_steps(1) : POSTERIORS(group)[WORD_INDEX(last)];
    for (u32 edge = 0; edge < last; ++edge) {
      verdict = word_min_sign(verdict, POSTERIORS(group)[WORD_INDEX(edge)]);
    }
    worst = word_min(worst, verdict);
  }
  return worst;
}

INLINE u32 find_failing(Decoder* d, Group* group, u32 active) {
  GLOBAL const Segment* next =
      (GLOBAL const Segment*)(group->table + header_of(group)->syndrome_segments);
  Word worst = word_of_steps(1);
  u32 failing = 0;
  while (next->kind != SEGMENT_END && (active & ~failing)) {
    Segment segment;
    do {
      segment = *next++;
      worst = test_rows(d, group, &segment, worst);
    } while (!(segment.flags & SEGMENT_ENDS_STAGE));
    failing = vote_failing(group, worst);
  }
  return failing;
}

#include "decode.h"
