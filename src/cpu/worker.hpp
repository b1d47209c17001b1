#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "cpu/frame_io.hpp"
#include "cpu/group.hpp"

namespace ldpc::cpu {

/// The frames of a batch that no worker has taken yet.
struct FrameQueue {
  const Batch* batch = nullptr;
  std::size_t end = 0;
  std::atomic<std::size_t> next = 0;
};

/// Feeds one group from a queue, and gives the lanes of finished frames to new ones.
class Worker {
 public:
  /// All three must outlive it.
  Worker(const Plan& plan, const GroupDesign& design, const FrameIo& io);

  /// Returns when the queue is empty and this worker's frames are written.
  void drain(FrameQueue& queue);

 private:
  struct Slot {
    std::size_t frame = 0;
    /// The group's iteration count at which it started.
    std::size_t start = 0;
    FrameFacts facts;
  };

  /// Returns the frames that it started.
  FrameMask refill(FrameQueue& queue);
  /// Writes those of the `candidates` that are finished.
  void retire(const Batch& batch, FrameMask candidates);
  void write(const Batch& batch, FrameMask finished, FrameMask converged);

  const Plan& plan_;
  const GroupDesign& design_;
  const FrameIo& io_;
  GroupMemory memory_;
  Group group_;
  std::vector<Slot> slots_;
  FrameMask running_ = 0;
  std::size_t clock_ = 0;

  /// A row holds one frame's values in graph order.
  std::size_t row_length_;
  std::size_t row_bytes_;
  VectorBuffer input_rows_;
  VectorBuffer output_rows_;
  VectorBuffer woven_;
  VectorBuffer scratch_;
  GainSearch gain_search_;
};

}  // namespace ldpc::cpu
