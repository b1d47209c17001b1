#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "gpu/runtime/waiting.hpp"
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

std::array<Plan, 2> largest_plans(const DecoderOptions& options) {
  return {make_plan(nr_code(nr_bg1, 384, nr_bg1.rows), options),
          make_plan(nr_code(nr_bg2, 384, nr_bg2.rows), options)};
}

class DeviceSlotDecoder final : public SlotDecoder {
 public:
  DeviceSlotDecoder(std::shared_ptr<gpu::Device> device, const DecoderOptions& options,
                    Variant variant)
      : device_(std::move(device)),
        queue_(device_->make_queue()),
        pool_(std::make_shared<SoftPool>(device_)),
        pipeline_(device_, largest_plans(options), variant, most_slot_blocks),
        recovery_(*device_, pipeline_, options) {
    pipeline_.get_ready();
    reserve(busy_slot_blocks, busy_slot_blocks * SoftPool::cell_floats);
  }

  DecodedBlocks decode(const Slot& slot) override {
    std::size_t llrs = 0;
    for (const SlotEntry& entry : slot.entries) {
      if (entry.soft != nullptr) entry.soft->prepare_on_device(entry.matching, pool_);
      llrs += entry.coded_bits();
    }
    reserve(slot.code_blocks, llrs * bytes_per_llr(slot.format));
    gpu::run_and_wait(*queue_, [&] {
      upload(slot);
      pipeline_.enqueue(*queue_, recovery_.reading(*queue_, slot, llrs_.on_device()),
                        slot.code_blocks, {bits_.on_device(), status_.on_device()});
      bits_.download(*queue_, slot.code_blocks * block_stride);
      status_.download(*queue_, slot.code_blocks);
    });
    return {bits_.on_host(), status_.on_host()};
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

  void reserve(std::size_t blocks, std::size_t llr_bytes) {
    llrs_.reserve(*device_, llr_bytes);
    bits_.reserve(*device_, blocks * block_stride);
    status_.reserve(*device_, blocks);
    recovery_.reserve(blocks);
  }

  void upload(const Slot& slot) {
    const std::size_t width = bytes_per_llr(slot.format);
    std::size_t offset = 0;
    for (auto next = slot.entries.begin(); next != slot.entries.end();) {
      const auto* const start = static_cast<const std::byte*>(next->llrs);
      std::size_t bytes = 0;
      do {
        bytes += next++->coded_bits() * width;
      } while (next != slot.entries.end() && next->llrs == start + bytes &&
               allocations_.one_holds(start, bytes + next->coded_bits() * width));
      queue_->upload(llrs_.on_device(), start, bytes, offset);
      offset += bytes;
    }
  }

  std::shared_ptr<gpu::Device> device_;
  std::unique_ptr<gpu::Queue> queue_;
  std::shared_ptr<SoftPool> pool_;
  gpu::Pipeline pipeline_;
  DeviceRecovery recovery_;
  HostAllocations allocations_;

  gpu::Growing llrs_;
  gpu::Mirrored<std::uint8_t> bits_;
  gpu::Mirrored<FrameStatus> status_;
};

}  // namespace

std::unique_ptr<SlotDecoder> make_device_slot_decoder(std::shared_ptr<gpu::Device> device,
                                                      const DecoderOptions& options,
                                                      Variant variant) {
  return std::make_unique<DeviceSlotDecoder>(std::move(device), options, variant);
}

}  // namespace ldpc::nr
