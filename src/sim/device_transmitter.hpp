#pragma once

#include <memory>

#include "gpu/front_end.hpp"
#include "ldpc/llr.hpp"
#include "plan/gain.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::sim {

/// Makes a Transmitter's frames in device memory, bit for bit.
class DeviceTransmitter {
 public:
  DeviceTransmitter(gpu::Device& device, gpu::Queue& queue, const Transmitter& transmitter,
                    const Plan& plan);

  [[nodiscard]] LlrFormat format() const { return format_; }
  /// Whether it also does the work of the plan's front end. It then needs a `staging`, and writes
  /// to `llrs` only the frames that a second try may want.
  [[nodiscard]] bool stages() const { return stages_; }

  /// `first_frame` is the index, within the point, of the batch's first frame.
  void enqueue(gpu::Queue& queue, const ChannelPoint& point, std::uint64_t first_frame,
               const gpu::Slice& slice, gpu::Pointer llrs, const gpu::Staging& staging = {});

 private:
  LlrFormat format_;
  bool stages_;
  gain::GainRule rule_;
  std::uint32_t length_;
  std::unique_ptr<gpu::Kernel> kernel_;
  gpu::Grid grid_;
  gpu::Buffer labels_;
  gpu::Buffer candidates_;
  gpu::Buffer positions_;
};

}  // namespace ldpc::sim
