#include "sim/device_transmitter.hpp"

#include <fmt/core.h>

#include <bit>

#include "gpu/source.hpp"
#include "sim/upload.hpp"

namespace ldpc::sim {

DeviceTransmitter::DeviceTransmitter(gpu::Device& device, gpu::Queue& queue,
                                     const Transmitter& transmitter) {
  const GroupLayout& layout = transmitter.layout();
  const std::string definitions = fmt::format(
      "#define GROUP_KIND {}\n#define GROUP_BITS {}\n#define GROUPS {}u\n#define SENT {}u\n",
      layout.kind, layout.bits, layout.groups, layout.sent);
  kernel_ = device.compile(gpu::assemble("sim/transmit.h", definitions), "transmit");
  // Each thread draws the frame's codeword, so it should have many groups to spread that over.
  constexpr std::size_t groups_per_thread = 16;
  threads_ =
      std::min(std::clamp<std::size_t>(std::bit_floor(layout.groups / groups_per_thread), 32, 256),
               kernel_->max_threads());
  labels_ = uploaded(device, queue, layout.labels);
  candidates_ = uploaded(device, queue, layout.candidates);
  positions_ = uploaded(device, queue, layout.positions);
}

void DeviceTransmitter::enqueue(gpu::Queue& queue, const ChannelPoint& point,
                                std::uint64_t first_frame, std::size_t frames, gpu::Pointer llrs) {
  queue.launch(*kernel_, {.blocks = frames, .threads = threads_},
               {point, first_frame, labels_, candidates_, positions_, llrs});
}

}  // namespace ldpc::sim
