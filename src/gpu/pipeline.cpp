#include "gpu/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <vector>

#include "gpu/attempt.hpp"
#include "ldpc/error.hpp"

namespace ldpc::gpu {
namespace {

constexpr std::size_t most_frames = INT32_MAX;

}  // namespace

struct DeviceDecoder::Impl {
  std::shared_ptr<Device> device;
  Plan plan;
  /// The plan's, and then its retries'.
  std::vector<std::unique_ptr<Pass>> passes = {};
  /// For each pass but the last, a RetryList of the frames that it hands on.
  std::vector<Buffer> lists = {};
  std::size_t list_capacity = most_frames;
};

DeviceDecoder::DeviceDecoder(std::shared_ptr<Device> device, const Plan& plan,
                             const Execution& execution, const Choices& choices)
    : impl_(std::make_unique<Impl>(Impl{std::move(device), plan})) {
  // Some OpenCL implementations crash when two threads build at once.
  const bool side_by_side = impl_->device->limits().nvidia_architecture > 0;
  std::vector<std::future<std::unique_ptr<Pass>>> compiling;
  for (const Plan* each = &impl_->plan; each != nullptr; each = each->retry.get()) {
    const auto when =
        side_by_side && !compiling.empty() ? std::launch::async : std::launch::deferred;
    compiling.push_back(std::async(when, [&, each] {
      return std::make_unique<Pass>(*impl_->device, *each, execution, choices);
    }));
  }
  for (auto& pass : compiling) impl_->passes.push_back(pass.get());
  if (!plan.retry) return;
  constexpr std::size_t longest_list = 1 << 18;
  impl_->list_capacity =
      std::min(impl_->passes.front()->capacity({.format = LlrFormat::i8}, false), longest_list);
  while (impl_->lists.size() + 1 < impl_->passes.size()) {
    impl_->lists.push_back(impl_->device->allocate(sizeof(RetryList) +
                                                   impl_->list_capacity * sizeof(FrameDescriptor)));
  }
}

DeviceDecoder::~DeviceDecoder() = default;

EngineInfo DeviceDecoder::info() const { return impl_->passes.front()->info(); }
std::size_t DeviceDecoder::wave() const { return impl_->passes.front()->wave(); }

void DeviceDecoder::enqueue(Queue& queue, const DeviceBatch& batch) {
  if (batch.frames > most_frames) {
    throw InputError(fmt::format("a call takes at most {} frames on a device", most_frames));
  }
  const auto& passes = impl_->passes;
  std::size_t step = impl_->list_capacity;
  for (std::size_t turn = 0; turn < passes.size(); ++turn) {
    step = std::min(step, passes[turn]->capacity(batch, turn > 0));
  }
  for (std::size_t first = 0; first < batch.frames; first += step) {
    Slice slice{first, std::min(step, batch.frames - first)};
    for (std::size_t turn = 0; turn < passes.size(); ++turn) {
      slice.listed = slice.next_list;
      slice.next_list = turn < impl_->lists.size() ? impl_->lists[turn] : Pointer{};
      passes[turn]->enqueue(queue, batch, slice);
    }
  }
}

}  // namespace ldpc::gpu
