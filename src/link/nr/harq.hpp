#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ldpc/nr.hpp"
#include "link/nr/rate_matching.hpp"
#include "link/nr/soft_pool.hpp"

namespace ldpc::nr {

/// The inside of a HarqBuffer. Each code block has a float for each position of d before `reach`;
/// the memory beyond holds anything. A transmission writes its sums beside the earlier ones, so one
/// that fails halfway changes nothing.
class SoftBits {
 public:
  SoftBits() = default;
  SoftBits(const SoftBits&) = delete;
  SoftBits& operator=(const SoftBits&) = delete;
  ~SoftBits() { leave_device(); }

  /// Throws InputError if the buffer holds another transport block.
  void require_match(const Segments& wanted) const;

  /// Both bring the sums there, and make room for the next ones.
  void prepare_on_host(const Segments& wanted);
  void prepare_on_device(const Segments& wanted, const std::shared_ptr<SoftPool>& pool);
  /// Counts a transmission, whose sums take the place of the earlier ones.
  void accept(std::uint32_t new_reach);

  [[nodiscard]] const float* on_host(std::size_t block) const {
    return &host_[block * segments->positions()];
  }
  [[nodiscard]] float* next_on_host(std::size_t block) {
    return &next_host_[block * segments->positions()];
  }
  [[nodiscard]] const SoftPool::Cell& on_device(std::size_t block) const { return cells_[block]; }
  [[nodiscard]] const SoftPool::Cell& next_on_device(std::size_t block) const {
    return next_cells_[block];
  }

  /// Copies out the soft bits, the blocks `stride` apart.
  void read(float* to, std::size_t stride) const;

  /// Meaningless while `transmissions` is 0.
  std::optional<Segments> segments;
  std::uint32_t reach = 0;
  std::uint32_t transmissions = 0;

 private:
  void move_to_host();
  void move_to_device(const std::shared_ptr<SoftPool>& pool);
  void leave_device();

  std::vector<float> host_, next_host_;
  /// Null while the soft bits are on the host.
  std::shared_ptr<SoftPool> pool_;
  std::vector<SoftPool::Cell> cells_, next_cells_;
};

struct HarqAccess {
  static SoftBits& soft_bits(HarqBuffer& buffer);
};

/// The size of the saved buffer that `bytes` starts with, or of a header if they are too few to
/// tell. Throws InputError if they start none.
std::size_t saved_harq_size(std::span<const std::uint8_t> bytes);

}  // namespace ldpc::nr
