#pragma once

#include <cstddef>
#include <cstdint>

namespace ldpc {

/// Starts to load the bytes from `offset` past `base` into the cache. They need not exist.
inline void prefetch(const void* base, std::size_t offset, std::size_t bytes) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(base) + offset;
  for (std::size_t done = 0; done < bytes; done += 64)
    __builtin_prefetch(reinterpret_cast<const void*>(first + done));
}

}  // namespace ldpc
