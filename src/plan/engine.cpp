#include "plan/engine.hpp"

#include <new>

#include "ldpc/error.hpp"

namespace ldpc {
namespace {

[[noreturn]] void refuse_device_memory(const DecoderInfo& info) {
  throw BackendError("device memory needs a CUDA or OpenCL back end, not " + info.backend);
}

}  // namespace

void Engine::decode_device(const Batch& /*batch*/, void* /*stream*/) {
  throw BackendError("device pointers need the cuda back end, but this decoder uses " +
                     info().backend);
}

void Engine::reweigh(const IterationPlan& /*plan*/) {
  throw BackendError("the weights of a " + info().backend + " decoder are fixed");
}

void Engine::enqueue(const DeviceBatch& /*batch*/) { refuse_device_memory(info()); }
DeviceMemory Engine::allocate_device(std::size_t /*bytes*/) { refuse_device_memory(info()); }

std::shared_ptr<void> Engine::allocate_host(std::size_t bytes) { return allocate_aligned(bytes); }

std::shared_ptr<void> allocate_aligned(std::size_t bytes) {
  constexpr std::align_val_t cache_line{64};
  return {::operator new(bytes, cache_line),
          [](void* memory) { ::operator delete(memory, cache_line); }};
}

}  // namespace ldpc
