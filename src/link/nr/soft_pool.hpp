#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "gpu/runtime/device.hpp"

namespace ldpc::nr {

/// Device memory for the soft bits of HARQ buffers, in cells of one code block. The cells lie in a
/// few pages, each twice the one before, so that one launch serves many buffers. Thread-safe: a
/// buffer may be saved or destroyed while the receiver works on others.
class SoftPool {
 public:
  /// The positions of the largest code block.
  static constexpr std::size_t cell_sums = std::size_t{66} * 384;

  struct Cell {
    gpu::Pointer page;
    /// In sums.
    std::uint32_t offset = 0;
  };

  explicit SoftPool(std::shared_ptr<gpu::Device> device);

  /// Adds cells until there are `count`.
  void take(std::vector<Cell>& cells, std::size_t count);
  /// Empties `cells`.
  void give_back(std::vector<Cell>& cells);

  /// Both copy the first `sums` of each cell, which lie `stride` apart on the host, and wait.
  void upload(std::span<const Cell> cells, const std::uint16_t* from, std::size_t sums,
              std::size_t stride);
  void download(std::uint16_t* to, std::span<const Cell> cells, std::size_t sums,
                std::size_t stride);

 private:
  void add_page();

  std::shared_ptr<gpu::Device> device_;
  std::mutex mutex_;
  std::unique_ptr<gpu::Queue> queue_;
  std::vector<gpu::Buffer> pages_;
  std::size_t cells_ = 0;
  std::vector<Cell> free_;
};

}  // namespace ldpc::nr
