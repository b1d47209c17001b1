#include "gpu/attempt.hpp"

#include <algorithm>
#include <future>

#include "gpu/kernel/words.hpp"
#include "gpu/kernel_choice.hpp"

namespace ldpc::gpu {
namespace {

/// With the plan's constants, and no frames yet.
Job job_for(const Limits& limits, const Plan& plan) {
  Job job = {};
  job.constants = constants_of(limits, plan);
  job.iterations = static_cast<u32>(plan.iterations);
  job.early_stop = plan.early_stop ? 1 : 0;
  job.is_second_try = plan.is_second_try ? 1 : 0;
  job.flags_to_retry = plan.has_second_try() ? FRAME_IS_DOUBTFUL : 0;
  job.output_stride = static_cast<u32>(plan.output_bytes());
  return job;
}

const Plan& heaviest_of(std::span<const Plan> plans) {
  return *std::ranges::max_element(plans, {}, [](const Plan& plan) { return plan.code.edges(); });
}

}  // namespace

Attempt::Attempt(Device& device, std::size_t number, const Plan& plan, const Execution& execution,
                 const Choices& choices)
    : device_(device), number_(number), plan_(plan), job_(job_for(device.limits(), plan)) {
  // Few frames come to a second try, so it takes the kernel that compiles soonest.
  const Request request{device.limits(), plan_, execution.variant, execution.batch,
                        plan.is_second_try ? Choices{.kind = KernelKind::table} : choices};
  const auto compile = [&](const Design& design) {
    return std::make_unique<DecodeKernel>(device, design, request.batch);
  };
  KernelChoice choice = choose_kernel(device, request, execution.total_frames);
  std::future<std::unique_ptr<DecodeKernel>> lighter;
  if (choice.without_status) {
    lighter = std::async(
        device.limits().profile().compiles_in_parallel ? std::launch::async : std::launch::deferred,
        compile, *choice.without_status);
  }
  kernel_ = compile(choice.design);
  if (lighter.valid()) {
    kernel_without_status_ = lighter.get();
    if (!kernel_without_status_->fits()) kernel_without_status_.reset();
  }
  if (!kernel_->fits()) {
    choice.design = design_table_decoder(request);
    kernel_ = compile(choice.design);
  }
  describe(choice.design);
}

Attempt::Attempt(Device& device, std::size_t number, std::span<const Plan> largest, Variant variant)
    : device_(device),
      number_(number),
      plan_(heaviest_of(largest)),
      job_(job_for(device.limits(), plan_)) {
  // A mixed batch gives each unit about one block, so the shape is the one with the least latency.
  const auto [design, shape] =
      design_mixed_decoder({device.limits(), plan_, variant, 1, {}, true}, largest);
  shape_of_mix_ = shape;
  kernel_ = std::make_unique<DecodeKernel>(device, design, 0);
  describe(design);
}

void Attempt::describe(const Design& design) {
  info_ = {.backend = device_.backend(),
           .device = device_.limits().name,
           .kernel = design.name,
           .variant = design.variant};
}

u32 Attempt::add_code(const Plan& plan) {
  return kernel_->add_table(
      table_for(device_.limits(), plan, phases_of(plan), shape_of_mix_.value()));
}

void Attempt::enqueue(Queue& queue, const Slice& slice, const DecoderInput& input,
                      const Destination& destination) {
  Job job = job_;
  job.format = input.format;
  job.frames = static_cast<u32>(input.count);
  job.first_frame = static_cast<u32>(input.first);
  job.scales_bytes = input.needs_gain ? 1 : 0;
  job.input_stride = static_cast<u32>(input.stride);
  const bool needs_status =
      destination.status.handle != nullptr || slice.next_list.handle != nullptr;
  (needs_status || !kernel_without_status_ ? kernel_ : kernel_without_status_)
      ->launch(queue, job,
               {.llrs = input.frames,
                .descriptors = input.descriptors,
                .listed = slice.listed,
                .output = destination.output,
                .status = destination.status,
                .next_list = slice.next_list});
}

}  // namespace ldpc::gpu
