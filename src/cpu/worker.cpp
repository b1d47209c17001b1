#include "cpu/worker.hpp"

#include <algorithm>
#include <bit>

namespace ldpc::cpu {
namespace {

template <typename Visit>
void for_each_slot(FrameMask slots, Visit visit) {
  for (; slots != 0; slots &= slots - 1) visit(static_cast<std::size_t>(std::countr_zero(slots)));
}

constexpr FrameMask slot_bit(std::size_t slot) { return FrameMask{1} << slot; }

}  // namespace

Worker::Worker(const Plan& plan, const GroupDesign& design, const FrameIo& io)
    : plan_(plan),
      design_(design),
      io_(io),
      memory_(design.layout),
      group_(plan, design, memory_),
      slots_(design.layout.geometry.frames),
      row_length_(round_up(plan.sources.size(), max_vector_bytes)),
      // An odd number of cache lines, so that the rows fall into different cache sets.
      row_bytes_((row_length_ * design.layout.geometry.value_bytes) | max_vector_bytes),
      input_rows_(slots_.size() * row_bytes_),
      output_rows_(slots_.size() * row_bytes_),
      woven_(slots_.size() > 1 ? slots_.size() * row_bytes_ : 0),
      scratch_(io.scratch_bytes()),
      gain_search_(io.kernels(), plan.frame().bits.size()) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    io.prepare(input_rows_.data() + slot * row_bytes_);
  }
}

void Worker::drain(FrameQueue& queue) {
  const Batch& batch = *queue.batch;
  // A refill costs about half an iteration however few lanes it fills, so it waits until the idle
  // lanes have wasted as much.
  std::size_t wasted = 0;
  for (;;) {
    wasted += slots_.size() - std::popcount(running_);
    if (2 * wasted >= slots_.size()) {
      wasted = 0;
      retire(batch, refill(queue));
    }
    if (running_ == 0) {
      if (queue.next.load(std::memory_order_relaxed) >= queue.end) return;
      continue;
    }
    ++clock_;
    // Without early stop, all of a group's frames start and finish together.
    const std::size_t age = clock_ - slots_[std::countr_zero(running_)].start;
    const bool may_finish = plan_.early_stop || age == static_cast<std::size_t>(plan_.iterations);
    group_.iterate(may_finish);
    if (may_finish) retire(batch, running_);
  }
}

FrameMask Worker::refill(FrameQueue& queue) {
  if (queue.next.load(std::memory_order_relaxed) >= queue.end) return 0;
  const std::size_t idle = slots_.size() - std::popcount(running_);
  std::size_t turn = queue.next.fetch_add(idle, std::memory_order_relaxed);
  FrameMask fresh = 0;
  for (std::size_t slot = 0; slot < slots_.size() && turn < queue.end; ++slot) {
    if ((running_ & slot_bit(slot)) != 0) continue;
    std::byte* const row = input_rows_.data() + slot * row_bytes_;
    const std::size_t frame = queue.batch->frame_at(turn++);
    slots_[slot] = {frame, clock_,
                    io_.read(*queue.batch, frame, gain_search_, row, scratch_.data())};
    fresh |= slot_bit(slot);
  }
  if (fresh == 0) return 0;
  const std::byte* natural = input_rows_.data();
  if (slots_.size() > 1) {
    io_.kernels().interleave({slots_.size(), row_length_, row_bytes_, fresh}, natural,
                             woven_.data());
    natural = woven_.data();
  }
  group_.start(natural, fresh, running_);
  running_ |= fresh;
  return fresh;
}

void Worker::retire(const Batch& batch, FrameMask candidates) {
  FrameMask exhausted = 0;
  for_each_slot(candidates, [&](std::size_t slot) {
    const bool at_limit = clock_ - slots_[slot].start == static_cast<std::size_t>(plan_.iterations);
    exhausted |= at_limit ? slot_bit(slot) : 0;
  });
  if (!plan_.early_stop)
    candidates = batch.status != nullptr || batch.failed != nullptr ? exhausted : 0;
  const FrameMask converged = candidates != 0 ? group_.converged(candidates) : 0;
  const FrameMask finished = exhausted | converged;
  if (finished == 0) return;
  const FrameMask written = plan_.is_second_try ? converged : finished;
  if (written != 0) write(batch, written, converged);
  for_each_slot(batch.failed != nullptr ? finished & ~converged : 0, [&](std::size_t slot) {
    if (plan_.retries(slots_[slot].facts.is_doubtful)) batch.failed->add(slots_[slot].frame);
  });
  running_ &= ~finished;
}

void Worker::write(const Batch& batch, FrameMask finished, FrameMask converged) {
  group_.collect(slots_.size() > 1 ? woven_.data() : output_rows_.data());
  if (slots_.size() > 1 && !design_.outputs.empty()) {
    const Geometry& geometry = design_.layout.geometry;
    const auto position_at = [&](std::size_t offset) { return offset / geometry.position_bytes(); };
    const std::size_t first =
        position_at(design_.outputs.front().natural) / max_vector_bytes * max_vector_bytes;
    const std::size_t end = round_up(
        position_at(design_.outputs.back().natural + geometry.column_bytes), max_vector_bytes);
    io_.kernels().deinterleave({slots_.size(), end - first, row_bytes_, finished},
                               woven_.data() + first * geometry.position_bytes(),
                               output_rows_.data() + first * geometry.value_bytes);
  }
  for_each_slot(finished, [&](std::size_t index) {
    const Slot& slot = slots_[index];
    io_.write(batch, slot.frame, output_rows_.data() + index * row_bytes_,
              input_rows_.data() + index * row_bytes_, slot.facts.step, scratch_.data());
    if (batch.status == nullptr) return;
    batch.status[slot.frame] = {.iterations = static_cast<std::uint16_t>(clock_ - slot.start),
                                .converged = (converged & slot_bit(index)) != 0,
                                .had_nan = slot.facts.had_nan};
  });
}

}  // namespace ldpc::cpu
