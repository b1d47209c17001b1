#include "gpu/device_decoder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/pass.hpp"
#include "gpu/source.hpp"
#include "gpu/words.hpp"
#include "ldpc/error.hpp"

namespace ldpc::gpu {
namespace {

constexpr std::size_t most_frames = INT32_MAX;

/// Lists the frames that failed, on the device, and decodes them again.
class Retry {
 public:
  Retry(Device& device, const Plan& plan, const Execution& execution, const Choices& choices)
      : pass_(device, plan, execution, choices),
        select_(device.compile(
            assemble("select_failed.h", define("HAS_PTX", has_ptx(device.limits())) +
                                            define("BRANCHLESS", choices.compacts_without_branch)),
            "select_failed")),
        selection_(device.allocate((1 + 2 * capacity() + select_threads) * sizeof(u32))),
        status_(device.allocate(capacity() * sizeof(FrameStatus))) {}

  [[nodiscard]] std::size_t capacity() const { return pass_.capacity(); }
  /// For the status of one slice, if the caller wants none.
  [[nodiscard]] Pointer status() const { return status_; }

  void enqueue(Queue& queue, const DeviceBatch& batch, Slice slice) {
    const std::size_t threads = std::min(select_threads, select_->max_threads());
    queue.clear(selection_, sizeof(u32));
    queue.launch(*select_, {.blocks = divide_up(slice.frames, threads), .threads = threads},
                 {batch.status, static_cast<u32>(slice.first - slice.first_status),
                  static_cast<u32>(slice.frames), selection_});
    slice.selection = selection_;
    pass_.enqueue(queue, batch, slice);
  }

 private:
  static constexpr std::size_t select_threads = 128;

  Pass pass_;
  std::unique_ptr<Kernel> select_;
  Buffer selection_, status_;
};

}  // namespace

struct DeviceDecoder::Impl {
  std::shared_ptr<Device> device;
  Pass first;
  std::optional<Retry> retry = std::nullopt;
};

DeviceDecoder::DeviceDecoder(std::shared_ptr<Device> device, const Plan& plan,
                             const Execution& execution, const Choices& choices) {
  Pass first(*device, plan, execution, choices);
  impl_ = std::make_unique<Impl>(Impl{std::move(device), std::move(first)});
  if (plan.retry) impl_->retry.emplace(*impl_->device, *plan.retry, execution, choices);
}

DeviceDecoder::~DeviceDecoder() = default;

EngineInfo DeviceDecoder::info() const { return impl_->first.info(); }
std::size_t DeviceDecoder::wave() const { return impl_->first.wave(); }

void DeviceDecoder::enqueue(Queue& queue, const DeviceBatch& batch) {
  if (batch.frames > most_frames) {
    throw InputError(fmt::format("a call takes at most {} frames on a device", most_frames));
  }
  std::optional<Retry>& retry = impl_->retry;
  std::size_t step =
      impl_->first.needs_front_end(batch.format) ? impl_->first.capacity() : most_frames;
  if (retry) step = std::min(step, retry->capacity());
  const bool lends_status = retry && batch.status.handle == nullptr;
  DeviceBatch whole = batch;
  if (lends_status) whole.status = retry->status();
  for (std::size_t first = 0; first < batch.frames; first += step) {
    const Slice slice{first, std::min(step, batch.frames - first), lends_status ? first : 0};
    impl_->first.enqueue(queue, whole, slice);
    if (retry) retry->enqueue(queue, whole, slice);
  }
}

}  // namespace ldpc::gpu
