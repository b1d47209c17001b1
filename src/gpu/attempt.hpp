#pragma once

#include <optional>

#include "gpu/decode_kernel.hpp"
#include "gpu/front_end.hpp"
#include "gpu/pipeline.hpp"

namespace ldpc::gpu {

/// One plan on the device: its front end and its decoder. A retry is a further pass.
class Pass {
 public:
  /// The plan must outlive it.
  Pass(Device& device, const Plan& plan, const Execution& execution, const Choices& choices);

  [[nodiscard]] const EngineInfo& info() const { return info_; }
  [[nodiscard]] std::size_t wave() const { return decoder_->wave(); }
  /// The most frames of a slice, as the first pass or as a retry.
  [[nodiscard]] std::size_t capacity(const DeviceBatch& batch, bool is_retry) const;

  void enqueue(Queue& queue, const DeviceBatch& batch, const Slice& slice);

 private:
  void compile_decoders(Device& device, const Request& request, std::size_t total_frames);
  [[nodiscard]] FrontEnd::Work work_for(const DeviceBatch& batch, bool is_retry) const;

  const Plan& plan_;
  Job job_;
  EngineInfo info_;
  std::unique_ptr<DecodeKernel> decoder_;
  /// A faster one for calls that want no status, or null.
  std::unique_ptr<DecodeKernel> decoder_without_status_;
  /// Absent if the decoder reads the caller's frames itself.
  std::optional<FrontEnd> front_end_;
};

}  // namespace ldpc::gpu
