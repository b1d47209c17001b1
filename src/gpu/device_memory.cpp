#include "gpu/device_memory.hpp"

#include <fmt/format.h>

#include "gpu/runtime/waiting.hpp"

namespace ldpc {

struct DeviceMemory::Impl {
  Impl(gpu::Device& device, std::shared_ptr<gpu::Queue> its_queue, std::size_t bytes)
      : queue(std::move(its_queue)), buffer(device.allocate(bytes)), size(bytes) {}
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() {
    gpu::wait_quietly([&] { queue->wait(); });
  }

  void require_room(std::size_t bytes, std::size_t offset) const {
    if (offset <= size && bytes <= size - offset) return;
    throw InputError(
        fmt::format("{} bytes from {} on do not fit device memory of {}", bytes, offset, size));
  }

  std::shared_ptr<gpu::Queue> queue;
  gpu::Buffer buffer;
  std::size_t size;
};

DeviceMemory::DeviceMemory(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

std::size_t DeviceMemory::size() const { return impl_->size; }

void* DeviceMemory::address() const { return impl_->buffer.owner.get(); }

void DeviceMemory::write(std::span<const std::byte> from, std::size_t offset) {
  impl_->require_room(from.size(), offset);
  gpu::Queue& queue = *impl_->queue;
  gpu::run_and_wait(queue, [&] { queue.upload(impl_->buffer, from.data(), from.size(), offset); });
}

void DeviceMemory::read(std::span<std::byte> to, std::size_t offset) const {
  impl_->require_room(to.size(), offset);
  gpu::Queue& queue = *impl_->queue;
  gpu::run_and_wait(queue, [&] { queue.download(to.data(), impl_->buffer, to.size(), offset); });
}

DeviceMemory DeviceMemoryAccess::make(gpu::Device& device, std::shared_ptr<gpu::Queue> queue,
                                      std::size_t bytes) {
  return DeviceMemory(std::make_shared<const DeviceMemory::Impl>(device, std::move(queue), bytes));
}

gpu::Pointer DeviceMemoryAccess::pointer(const DeviceMemory& memory, const gpu::Queue& queue) {
  if (memory.impl_->queue.get() != &queue)
    throw InputError("the device memory is another decoder's");
  return memory.impl_->buffer;
}

}  // namespace ldpc
