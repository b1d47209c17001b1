#pragma once

#include <algorithm>
#include <vector>

#include "gpu/runtime/waiting.hpp"

namespace ldpc::gpu {

/// A copy of the values on the device, complete on return.
template <typename Value>
Buffer uploaded(Device& device, Queue& queue, const std::vector<Value>& values) {
  const std::size_t bytes = values.size() * sizeof(Value);
  Buffer buffer = device.allocate(std::max(bytes, sizeof(Value)));
  if (bytes > 0) run_and_wait(queue, [&] { queue.upload(buffer, values.data(), bytes); });
  return buffer;
}

}  // namespace ldpc::gpu
