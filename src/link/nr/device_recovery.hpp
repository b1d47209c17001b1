#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "gpu/pipeline.hpp"
#include "gpu/runtime/growing.hpp"
#include "link/nr/slot_decoder.hpp"
#include "link/nr/soft_bits.hpp"

namespace ldpc::nr {

/// The pipeline's source for a slot's code blocks: runs kernels/nr/recover.h.
class DeviceRecovery final : public gpu::FrameSource {
 public:
  DeviceRecovery(gpu::Device& device, gpu::Pipeline& pipeline, const DecoderOptions& options);

  /// Makes room for so many code blocks of the largest size.
  void reserve(std::size_t blocks);
  /// Describes the slot to the device. Its LLRs lie back to back at `llrs`, and its soft bits are
  /// ready for a transmission there. Wait for the queue before the next call.
  DeviceRecovery& reading(gpu::Queue& queue, const Slot& slot, gpu::Pointer llrs);

  [[nodiscard]] std::size_t capacity(const gpu::Attempt& /*attempt*/) const override {
    return most_slot_blocks;
  }
  gpu::DecoderInput load(gpu::Queue& queue, const gpu::Attempt& attempt,
                         const gpu::Slice& slice) override;

 private:
  using KnownCode = std::array<kernel::CodeInAttempt, MOST_ATTEMPTS>;

  /// A launch reads the sums of HARQ from one page, and writes them to one.
  struct Pages {
    gpu::Pointer earlier, kept;

    friend bool operator==(const Pages&, const Pages&) = default;
  };

  /// Builds the code's tables if it is new.
  const KnownCode& code_of(const SlotEntry& entry);
  kernel::RecoveryJob job_for(const SlotEntry& entry, std::uint32_t block, std::uint32_t input);
  std::uint32_t launch_for(const Pages& pages);
  void group_by_code(std::size_t blocks);

  gpu::Device& device_;
  gpu::Pipeline& pipeline_;
  DecoderOptions options_;
  std::unique_ptr<gpu::Kernel> kernel_;
  std::unordered_map<std::uint32_t, KnownCode> codes_;
  gpu::Mirrored<kernel::RecoveryJob> jobs_;
  gpu::Growing staged_, descriptors_;

  // Of the slot in hand.
  gpu::Pointer llrs_;
  LlrFormat format_ = LlrFormat::f32;
  float factor_ = 1;
  std::vector<Pages> launches_;
  std::vector<std::uint32_t> order_;
  std::uint32_t first_descriptors_ = 0;
};

}  // namespace ldpc::nr
