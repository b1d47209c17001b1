#pragma once

#include <optional>

#include "gpu/decode_kernel.hpp"
#include "gpu/device_decoder.hpp"

namespace ldpc::gpu {

/// Some of a batch's frames.
struct Slice {
  std::size_t first = 0;
  std::size_t frames = 0;
  /// The frame whose status comes first in the batch's.
  std::size_t first_status = 0;
  /// If given, only the frames that kernels/select_failed.h listed.
  Pointer selection = {};
};

/// One plan on the device: its front end and its decoder. A retry is a second pass.
class Pass {
 public:
  Pass(Device& device, const Plan& plan, const Execution& execution, const Choices& choices);

  [[nodiscard]] const EngineInfo& info() const { return info_; }
  [[nodiscard]] std::size_t wave() const { return decoder_->wave(); }
  /// The most frames of a slice that goes through the front end.
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  /// 8-bit steps usually go straight to the decoder.
  [[nodiscard]] bool needs_front_end(LlrFormat format) const;

  void enqueue(Queue& queue, const DeviceBatch& batch, const Slice& slice);

 private:
  void compile_decoders(Device& device, const Request& request, std::size_t total_frames);

  Job job_;
  FrontEndJob front_end_job_;
  EngineInfo info_;
  std::unique_ptr<DecodeKernel> decoder_;
  /// A faster one for calls that want no status, or null.
  std::unique_ptr<DecodeKernel> decoder_without_status_;
  std::unique_ptr<Kernel> front_end_;
  std::size_t capacity_ = 0;
  Buffer staged_, tickets_;
};

}  // namespace ldpc::gpu
