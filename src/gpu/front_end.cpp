#include "gpu/front_end.hpp"

#include <algorithm>

#include "gpu/kernel/design.hpp"
#include "gpu/kernel/source.hpp"
#include "gpu/kernel/words.hpp"

namespace ldpc::gpu {

FrameFormat frame_format_of(const Plan& plan, LlrFormat format) {
  return {.type = static_cast<u32>(format),
          .length = static_cast<u32>(plan.frame().bits.size()),
          .repeated = static_cast<u32>(plan.frame().repeated),
          .stride = static_cast<u32>(plan.code.sent()),
          .sign = plan.positive_is_one ? -1.0F : 1.0F};
}

FrontEnd::FrontEnd(Device& device, const Plan& plan, std::size_t batch, std::size_t wave)
    : plan_(plan),
      units_(device.limits().units),
      stage_(device.compile(assemble("front_end/scale_frames.h"), "scale_frames")) {
  if (work_for(LlrFormat::i8) == Work::measure) {
    measure_ = device.compile(assemble("front_end/measure_bytes.h"), "measure_bytes");
  }
  // Blocks that end at different times idle at the end of a launch, so one should hold many waves.
  const std::size_t frame_bytes = plan.code.sent() * (plan.arithmetic == Arithmetic::f32 ? 4 : 1);
  const std::size_t fitting = std::max<std::size_t>(
      std::min<std::size_t>(device.limits().largest_buffer, 1 << 28) / frame_bytes, 1);
  preferred_batch_ = std::min(8 * wave, fitting);
  const std::size_t wanted = batch == 0 ? preferred_batch_ : std::max<std::size_t>(batch, 64);
  staged_capacity_ = std::min(wanted, fitting);
  if (staged_capacity_ == fitting && fitting > wave) staged_capacity_ -= fitting % wave;
  constexpr std::size_t many_descriptors = 1 << 18;
  descriptor_capacity_ =
      std::max(staged_capacity_, std::min(batch == 0 ? 64 * wave : wanted, many_descriptors));
  staged_ = device.allocate(staged_capacity_ * frame_bytes);
  descriptors_ = device.allocate(descriptor_capacity_ * sizeof(FrameDescriptor));
}

FrontEnd::Work FrontEnd::work_for(LlrFormat format) const {
  if (format != LlrFormat::i8 || plan_.arithmetic == Arithmetic::f32 ||
      plan_.frame().repeated > 0) {
    return Work::stage;
  }
  if (scales_bytes(plan_)) return Work::measure;
  return plan_.positive_is_one ? Work::stage : Work::none;
}

void FrontEnd::enqueue(Queue& queue, Work work, LlrFormat format, Pointer llrs,
                       const Slice& slice) {
  const FrameFormat given = frame_format_of(plan_, format);
  const gain::GainRule rule = gain::rule_of(plan_, format);
  const auto first = static_cast<u32>(slice.first);
  // Each thread should have many values to read, unless the frames are too few to fill the device.
  const std::size_t values =
      work == Work::measure ? gain::sample_count(given.length) : given.length;
  const std::size_t per_thread = slice.frames <= units_ ? 1 : work == Work::measure ? 4 : 32;
  const std::size_t most_threads = slice.frames <= units_ ? 1024 : 256;
  Kernel& kernel = work == Work::measure ? *measure_ : *stage_;
  Grid grid{.blocks = slice.frames,
            .threads = std::min({warp_threads * divide_up(values, warp_threads * per_thread),
                                 most_threads, kernel.max_threads()}),
            .awaits_its_turn = true};
  if (work == Work::stage) {
    queue.launch(kernel, grid,
                 {given, rule, first, u32{plan_.arithmetic == Arithmetic::f32}, llrs, slice.listed,
                  staged_, descriptors_, slice.next_list});
    return;
  }
  // As many frames in a block as leave the device full, in the eights that it loads together.
  const std::size_t filling_blocks = units_ * most_warps_per_unit * warp_threads / grid.threads;
  const std::size_t frames_per_block =
      std::clamp<std::size_t>(8 * (slice.frames / filling_blocks / 8), 1, MOST_MEASURED_FRAMES);
  grid.blocks = divide_up(slice.frames, frames_per_block);
  queue.launch(kernel, grid,
               {given, rule, first, static_cast<u32>(slice.frames),
                static_cast<u32>(frames_per_block), llrs, descriptors_, slice.next_list});
}

}  // namespace ldpc::gpu
