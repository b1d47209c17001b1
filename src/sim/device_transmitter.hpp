#pragma once

#include <memory>

#include "gpu/runtime.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::sim {

/// Makes a Transmitter's frames in device memory, bit for bit.
class DeviceTransmitter {
 public:
  DeviceTransmitter(gpu::Device& device, gpu::Queue& queue, const Transmitter& transmitter);

  void enqueue(gpu::Queue& queue, const ChannelPoint& point, std::uint64_t first_frame,
               std::size_t frames, gpu::Pointer llrs);

 private:
  std::unique_ptr<gpu::Kernel> kernel_;
  std::size_t threads_;
  gpu::Buffer labels_;
  gpu::Buffer candidates_;
  gpu::Buffer positions_;
};

}  // namespace ldpc::sim
