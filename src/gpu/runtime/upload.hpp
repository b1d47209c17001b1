#pragma once

#include <algorithm>
#include <vector>

#include "gpu/runtime/device.hpp"

namespace ldpc::gpu {

/// A copy of the values on the device, complete on return.
template <typename Value>
Buffer uploaded(Device& device, Queue& queue, const std::vector<Value>& values) {
  const std::size_t bytes = values.size() * sizeof(Value);
  Buffer buffer = device.allocate(std::max(bytes, sizeof(Value)));
  if (bytes > 0) queue.upload(buffer, values.data(), bytes);
  queue.wait();
  return buffer;
}

}  // namespace ldpc::gpu
