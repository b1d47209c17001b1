#pragma once

#include <memory>

#include "gpu/kernel/design.hpp"

namespace ldpc::gpu {

/// The memory of one launch; see `decode` in kernels/decoder/decode.h.
struct DecodeArguments {
  Pointer llrs = {};
  Pointer descriptors = {};
  Pointer listed = {};
  Pointer output = {};
  Pointer status = {};
  Pointer next_list = {};
};

/// A compiled Design, with its table and scratch memory. Its launches must not overlap.
class DecodeKernel {
 public:
  /// `batch` is the frames expected in a launch, or 0 for many.
  DecodeKernel(Device& device, const Design& design, std::size_t batch);

  /// Whether the device runs blocks of this size, which only the compiler can tell.
  [[nodiscard]] bool fits() const { return kernel_->max_threads() >= grid_.threads; }
  /// The frames that are decoded at a time.
  [[nodiscard]] std::size_t wave() const { return grid_.blocks * frames_per_block_; }
  [[nodiscard]] std::size_t frames_per_block() const { return frames_per_block_; }

  /// For a design that mixes codes: uploads one's table, and returns its first word.
  u32 add_table(const std::vector<u32>& table);
  void launch(Queue& queue, Job job, const DecodeArguments& arguments);

 private:
  std::unique_ptr<Kernel> kernel_;
  Grid grid_;
  std::size_t frames_per_block_;
  std::size_t scratch_words_;
  std::unique_ptr<Queue> uploads_;
  Buffer tables_, counter_, scratch_;
  std::size_t table_words_;
  std::size_t used_table_words_ = 0;
};

}  // namespace ldpc::gpu
