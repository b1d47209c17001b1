#pragma once

#include <future>
#include <memory>
#include <string>
#include <utility>

#include "gpu/runtime/device.hpp"

namespace ldpc::gpu {

/// On a thread of its own where the device allows it, and otherwise when the result is asked for.
/// The device must outlive the future.
inline std::future<std::unique_ptr<Kernel>> begin_compile(Device& device, Source source,
                                                          const char* entry) {
  const bool in_parallel = device.limits().profile().compiles_in_parallel;
  return std::async(
      in_parallel ? std::launch::async : std::launch::deferred,
      [&device, own = std::move(source), entry] { return device.compile(own, entry); });
}

}  // namespace ldpc::gpu
