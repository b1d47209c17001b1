#include "gpu/decode_kernel.hpp"

#include <algorithm>

#include "gpu/kernel/words.hpp"
#include "gpu/runtime/upload.hpp"

namespace ldpc::gpu {

DecodeKernel::DecodeKernel(Device& device, const Design& design, std::size_t batch)
    : kernel_(device.compile(design.source, "decode")),
      grid_{.threads = design.shape.threads,
            .shared_bytes = design.shared_bytes,
            .awaits_its_turn = true},
      frames_per_block_(design.frames_per_block),
      scratch_words_(design.scratch_words) {
  const Limits& limits = device.limits();
  grid_.blocks = limits.units * std::clamp<std::size_t>(kernel_->resident_blocks(grid_), 1,
                                                        design.shape.blocks_per_unit);
  if (scratch_words_ > 0) {
    // A small batch or a huge code gets fewer blocks, and so less memory.
    constexpr std::size_t small_scratch = 16 << 20;
    const std::size_t bytes = scratch_words_ * sizeof(u32);
    const std::size_t useful =
        batch == 0 ? grid_.blocks
                   : std::max(divide_up(batch, frames_per_block_), small_scratch / bytes);
    const std::size_t fitting = std::min<std::size_t>(limits.largest_buffer, 1 << 30) / bytes;
    grid_.blocks = std::max<std::size_t>(std::min({grid_.blocks, useful, fitting}), 1);
    scratch_ = device.allocate(grid_.blocks * bytes);
  }
  const std::unique_ptr<Queue> queue = device.make_queue();
  table_ = uploaded(device, *queue, design.table);
  counter_ = uploaded(device, *queue, std::vector<u32>{0});
}

void DecodeKernel::launch(Queue& queue, Job job, const DecodeArguments& arguments) {
  job.scratch_words = static_cast<u32>(scratch_words_);
  Grid grid = grid_;
  grid.blocks = std::min(grid.blocks, divide_up(job.frames, frames_per_block_));
  const Pointer table = arguments.table.handle != nullptr ? arguments.table : table_;
  queue.launch(*kernel_, grid,
               {job, table, arguments.llrs, arguments.descriptors, arguments.listed,
                arguments.output, arguments.status, arguments.next_list, counter_, scratch_});
}

Job job_for(const Limits& limits, const Plan& plan) {
  Job job = {};
  job.constants = constants_of(limits, plan);
  job.iterations = static_cast<u32>(plan.iterations);
  job.early_stop = plan.early_stop ? 1 : 0;
  job.is_second_try = plan.is_second_try ? 1 : 0;
  job.flags_to_retry = plan.has_second_try() ? FRAME_IS_DOUBTFUL : 0;
  job.input_stride = static_cast<u32>(plan.code.sent());
  job.output_stride = static_cast<u32>(plan.output_bytes());
  return job;
}

}  // namespace ldpc::gpu
