#include "gpu/mixed_decoder.hpp"

#include <algorithm>
#include <numeric>

#include "gpu/decode_kernel.hpp"
#include "gpu/table/design.hpp"
#include "ldpc/error.hpp"

namespace ldpc::gpu {
namespace {

/// Room for a table of every 5G code: some 4,200 choices of graph, size and rows.
constexpr std::size_t pool_words = 8 << 20;

}  // namespace

struct MixedDecoder::Impl {
  std::shared_ptr<Device> device;
  std::unique_ptr<Queue> queue = nullptr;
  TableShape shape = {};
  Job job = {};
  std::unique_ptr<DecodeKernel> kernel = nullptr;
  Buffer pool = {};
  std::size_t pool_used = 0;
  std::vector<u32> order = {};
  std::vector<FrameDescriptor> descriptors = {};
  Buffer device_descriptors = {};
  std::size_t descriptor_capacity = 0;
};

MixedDecoder::MixedDecoder(std::shared_ptr<Device> device, std::span<const Plan> largest,
                           Variant variant)
    : impl_(std::make_unique<Impl>(Impl{std::move(device)})) {
  const Limits& limits = impl_->device->limits();
  const Plan& heaviest = *std::max_element(
      largest.begin(), largest.end(),
      [](const Plan& a, const Plan& b) { return a.code.edges() < b.code.edges(); });
  // A slot gives each unit about one block, so the shape is the one with the least latency.
  const auto [design, shape] = design_mixed_decoder({limits, heaviest, variant, 1}, largest);
  impl_->shape = shape;
  impl_->kernel = std::make_unique<DecodeKernel>(*impl_->device, design, 0);
  impl_->queue = impl_->device->make_queue();
  impl_->pool = impl_->device->allocate(pool_words * sizeof(u32));
  impl_->job = job_for(limits, heaviest);
  impl_->job.input_stride = impl_->job.output_stride = 1;
}

MixedDecoder::~MixedDecoder() = default;

std::uint32_t MixedDecoder::add(const Plan& plan) {
  const std::vector<u32> table =
      table_for(impl_->device->limits(), plan, phases_of(plan), impl_->shape);
  const std::size_t start = impl_->pool_used;
  if (start + table.size() > pool_words) throw BackendError("too many codes for one decoder");
  impl_->queue->upload(impl_->pool, table.data(), table.size() * sizeof(u32), start * sizeof(u32));
  impl_->queue->wait();
  impl_->pool_used += table.size();
  return static_cast<u32>(start);
}

void MixedDecoder::enqueue(Queue& queue, std::span<const MixedFrame> frames, Pointer llrs,
                           Pointer output, Pointer status) {
  if (frames.empty()) return;
  std::vector<u32>& order = impl_->order;
  order.resize(frames.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](u32 a, u32 b) {
    return std::pair(frames[a].code, a) < std::pair(frames[b].code, b);
  });

  // A block takes frames of one code, so the last one of a code may have to stand in twice.
  std::vector<FrameDescriptor>& descriptors = impl_->descriptors;
  descriptors.clear();
  for (const u32 index : order) {
    const MixedFrame& frame = frames[index];
    while (descriptors.size() % impl_->kernel->frames_per_block() != 0 &&
           descriptors.back().table != frame.code) {
      descriptors.push_back(descriptors.back());
    }
    descriptors.push_back({frame.input_offset, frame.output_offset, index, frame.code, 1, 1, 0});
  }
  if (descriptors.size() > impl_->descriptor_capacity) {
    const std::size_t capacity = std::max<std::size_t>(2 * descriptors.size(), 1024);
    impl_->device_descriptors = impl_->device->allocate(capacity * sizeof(FrameDescriptor));
    impl_->descriptor_capacity = capacity;
  }
  queue.upload(impl_->device_descriptors, descriptors.data(),
               descriptors.size() * sizeof(FrameDescriptor));
  Job job = impl_->job;
  job.frames = static_cast<u32>(descriptors.size());
  impl_->kernel->launch(queue, job,
                        {.table = impl_->pool,
                         .llrs = llrs,
                         .descriptors = impl_->device_descriptors,
                         .output = output,
                         .status = status});
}

}  // namespace ldpc::gpu
