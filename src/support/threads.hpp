#pragma once

#include <algorithm>
#include <cstddef>
#include <thread>

namespace ldpc {

/// What Execution::threads asks for: 0 means all cores.
inline std::size_t thread_count(int threads) {
  return threads > 0 ? static_cast<std::size_t>(threads)
                     : std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace ldpc
