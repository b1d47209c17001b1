#include "gpu/attempt.hpp"

#include <future>

#include "gpu/kernel/words.hpp"
#include "gpu/kernel_choice.hpp"
#include "gpu/table/design.hpp"

namespace ldpc::gpu {

Pass::Pass(Device& device, const Plan& plan, const Execution& execution, const Choices& choices)
    : plan_(plan), job_(job_for(device.limits(), plan)) {
  info_.backend = device.backend();
  // Few frames come to a second try, so it takes the kernel that compiles soonest.
  compile_decoders(device,
                   {device.limits(), plan, execution.variant, execution.batch,
                    plan.is_second_try ? Choices{.kind = KernelKind::table} : choices},
                   execution.total_frames);
  if (reads_caller_frames(plan)) return;
  front_end_.emplace(device, plan, execution.batch, wave());
  info_.preferred_batch = front_end_->preferred_batch();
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

FrontEnd::Work Pass::work_for(const DeviceBatch& batch, bool is_retry) const {
  return is_retry || batch.stage ? FrontEnd::Work::stage : front_end_->work_for(batch.format);
}

std::size_t Pass::capacity(const DeviceBatch& batch, bool is_retry) const {
  if (!front_end_) return SIZE_MAX;
  const FrontEnd::Work work = work_for(batch, is_retry);
  return work == FrontEnd::Work::none ? SIZE_MAX : front_end_->capacity(work);
}

void Pass::enqueue(Queue& queue, const DeviceBatch& batch, const Slice& slice) {
  Job job = job_;
  job.frames = static_cast<u32>(slice.frames);
  job.format = frame_format_of(plan_, batch.format);
  DecodeArguments arguments{.llrs = batch.llrs,
                            .listed = slice.listed,
                            .output = batch.output,
                            .status = batch.status,
                            .next_list = slice.next_list};
  const bool is_retry = slice.listed.handle != nullptr;
  const bool lists = slice.next_list.handle != nullptr;
  const FrontEnd::Work work = front_end_ ? work_for(batch, is_retry) : FrontEnd::Work::none;
  const bool caller_stages = batch.stage && !is_retry;
  if (work != FrontEnd::Work::none && !caller_stages) {
    front_end_->enqueue(queue, work, batch.format, batch.llrs, slice);
  } else if (lists) {
    queue.clear(slice.next_list, sizeof(RetryList));
  }
  if (caller_stages) batch.stage(queue, slice, front_end_->staging());

  if (work != FrontEnd::Work::none) arguments.descriptors = front_end_->staging().descriptors;
  if (work == FrontEnd::Work::stage) {
    arguments.llrs = front_end_->staging().frames;
  } else {
    job.first_frame = static_cast<u32>(slice.first);
  }
  job.scales_bytes = work == FrontEnd::Work::measure ? 1 : 0;
  if (!front_end_) job.input_stride *= static_cast<u32>(bytes_per_llr(batch.format));
  const bool skips_status = batch.status.handle == nullptr && !lists && decoder_without_status_;
  (skips_status ? decoder_without_status_ : decoder_)->launch(queue, job, arguments);
}

}  // namespace ldpc::gpu
