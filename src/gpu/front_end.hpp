#pragma once

#include <memory>

#include "gpu/kernel/abi.hpp"
#include "gpu/runtime/device.hpp"
#include "plan/gain.hpp"

namespace ldpc::gpu {

/// Some of a batch's frames.
struct Slice {
  std::size_t first = 0;
  std::size_t frames = 0;
  /// If given, a RetryList of those among them to take.
  Pointer listed = {};
  /// If given, a RetryList for those that go on to a retry.
  Pointer next_list = {};
};

/// Where frames wait for the decoder, in the order of their slice.
struct Staging {
  /// 8-bit steps, or floats for the `f32` arithmetic.
  Pointer frames = {};
  Pointer descriptors = {};
};

FrameFormat frame_format_of(const Plan& plan, LlrFormat format);

/// Runs kernels/front_end/scale_frames.h or measure_bytes.h on the caller's frames.
class FrontEnd {
 public:
  /// What it does with the frames of a format.
  enum class Work {
    /// They are bytes, and already in steps.
    none,
    /// They are bytes, which the decoder scales as it loads them.
    measure,
    stage
  };

  /// The plan must outlive it. Slices have up to `batch` frames, as far as memory allows; with 0,
  /// up to some multiple of a decoder's `wave`.
  FrontEnd(Device& device, const Plan& plan, std::size_t batch, std::size_t wave);

  [[nodiscard]] Work work_for(LlrFormat format) const;
  /// The most frames of a slice.
  [[nodiscard]] std::size_t capacity(Work work) const {
    return work == Work::stage ? staged_capacity_ : descriptor_capacity_;
  }
  [[nodiscard]] std::size_t preferred_batch() const { return preferred_batch_; }
  [[nodiscard]] Staging staging() const { return {staged_, descriptors_}; }

  /// Also empties the slice's `next_list`.
  void enqueue(Queue& queue, Work work, LlrFormat format, Pointer llrs, const Slice& slice);

 private:
  const Plan& plan_;
  std::size_t units_;
  std::unique_ptr<Kernel> stage_, measure_;
  std::size_t preferred_batch_ = 0;
  std::size_t staged_capacity_ = 0;
  std::size_t descriptor_capacity_ = 0;
  Buffer staged_, descriptors_;
};

}  // namespace ldpc::gpu
