#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "gpu/mixed_decoder.hpp"
#include "gpu/runtime/growing.hpp"
#include "link/nr/slot_decoder.hpp"
#include "link/nr/soft_bits.hpp"

namespace ldpc::nr {

/// A code block of a slot whose LLRs are on the device.
struct DeviceBlock {
  const SlotEntry* entry = nullptr;
  /// Within the transport block.
  std::uint32_t number = 0;
  /// Where the transport block's LLRs start.
  std::uint32_t input = 0;

  [[nodiscard]] std::uint32_t index_in_slot() const { return entry->first_block + number; }
};

/// One try at some code blocks on a device: rate recovery, then one launch that decodes them all.
class DevicePass {
 public:
  /// Compiles all that the pass will ever need. `turn` is 0 for the options' plan, 1 for its retry,
  /// and so on.
  DevicePass(std::shared_ptr<gpu::Device> device, const DecoderOptions& options, Variant variant,
             std::size_t turn);

  /// A plan of this turn. All are alike in their retries.
  [[nodiscard]] const Plan& plan() const { return largest_.front(); }

  /// Makes room for so many code blocks of the largest size.
  void reserve(std::size_t blocks);
  /// Builds the table of the entry's code, if it is new.
  void learn(const SlotEntry& entry);

  /// `results` gets the bits of each block at its place in the slot, and after those of the whole
  /// slot a byte for each with a descriptor's flags. Wait for the queue before the next call.
  void enqueue(gpu::Queue& queue, const Slot& slot, std::span<const DeviceBlock> blocks,
               gpu::Pointer llrs, gpu::Pointer results);
  /// In the order of the blocks, once the queue has finished.
  [[nodiscard]] const FrameStatus* status() const { return status_.on_host(); }

 private:
  struct KnownCode {
    std::uint32_t table = 0;
    gain::GainRule rule = {};
  };

  [[nodiscard]] Plan plan_for(const Code& code) const;
  [[nodiscard]] kernel::RecoveryJob job_for(const DeviceBlock& block, const gain::GainRule& rule);
  std::uint32_t number_of(gpu::Pointer page);

  std::shared_ptr<gpu::Device> device_;
  DecoderOptions options_;
  std::size_t turn_;
  std::vector<Plan> largest_;
  bool keeps_floats_;
  gpu::MixedDecoder decoder_;
  std::unique_ptr<gpu::Kernel> recover_;
  std::unordered_map<std::uint32_t, KnownCode> codes_;

  gpu::Mirrored<kernel::RecoveryJob> jobs_;
  gpu::Growing frames_;
  gpu::Mirrored<FrameStatus> status_;
  std::vector<gpu::MixedFrame> mixed_frames_;
  std::vector<gpu::Pointer> pages_;
};

}  // namespace ldpc::nr
