#pragma once

#include <memory>

#include "gpu/runtime/cuda/driver.hpp"

namespace ldpc::cuda {

/// Makes a context current for a scope, and leaves the caller's as it was.
class Current {
 public:
  explicit Current(void* context) { driver().push_context(context); }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    void* context = nullptr;
    driver().pop_context.unchecked(&context);
  }
};

/// Calls `create(&handle, arguments...)` in the context, and `destroy` with the last owner.
template <typename Create, typename... Arguments>
std::shared_ptr<void> make_owned(void* context, const Create& create,
                                 const Driver::Call<void*>& destroy, Arguments... arguments) {
  const Current current(context);
  void* handle = nullptr;
  create(&handle, arguments...);
  return {handle, [context, &destroy](void* owned) {
            void* previous = context;
            const bool is_current = driver().push_context.unchecked(context) == 0;
            destroy.unchecked(owned);
            if (is_current) driver().pop_context.unchecked(&previous);
          }};
}

}  // namespace ldpc::cuda
