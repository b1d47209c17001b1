#pragma once

#include <memory>

#include "gpu/runtime/device.hpp"
#include "ldpc/device_memory.hpp"

namespace ldpc {

struct DeviceMemoryAccess {
  /// Copies to and from the memory go through `queue`.
  static DeviceMemory make(gpu::Device& device, std::shared_ptr<gpu::Queue> queue,
                           std::size_t bytes);
  /// Throws InputError unless the memory was made with `queue`.
  static gpu::Pointer pointer(const DeviceMemory& memory, const gpu::Queue& queue);
};

}  // namespace ldpc
