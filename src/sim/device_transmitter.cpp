#include "sim/device_transmitter.hpp"

#include <fmt/core.h>

#include <bit>

#include "gpu/kernel/source.hpp"
#include "gpu/runtime/upload.hpp"

namespace ldpc::sim {
namespace {

/// Repeats must be summed first, and a retry other than the second try needs every frame's floats.
bool can_stage(const gpu::Limits& limits, const Plan& plan, LlrFormat format) {
  constexpr std::size_t histogram_bytes = 5120;
  return format == LlrFormat::f32 && plan.arithmetic != Arithmetic::f32 &&
         plan.frame().repeated == 0 && (!plan.retry || plan.has_second_try()) &&
         plan.code.sent() * sizeof(float) + histogram_bytes <= limits.shared_bytes_per_block;
}

}  // namespace

DeviceTransmitter::DeviceTransmitter(gpu::Device& device, gpu::Queue& queue,
                                     const Transmitter& transmitter, const Plan& plan)
    : format_(transmitter.link().llr_format),
      stages_(can_stage(device.limits(), plan, format_)),
      rule_(gain::rule_of(plan, format_)),
      length_(static_cast<std::uint32_t>(plan.frame().bits.size())) {
  const GroupLayout& layout = transmitter.layout();
  const std::string definitions = fmt::format(
      "#define GROUP_KIND {}\n#define GROUP_BITS {}\n#define GROUPS {}u\n#define SENT {}u\n"
      "#define GIVES_BYTES {:d}\n#define STAGES {:d}\n",
      layout.kind, layout.bits, layout.groups, layout.sent, format_ == LlrFormat::i8, stages_);
  kernel_ = device.compile(gpu::assemble("sim/transmit.h", definitions), "transmit");
  // Each thread draws the frame's codeword, so it should have many groups to spread that over.
  constexpr std::size_t groups_per_thread = 7;
  grid_.threads =
      std::min(std::clamp<std::size_t>(std::bit_floor(layout.groups / groups_per_thread), 32, 512),
               kernel_->max_threads());
  grid_.shared_bytes = sizeof(float) * (stages_ ? layout.sent : 1);
  labels_ = uploaded(device, queue, layout.labels);
  candidates_ = uploaded(device, queue, layout.candidates);
  positions_ = uploaded(device, queue, layout.positions);
}

void DeviceTransmitter::enqueue(gpu::Queue& queue, const ChannelPoint& point,
                                std::uint64_t first_frame, const gpu::Slice& slice,
                                gpu::Pointer llrs, const gpu::Staging& staging) {
  grid_.blocks = slice.frames;
  queue.launch(*kernel_, grid_,
               {point, first_frame, static_cast<std::uint32_t>(slice.first), labels_, candidates_,
                positions_, llrs, rule_, length_, staging.frames, staging.descriptors});
}

}  // namespace ldpc::sim
