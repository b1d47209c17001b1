#include <algorithm>
#include <list>
#include <utility>
#include <vector>

#include "api/backends.hpp"
#include "link/nr/host_recovery.hpp"
#include "link/nr/slot_decoder.hpp"
#include "support/workers.hpp"

namespace ldpc::nr {
namespace {

/// One thread's decoders for the codes that it met last. There are over 4000 codes in all.
class RecentDecoders {
 public:
  Decoder& decoder_for(const SlotEntry& entry, const DecoderOptions& options,
                       const Execution& execution) {
    const auto found = std::ranges::find(decoders_, entry.code_key(), &Keyed::first);
    if (found != decoders_.end()) {
      decoders_.splice(decoders_.begin(), decoders_, found);
    } else {
      decoders_.emplace_front(entry.code_key(), Decoder(entry.code(), options, execution));
      if (decoders_.size() > kept) decoders_.pop_back();
    }
    return decoders_.front().second;
  }

 private:
  using Keyed = std::pair<std::uint32_t, Decoder>;
  static constexpr std::size_t kept = 128;

  std::list<Keyed> decoders_;
};

Execution one_frame_on_host(const Execution& execution) {
  return {.backend = on_host(execution).backend,
          .threads = 1,
          .variant = execution.variant,
          .batch = 1};
}

class HostSlotDecoder final : public SlotDecoder {
 public:
  HostSlotDecoder(const DecoderOptions& options, const Execution& execution)
      : options_(options),
        execution_(one_frame_on_host(execution)),
        smallest_(nr_code(nr_bg2, 2, nr_core_rows), options_, execution_),
        threads_(thread_count(execution.threads)),
        workers_(threads_.size()) {}

  DecodedBlocks decode(const Slot& slot) override {
    bits_.resize(std::max(bits_.size(), slot.code_blocks * block_stride));
    status_.resize(slot.code_blocks);
    for (const SlotEntry& entry : slot.entries) {
      if (entry.soft != nullptr) entry.soft->prepare_on_host(entry.matching);
    }
    threads_.for_each(slot.code_blocks, [&](std::size_t thread, std::size_t index) {
      const SlotEntry& entry =
          *(std::ranges::upper_bound(slot.entries, index, {}, &SlotEntry::first_block) - 1);
      Worker& worker = workers_[thread];
      Decoder& decoder = worker.decoders.decoder_for(entry, options_, execution_);
      const bool had_nan = worker.recovery.recover(slot, entry, index - entry.first_block);
      decoder.decode(worker.recovery.frame(),
                     {&bits_[index * block_stride], packed_size(decoder.output_size())},
                     {&status_[index], 1});
      status_[index].had_nan = had_nan;
    });
    return {bits_.data(), status_.data()};
  }

  std::shared_ptr<void> allocate_host(std::size_t bytes) override {
    return smallest_.allocate_host(bytes);
  }

  [[nodiscard]] std::string backend() const override { return smallest_.backend(); }

 private:
  struct Worker {
    RecentDecoders decoders;
    HostRecovery recovery;
  };

  DecoderOptions options_;
  Execution execution_;
  /// Shows at once whether the back end is there, and speaks for it.
  Decoder smallest_;
  Workers threads_;
  std::vector<Worker> workers_;
  std::vector<std::uint8_t> bits_;
  std::vector<FrameStatus> status_;
};

}  // namespace

std::unique_ptr<SlotDecoder> make_host_slot_decoder(const DecoderOptions& options,
                                                    const Execution& execution) {
  return std::make_unique<HostSlotDecoder>(options, execution);
}

}  // namespace ldpc::nr
