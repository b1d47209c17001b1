#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>

#include "gpu/runtime/device.hpp"

namespace ldpc::gpu {

/// Device memory that only grows, and loses its content when it does.
class Growing {
 public:
  /// Returns whether it grew.
  bool reserve(Device& device, std::size_t bytes) {
    if (bytes <= bytes_) return false;
    bytes = std::max(bytes, std::min(std::bit_ceil(bytes), device.limits().largest_buffer));
    buffer_ = device.allocate(bytes);
    bytes_ = bytes;
    return true;
  }

  [[nodiscard]] Pointer on_device() const { return buffer_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  Buffer buffer_;
  std::size_t bytes_ = 0;
};

/// The same, with a twin in pinned host memory.
template <typename Value>
class Mirrored {
 public:
  void reserve(Device& device, std::size_t count) {
    if (device_.reserve(device, count * sizeof(Value))) host_.reset();
    if (!host_) host_ = std::static_pointer_cast<Value>(device.allocate_pinned(device_.bytes()));
  }

  [[nodiscard]] Pointer on_device() const { return device_.on_device(); }
  [[nodiscard]] Value* on_host() const { return host_.get(); }

  void download(Queue& queue, std::size_t first, std::size_t end) const {
    if (first < end)
      queue.download(on_host() + first, on_device(), (end - first) * sizeof(Value),
                     first * sizeof(Value));
  }

 private:
  Growing device_;
  std::shared_ptr<Value> host_;
};

}  // namespace ldpc::gpu
