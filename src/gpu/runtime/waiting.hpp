#pragma once

#include "gpu/runtime/device.hpp"
#include "ldpc/error.hpp"

namespace ldpc::gpu {

/// Calls `wait` on the way out of a failure or a lifetime, where a second error adds nothing.
template <typename Wait>
void wait_quietly(const Wait& wait) noexcept {
  try {
    wait();
  } catch (const Error&) {
    // A device that has failed runs nothing further.
    return;
  }
}

/// Calls `enqueue`, and waits for the queue even if that throws: no command may go on using memory
/// that the caller is then free to release.
template <typename Enqueue>
void run_and_wait(Queue& queue, const Enqueue& enqueue) {
  try {
    enqueue();
    queue.wait();
  } catch (...) {
    wait_quietly([&] { queue.wait(); });
    throw;
  }
}

}  // namespace ldpc::gpu
