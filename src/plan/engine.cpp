#include "plan/engine.hpp"

#include <new>

#include "ldpc/error.hpp"

namespace ldpc {

void Engine::decode_device(const Batch& /*batch*/, void* /*stream*/) {
  throw BackendError("device pointers need the cuda back end, but this decoder uses " +
                     info().backend);
}

std::shared_ptr<void> Engine::allocate_host(std::size_t bytes) {
  constexpr std::align_val_t cache_line{64};
  return {::operator new(bytes, cache_line),
          [](void* memory) { ::operator delete(memory, cache_line); }};
}

}  // namespace ldpc
