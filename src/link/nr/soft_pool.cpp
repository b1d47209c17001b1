#include "link/nr/soft_pool.hpp"

#include <algorithm>
#include <utility>

#include "gpu/runtime/waiting.hpp"

namespace ldpc::nr {

SoftPool::SoftPool(std::shared_ptr<gpu::Device> device)
    : device_(std::move(device)), queue_(device_->make_queue()) {
  add_page();
}

void SoftPool::take(std::vector<Cell>& cells, std::size_t count) {
  const std::lock_guard lock(mutex_);
  while (cells.size() < count) {
    if (free_.empty()) add_page();
    cells.push_back(free_.back());
    free_.pop_back();
  }
}

void SoftPool::give_back(std::vector<Cell>& cells) {
  const std::lock_guard lock(mutex_);
  free_.insert(free_.end(), cells.rbegin(), cells.rend());
  cells.clear();
}

void SoftPool::upload(std::span<const Cell> cells, const std::uint16_t* from, std::size_t sums,
                      std::size_t stride) {
  const std::lock_guard lock(mutex_);
  gpu::run_and_wait(*queue_, [&] {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      queue_->upload(cells[i].page, from + i * stride, sums * sizeof(*from),
                     cells[i].offset * sizeof(*from));
    }
  });
}

void SoftPool::download(std::uint16_t* to, std::span<const Cell> cells, std::size_t sums,
                        std::size_t stride) {
  const std::lock_guard lock(mutex_);
  gpu::run_and_wait(*queue_, [&] {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      queue_->download(to + i * stride, cells[i].page, sums * sizeof(*to),
                       cells[i].offset * sizeof(*to));
    }
  });
}

void SoftPool::add_page() {
  // The first page holds a busy slot, in 26 MB; none is over 830 MB.
  constexpr std::size_t cell_bytes = cell_sums * sizeof(std::uint16_t);
  const std::size_t count = std::min(std::clamp<std::size_t>(cells_, 512, 16384),
                                     device_->limits().largest_buffer / cell_bytes);
  pages_.push_back(device_->allocate(count * cell_bytes));
  cells_ += count;
  // So that giving back, which destructors do, never allocates.
  free_.reserve(cells_);
  for (std::size_t cell = count; cell-- > 0;) {
    free_.push_back({pages_.back(), static_cast<std::uint32_t>(cell * cell_sums)});
  }
}

}  // namespace ldpc::nr
