#include "gpu/pass.hpp"

#include <algorithm>
#include <future>

#include "gpu/kernel_choice.hpp"
#include "gpu/source.hpp"
#include "gpu/table_design.hpp"

namespace ldpc::gpu {
namespace {

FrontEndJob front_end_job_for(const Plan& plan) {
  const Numbers& numbers = plan.numbers;
  const bool fixed_step = numbers.llr_step != 0;
  FrontEndJob job = {};
  job.length = static_cast<u32>(plan.frame().bits.size());
  job.repeated = static_cast<u32>(plan.frame().repeated);
  job.stride = static_cast<u32>(plan.code.sent());
  job.sign = plan.positive_is_one ? -1 : 1;
  job.keeps_floats = plan.arithmetic == Arithmetic::f32 ? 1 : 0;
  job.fixed_step = fixed_step ? 1 : 0;
  job.gain = fixed_step ? 1 / numbers.llr_step : 0;
  job.step = numbers.llr_step;
  job.median_steps = static_cast<u32>(numbers.median_steps);
  job.median_steps_inverse = fixed_step ? 0 : 1 / static_cast<float>(numbers.median_steps);
  return job;
}

}  // namespace

Pass::Pass(Device& device, const Plan& plan, const Execution& execution, const Choices& choices)
    : job_(job_for(device.limits(), plan)), front_end_job_(front_end_job_for(plan)) {
  const Limits& limits = device.limits();
  info_.backend = device.backend();
  compile_decoders(device, {limits, plan, execution.variant, execution.batch, choices},
                   execution.total_frames);
  front_end_ = device.compile(assemble("stage_frames.h"), "stage_frames");

  // Blocks that end at different times idle at the end of a launch, so one should hold many waves.
  const std::size_t frame_bytes = plan.code.sent() * (plan.arithmetic == Arithmetic::f32 ? 4 : 1);
  const std::size_t fitting =
      std::max<std::size_t>(std::min<std::size_t>(limits.largest_buffer, 1 << 28) / frame_bytes, 1);
  info_.preferred_batch = std::min(8 * wave(), fitting);
  capacity_ = std::min(
      execution.batch == 0 ? info_.preferred_batch : std::max<std::size_t>(execution.batch, 64),
      fitting);
  if (capacity_ == fitting && capacity_ > wave()) capacity_ -= capacity_ % wave();
  staged_ = device.allocate(capacity_ * frame_bytes);
  tickets_ = device.allocate(capacity_ * sizeof(Ticket));
}

void Pass::compile_decoders(Device& device, const Request& request, std::size_t total_frames) {
  const auto compile = [&](const Design& design) {
    return std::make_unique<DecodeKernel>(device, design, request.batch);
  };
  KernelChoice choice = choose_kernel(device, request, total_frames);
  std::future<std::unique_ptr<DecodeKernel>> second;
  if (choice.without_status) {
    second = std::async(std::launch::async, compile, *choice.without_status);
  }
  decoder_ = compile(choice.design);
  if (second.valid()) {
    decoder_without_status_ = second.get();
    if (!decoder_without_status_->fits()) decoder_without_status_.reset();
  }
  if (!decoder_->fits()) {
    choice.design = design_table_decoder(request);
    decoder_ = compile(choice.design);
  }
  info_.kernel = choice.design.name;
  info_.variant = choice.design.variant;
}

bool Pass::needs_front_end(LlrFormat format) const {
  const FrontEndJob& job = front_end_job_;
  return format != LlrFormat::i8 || job.keeps_floats != 0 || job.repeated > 0 || job.sign < 0;
}

void Pass::enqueue(Queue& queue, const DeviceBatch& batch, const Slice& slice) {
  DecodeArguments arguments{.llrs = batch.llrs,
                            .frame_count = slice.selection,
                            .output = batch.output,
                            .status = batch.status};
  if (needs_front_end(batch.format) || slice.selection.handle != nullptr) {
    FrontEndJob job = front_end_job_;
    job.frames = static_cast<u32>(slice.frames);
    job.first_frame = static_cast<u32>(slice.first);
    job.format = static_cast<u32>(batch.format);
    if (batch.format == LlrFormat::i8) {
      job.fixed_step = 1;
      job.gain = job.step = 1;
    }
    const std::size_t threads =
        std::min<std::size_t>(job.length > 2048 ? 256 : 64, front_end_->max_threads());
    queue.launch(*front_end_, {.blocks = slice.frames, .threads = threads},
                 {job, batch.llrs, slice.selection, staged_, tickets_});
    arguments.llrs = staged_;
    arguments.tickets = tickets_;
  }
  Job job = job_;
  job.frames = static_cast<u32>(slice.frames);
  job.first_frame = static_cast<u32>(slice.first);
  job.first_status = static_cast<u32>(slice.first_status);
  const bool skips_status = batch.status.handle == nullptr && decoder_without_status_;
  (skips_status ? decoder_without_status_ : decoder_)->launch(queue, job, arguments);
}

}  // namespace ldpc::gpu
