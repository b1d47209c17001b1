#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "gpu/kernel/abi.hpp"
#include "link/nr/device_recovery.hpp"
#include "link/nr/slot_decoder.hpp"

namespace ldpc::nr {
namespace {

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

class DeviceSlotDecoder final : public SlotDecoder {
 public:
  DeviceSlotDecoder(std::shared_ptr<gpu::Device> device, const DecoderOptions& options,
                    Variant variant)
      : device_(std::move(device)),
        queue_(device_->make_queue()),
        pool_(std::make_shared<SoftPool>(device_)) {
    do {
      passes_.emplace_back(device_, options, variant, passes_.size());
    } while (passes_.back().plan().retry);
    reserve(busy_slot_blocks, busy_slot_blocks * SoftPool::cell_floats);
  }

  DecodedBlocks decode(const Slot& slot) override {
    prepare(slot);
    upload(slot);
    const std::uint8_t* const flags = results_.on_host() + slot.code_blocks * block_stride;
    for (auto pass = passes_.begin(); !blocks_.empty(); ++pass) {
      run(*pass, slot);
      std::erase_if(blocks_, [&](const DeviceBlock& block) {
        const std::size_t index = block.index_in_slot();
        return status_[index].converged ||
               !pass->plan().retries((flags[index] & FRAME_IS_DOUBTFUL) != 0);
      });
    }
    for (std::size_t i = 0; i < slot.code_blocks; ++i) {
      status_[i].had_nan = (flags[i] & FRAME_HAD_NAN) != 0;
    }
    return {results_.on_host(), status_.data()};
  }

  std::shared_ptr<void> allocate_host(std::size_t bytes) override {
    auto memory = device_->allocate_pinned(std::max<std::size_t>(bytes, 1));
    allocations_.add(memory, bytes);
    return memory;
  }

  [[nodiscard]] std::string backend() const override { return device_->backend(); }

 private:
  /// Only a larger slot allocates.
  static constexpr std::size_t busy_slot_blocks = 256;

  static std::uint32_t llrs_of(const SlotEntry& entry) {
    return entry.matching.coded_start(entry.matching.blocks);
  }
  static std::size_t result_bytes(std::size_t blocks) { return blocks * (block_stride + 1); }

  void reserve(std::size_t blocks, std::size_t llr_bytes) {
    llrs_.reserve(*device_, llr_bytes);
    results_.reserve(*device_, result_bytes(blocks));
    status_.resize(std::max(status_.size(), blocks));
    blocks_.reserve(blocks);
    for (DevicePass& pass : passes_) pass.reserve(blocks);
  }

  /// All that can fail for want of memory, before any soft bit changes.
  void prepare(const Slot& slot) {
    blocks_.clear();
    std::uint32_t input = 0;
    for (const SlotEntry& entry : slot.entries) {
      passes_.front().learn(entry);
      if (entry.soft != nullptr) entry.soft->move_to_device(entry.matching, pool_);
      for (std::uint32_t number = 0; number < entry.matching.blocks; ++number) {
        blocks_.push_back({&entry, number, input});
      }
      input += llrs_of(entry);
    }
    reserve(slot.code_blocks, input * bytes_per_llr(slot.format));
  }

  void upload(const Slot& slot) {
    const std::size_t width = bytes_per_llr(slot.format);
    std::size_t offset = 0;
    for (auto next = slot.entries.begin(); next != slot.entries.end();) {
      const auto* const start = static_cast<const std::byte*>(next->llrs);
      std::size_t bytes = 0;
      do {
        bytes += llrs_of(*next++) * width;
      } while (next != slot.entries.end() && next->llrs == start + bytes &&
               allocations_.one_holds(start, bytes + llrs_of(*next) * width));
      queue_->upload(llrs_.on_device(), start, bytes, offset);
      offset += bytes;
    }
  }

  void run(DevicePass& pass, const Slot& slot) {
    // Most codes never come to a retry, so their tables wait until one does.
    for (const DeviceBlock& block : blocks_) pass.learn(*block.entry);
    pass.enqueue(*queue_, slot, blocks_, llrs_.on_device(), results_.on_device());
    results_.download(*queue_, result_bytes(slot.code_blocks));
    queue_->wait();
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      const FrameStatus status = pass.status()[i];
      if (status.converged || !pass.plan().is_second_try) {
        status_[blocks_[i].index_in_slot()] = status;
      }
    }
  }

  std::shared_ptr<gpu::Device> device_;
  std::unique_ptr<gpu::Queue> queue_;
  std::shared_ptr<SoftPool> pool_;
  /// The first try, and then its retries.
  std::deque<DevicePass> passes_;
  HostAllocations allocations_;

  gpu::Growing llrs_;
  gpu::Mirrored<std::uint8_t> results_;
  std::vector<FrameStatus> status_;
  std::vector<DeviceBlock> blocks_;
};

}  // namespace

std::unique_ptr<SlotDecoder> make_device_slot_decoder(std::shared_ptr<gpu::Device> device,
                                                      const DecoderOptions& options,
                                                      Variant variant) {
  return std::make_unique<DeviceSlotDecoder>(std::move(device), options, variant);
}

}  // namespace ldpc::nr
