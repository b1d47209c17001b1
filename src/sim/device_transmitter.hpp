#pragma once

#include <memory>

#include "gpu/runtime.hpp"
#include "ldpc/llr.hpp"
#include "plan/plan.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::sim {

/// Makes a Transmitter's frames in device memory, bit for bit.
class DeviceTransmitter {
 public:
  DeviceTransmitter(gpu::Device& device, gpu::Queue& queue, const Transmitter& transmitter,
                    const Plan& plan);

  /// Floats, or else the steps that the plan's front end makes of them.
  [[nodiscard]] LlrFormat format() const { return format_; }

  void enqueue(gpu::Queue& queue, const ChannelPoint& point, std::uint64_t first_frame,
               std::size_t frames, gpu::Pointer llrs);

 private:
  LlrFormat format_;
  Numbers numbers_;
  std::uint32_t length_;
  std::unique_ptr<gpu::Kernel> kernel_;
  gpu::Grid grid_;
  gpu::Buffer labels_;
  gpu::Buffer candidates_;
  gpu::Buffer positions_;
};

}  // namespace ldpc::sim
