// A block decodes a group of PACKS Words side by side. Position p of pack g is word `p * PACKS +
// g`, which makes the group one frame of a code whose circulants are PACKS times as large. A thread
// always works on the same pack. In a mask of frames, bit i is the group's frame i.
#pragma once

#include "check_node/word.h"

#include INPUT_HEADER

#define GROUP_FRAMES (PACKS * FRAMES_PER_WORD)
#define THREAD_PACK (THREAD_INDEX % PACKS)
#define FOR_EACH_FRAME(frame) UNROLL for (int frame = 0; frame < FRAMES_PER_WORD; ++frame)

typedef struct {
  Job job;
  GLOBAL const u32* table;
  GLOBAL const Input* llrs;
  GLOBAL const FrameDescriptor* descriptors;
  SHARED u32* control;
  SHARED Word* shared;
  GLOBAL Word* scratch;
  u32 index;
  u32 votes_taken;
} Group;

INLINE GLOBAL const CodeHeader* header_of(const Group* group) {
  return (GLOBAL const CodeHeader*)group->table;
}

// Past the end of the batch, the last frame stands in.
INLINE FrameDescriptor descriptor_of(const Group* group, u32 frame) {
  if (frame >= group->job.frames) frame = group->job.frames - 1;
  if (group->descriptors) return group->descriptors[frame];
  frame += group->job.first_frame;
  const FrameDescriptor descriptor = {frame, frame, 0, 1.0f, 1.0f, 0};
  return descriptor;
}

INLINE FrameDescriptor own_descriptor(const Group* group, int frame) {
  return descriptor_of(group, group->index * GROUP_FRAMES + THREAD_PACK * FRAMES_PER_WORD + frame);
}

typedef struct {
  GLOBAL const Input* frames[FRAMES_PER_WORD];
  // With the caller's sign.
  Word gains;
} PackInput;

INLINE PackInput own_input(const Group* group) {
  PackInput input;
  float gains[FRAMES_PER_WORD];
  FOR_EACH_FRAME(frame) {
    const FrameDescriptor descriptor = own_descriptor(group, frame);
    input.frames[frame] = group->llrs + (u64)descriptor.input * group->job.input_stride;
    const bool applies_gain = READS_CALLER_FRAMES || group->job.scales_bytes;
    gains[frame] = applies_gain ? descriptor.gain * group->job.format.sign : 1.0f;
  }
  input.gains = word_of_gains(gains);
  return input;
}

// Gives a word of input its gains, and clips it.
INLINE Word input_in_steps(const PackInput* input, Word values, Word limit) {
  return word_min_sign(SCALES_BYTES ? word_scale_bytes(values, input->gains) : values, limit);
}

// The clipped input of position `index` of a block column.
INLINE Word read_input(const Group* group, const PackInput* input, int first, int stride, u32 flags,
                       u32 index) {
  const Constants* const constants = &group->job.constants;
  const Word limit = flags & COLUMN_IS_LEAF ? constants->leaf_limit : constants->input_limit;
  u32 offset = index * stride;
  if (flags & COLUMN_IS_LISTED) {
    first = (int)group->table[first + index];
    offset = 0;
  }
  // With no branch, the loads of several calls can be in flight together.
  InputValue values[FRAMES_PER_WORD];
  FOR_EACH_FRAME(frame) {
    values[frame] =
        input_value(input->frames[frame], &group->job, input->gains, offset, first < 0 ? 0 : first);
  }
  const Word clipped = input_in_steps(input, word_of_inputs(values), limit);
  return first >= 0 ? clipped : first == SOURCE_SHORTENED ? limit : 0;
}

// Where a test's verdict starts, which its bits then lower.
INLINE Word just_decided(const Group* group) {
  return word_add(group->job.constants.undecided, word_of_steps(1));
}

// Returns the frames for which any thread's `worst` is negative or undecided, after a barrier. The
// votes take turns in three words, so that one can be cleared while another may still be read.
INLINE u32 vote_failing(Group* group, Word worst) {
  const Word failed = ~negative_frames(word_subtract(group->job.constants.undecided, worst));
  u32 frames = 0;
  FOR_EACH_FRAME(frame) frames |= word_field(failed, frame) / FIELD_SIGN << frame;
  frames <<= THREAD_PACK * FRAMES_PER_WORD;

  SHARED u32* const vote = group->control + group->votes_taken;
  group->votes_taken = group->votes_taken == 2 ? 0 : group->votes_taken + 1;
#if HAS_PTX
  frames = warp_or(frames);
  if (THREAD_INDEX % 32 == 0) ATOMIC_OR(vote, frames);
#else
  if (frames) ATOMIC_OR(vote, frames);
#endif
  if (THREAD_INDEX == 0) group->control[group->votes_taken] = 0;
  BARRIER();
  return *vote;
}
