#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace ldpc::link {

/// The pinned memory that a receiver gave out. One copy may span neighbours within one allocation,
/// but not two allocations that happen to touch.
class HostAllocations {
 public:
  void add(const std::shared_ptr<void>& memory, std::size_t bytes) {
    std::erase_if(all_, [](const Allocation& one) { return one.memory.expired(); });
    all_.push_back({memory, reinterpret_cast<std::uintptr_t>(memory.get()), bytes});
  }

  [[nodiscard]] bool one_holds(const void* data, std::size_t bytes) const {
    const auto start = reinterpret_cast<std::uintptr_t>(data);
    return std::ranges::any_of(all_, [&](const Allocation& one) {
      return start >= one.start && start + bytes <= one.start + one.bytes && !one.memory.expired();
    });
  }

 private:
  struct Allocation {
    std::weak_ptr<void> memory;
    std::uintptr_t start;
    std::size_t bytes;
  };

  std::vector<Allocation> all_;
};

}  // namespace ldpc::link
