#include "sim/device_transmitter.hpp"

#include <fmt/core.h>

#include <bit>

#include "gpu/source.hpp"
#include "gpu/upload.hpp"

namespace ldpc::sim {
namespace {

/// Repeats must be summed first, and a retry scales the floats in its own way.
bool can_quantise(const gpu::Limits& limits, const Plan& plan) {
  constexpr std::size_t median_bytes = 4096;
  return plan.arithmetic != Arithmetic::f32 && plan.frame().repeated == 0 && !plan.retry &&
         plan.code.sent() * sizeof(float) + median_bytes <= limits.shared_bytes_per_block;
}

}  // namespace

DeviceTransmitter::DeviceTransmitter(gpu::Device& device, gpu::Queue& queue,
                                     const Transmitter& transmitter, const Plan& plan)
    : format_(can_quantise(device.limits(), plan) ? LlrFormat::i8 : LlrFormat::f32),
      numbers_(plan.numbers),
      length_(static_cast<std::uint32_t>(plan.frame().bits.size())) {
  const GroupLayout& layout = transmitter.layout();
  const bool quantises = format_ == LlrFormat::i8;
  const std::string definitions = fmt::format(
      "#define GROUP_KIND {}\n#define GROUP_BITS {}\n#define GROUPS {}u\n#define SENT {}u\n"
      "#define QUANTISES {:d}\n",
      layout.kind, layout.bits, layout.groups, layout.sent, quantises);
  kernel_ = device.compile(gpu::assemble("sim/transmit.h", definitions), "transmit");
  // Each thread draws the frame's codeword, so it should have many groups to spread that over.
  constexpr std::size_t groups_per_thread = 7;
  grid_.threads =
      std::min(std::clamp<std::size_t>(std::bit_floor(layout.groups / groups_per_thread), 32, 512),
               kernel_->max_threads());
  grid_.shared_bytes = sizeof(float) * (quantises ? layout.sent : 1);
  labels_ = uploaded(device, queue, layout.labels);
  candidates_ = uploaded(device, queue, layout.candidates);
  positions_ = uploaded(device, queue, layout.positions);
}

void DeviceTransmitter::enqueue(gpu::Queue& queue, const ChannelPoint& point,
                                std::uint64_t first_frame, std::size_t frames, gpu::Pointer llrs) {
  grid_.blocks = frames;
  const float fixed_gain = numbers_.llr_step != 0 ? 1 / numbers_.llr_step : 0;
  queue.launch(*kernel_, grid_,
               {point, first_frame, labels_, candidates_, positions_, length_,
                static_cast<std::uint32_t>(numbers_.median_steps), fixed_gain, llrs});
}

}  // namespace ldpc::sim
