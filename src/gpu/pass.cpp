#include "gpu/pass.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "gpu/source.hpp"
#include "gpu/specialised_design.hpp"
#include "gpu/table_design.hpp"
#include "ldpc/error.hpp"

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

/// Whether the table-driven kernel would finish the job before the specialised one is compiled.
bool is_too_short_to_compile(const Plan& plan, std::size_t total_frames) {
  constexpr double table_edges_per_second = 0.7e12;
  const auto circulants = static_cast<double>(circulant_count(plan));
  const double compile_seconds = 1 + circulants * circulants / 12000;
  const double edges =
      static_cast<double>(total_frames) * static_cast<double>(plan.code.edges()) * plan.iterations;
  return total_frames > 0 && edges / table_edges_per_second < compile_seconds;
}

std::optional<Design> specialised_if_wanted(const Device& device, const Request& request,
                                            std::size_t total_frames) {
  const KernelKind kind = request.choices.kind;
  if (kind == KernelKind::specialised) {
    std::optional<Design> design = design_specialised_decoder(request, true);
    if (!design) throw BackendError("there is no specialised kernel for this code and schedule");
    return design;
  }
  // OpenCL compilers for CPUs take minutes over a kernel with many barriers.
  if (kind != KernelKind::automatic || !request.limits.is_gpu) return std::nullopt;
  std::optional<Design> design = design_specialised_decoder(request, true);
  const bool waits_too_long = design && is_too_short_to_compile(request.plan, total_frames) &&
                              !device.is_cached(design->program);
  return waits_too_long ? std::nullopt : design;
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
  std::optional<Design> design = specialised_if_wanted(device, request, total_frames);
  if (design) {
    const Plan& plan = request.plan;
    const bool can_skip_leaves = !plan.early_stop && plan.output == Output::info &&
                                 plan.arithmetic != Arithmetic::f32 &&
                                 std::ranges::min(plan.column_degrees) == 1;
    std::optional<Design> lighter;
    if (can_skip_leaves || (request.choices.never_wants_status && !plan.early_stop)) {
      lighter = design_specialised_decoder(request, false);
    }
    if (lighter && request.choices.never_wants_status) {
      design = std::exchange(lighter, std::nullopt);
    }
    std::future<std::unique_ptr<DecodeKernel>> second;
    if (lighter) second = std::async(std::launch::async, compile, *lighter);
    decoder_ = compile(*design);
    if (lighter) decoder_without_status_ = second.get();
    if (lighter && !decoder_without_status_->fits()) decoder_without_status_.reset();
  }
  if (!design || !decoder_->fits()) {
    design = design_table_decoder(request);
    decoder_ = compile(*design);
  }
  info_.kernel = design->name;
  info_.variant = design->variant;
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
