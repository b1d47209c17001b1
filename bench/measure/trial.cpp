#include "measure/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "api/backends.hpp"
#include "gpu/pipeline.hpp"
#include "ldpc/error.hpp"
#include "measure/frames.hpp"
#include "support/workers.hpp"

namespace ldpc::bench {

/// A decoder and the memory of one batch.
class Trial::Runner {
 public:
  virtual ~Runner() = default;
  [[nodiscard]] virtual DecoderInfo info() const = 0;
  virtual void allocate(LlrFormat format, std::size_t frames, std::size_t llr_bytes,
                        std::size_t output_bytes) = 0;
  virtual void write_llrs(std::size_t offset, std::span<const std::uint8_t> bytes) = 0;
  virtual void run(std::size_t calls, bool status) = 0;
  virtual void read(std::span<std::uint8_t> output, std::span<FrameStatus> status) = 0;
};

namespace {

class HostRunner final : public Trial::Runner {
 public:
  explicit HostRunner(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}

  [[nodiscard]] DecoderInfo info() const override { return engine_->info(); }

  void allocate(LlrFormat format, std::size_t frames, std::size_t llr_bytes,
                std::size_t output_bytes) override {
    llrs_ = engine_->allocate_host(llr_bytes);
    output_ = engine_->allocate_host(output_bytes);
    status_ = engine_->allocate_host(frames * sizeof(FrameStatus));
    batch_ = {format, llrs_.get(), frames, output_.get()};
  }

  void write_llrs(std::size_t offset, std::span<const std::uint8_t> bytes) override {
    std::ranges::copy(bytes, static_cast<std::uint8_t*>(llrs_.get()) + offset);
  }

  void run(std::size_t calls, bool status) override {
    batch_.status = status ? static_cast<FrameStatus*>(status_.get()) : nullptr;
    for (std::size_t call = 0; call < calls; ++call) engine_->decode(batch_);
  }

  void read(std::span<std::uint8_t> output, std::span<FrameStatus> status) override {
    std::memcpy(output.data(), output_.get(), output.size());
    std::copy_n(static_cast<const FrameStatus*>(status_.get()), status.size(), status.begin());
  }

 private:
  std::unique_ptr<Engine> engine_;
  std::shared_ptr<void> llrs_, output_, status_;
  Batch batch_;
};

class DeviceRunner final : public Trial::Runner {
 public:
  DeviceRunner(const std::shared_ptr<gpu::Device>& device, const Plan& plan,
               const Execution& execution, const gpu::Choices& choices)
      : device_(device), queue_(device->make_queue()), decoder_(device, plan, execution, choices) {}

  [[nodiscard]] DecoderInfo info() const override { return decoder_.info(); }

  void allocate(LlrFormat format, std::size_t frames, std::size_t llr_bytes,
                std::size_t output_bytes) override {
    llrs_ = device_->allocate(llr_bytes);
    output_ = device_->allocate(output_bytes);
    status_ = device_->allocate(frames * sizeof(FrameStatus));
    batch_ = {format, llrs_, frames, output_};
  }

  void write_llrs(std::size_t offset, std::span<const std::uint8_t> bytes) override {
    queue_->upload(llrs_, bytes.data(), bytes.size(), offset);
    queue_->wait();
  }

  void run(std::size_t calls, bool status) override {
    batch_.status = status ? gpu::Pointer(status_) : gpu::Pointer{};
    for (std::size_t call = 0; call < calls; ++call) decoder_.enqueue(*queue_, batch_);
    queue_->wait();
  }

  void read(std::span<std::uint8_t> output, std::span<FrameStatus> status) override {
    queue_->download(output.data(), output_, output.size());
    if (!status.empty()) queue_->download(status.data(), status_, status.size_bytes());
    queue_->wait();
  }

 private:
  std::shared_ptr<gpu::Device> device_;
  std::unique_ptr<gpu::Queue> queue_;
  gpu::DeviceDecoder decoder_;
  gpu::Buffer llrs_, output_, status_;
  gpu::DeviceBatch batch_;
};

/// A multiple of the preferred batch: a few milliseconds on a GPU, and within a CPU's cache.
std::size_t large_batch(const Code& code, std::size_t preferred, bool on_gpu, int threads) {
  const std::size_t llrs = on_gpu ? 1 << 28 : thread_count(threads) << 18;
  return preferred * std::max<std::size_t>(llrs / (preferred * code.sent()), 1);
}

}  // namespace

Trial::Trial(const Code& code, const Workload& workload) : workload_(workload) {
  const Clock wall;
  const Execution& execution = workload.execution;
  const double planning = wall.now();
  const Plan& plan = plan_.emplace(make_plan(code, workload.options));
  result_.ready_seconds = wall.now() - planning;
  const auto device = select_device(plan, execution);
  if (!device && workload.memory == Memory::device) {
    throw InputError("--memory device needs a CUDA or OpenCL back end");
  }
  if (workload.clock.thread_time && (device || execution.threads != 1)) {
    throw InputError("--thread-time needs a CPU back end and --threads 1");
  }
  result_.memory = device && workload.memory != Memory::host ? Memory::device : Memory::host;
  const double building = wall.now();
  if (result_.memory == Memory::device) {
    gpu::Choices choices = workload.choices;
    choices.never_wants_status = !workload.status && !plan.early_stop;
    runner_ = std::make_unique<DeviceRunner>(device, plan, execution, choices);
  } else {
    runner_ = std::make_unique<HostRunner>(make_engine(plan, execution));
  }
  result_.ready_seconds += wall.now() - building;

  result_.code = code.name();
  if (device) result_.device = device->limits().name;
  result_.ebn0_db = workload.ebn0_db.value_or(easy_ebn0_db(code));
  result_.format =
      workload.format.value_or(plan.arithmetic == Arithmetic::f32 ? LlrFormat::f32 : LlrFormat::i8);
  result_.frames = execution.batch > 0
                       ? execution.batch
                       : large_batch(code, runner_->info().preferred_batch,
                                     device && device->limits().is_gpu, execution.threads);
  const std::size_t frame_bytes = code.sent() * bytes_per_llr(result_.format);
  constexpr std::size_t most_bytes = std::size_t{1} << 33;
  if (result_.frames > most_bytes / frame_bytes) {
    throw InputError(fmt::format("a batch of {} frames is over 8 GiB of LLRs", result_.frames));
  }

  Frames frames = make_frames(plan, result_.frames, result_.ebn0_db, result_.format);
  const std::size_t llr_bytes = result_.frames * frame_bytes;
  runner_->allocate(result_.format, result_.frames, llr_bytes,
                    result_.frames * plan.output_bytes());
  // Few large copies, however short the frames.
  while (frames.llr_bytes.size() < std::min<std::size_t>(llr_bytes, 1 << 22)) {
    const std::size_t size = frames.llr_bytes.size();
    frames.llr_bytes.resize(2 * size);
    std::copy_n(frames.llr_bytes.data(), size, frames.llr_bytes.data() + size);
  }
  const std::span<const std::uint8_t> tile = frames.llr_bytes;
  for (std::size_t offset = 0; offset < llr_bytes; offset += tile.size()) {
    runner_->write_llrs(offset, tile.first(std::min(tile.size(), llr_bytes - offset)));
  }
  messages_ = std::move(frames.messages);
}

Trial::~Trial() = default;

Measurement Trial::measure() {
  const Plan& plan = *plan_;
  Measurement result = result_;
  // With early stop, only a status tells how many iterations ran.
  std::vector<FrameStatus> status(plan.early_stop ? result.frames : 0);
  if (plan.early_stop) runner_->run(1, true);
  result.timing = time_calls(workload_.clock,
                             [&](std::size_t calls) { runner_->run(calls, workload_.status); });
  result.engine = runner_->info();

  const std::size_t bytes = plan.output_bytes();
  std::vector<std::uint8_t> output(result.frames * bytes);
  runner_->read(output, status);
  for (std::size_t at = 0; at < output.size(); at += bytes) {
    if (std::memcmp(&output[at], &messages_[at % messages_.size()], bytes) != 0) {
      ++result.frame_errors;
    }
  }
  const auto frames = static_cast<double>(result.frames);
  double iterations = plan.early_stop ? 0 : frames * plan.iterations;
  for (const FrameStatus& frame : status) iterations += frame.iterations;
  result.mean_iterations = iterations / frames;
  result.info_bits_per_s = frames * static_cast<double>(plan.code.k()) / result.timing.median;
  result.edge_updates_per_s =
      iterations * static_cast<double>(plan.code.edges()) / result.timing.median;
  return result;
}

}  // namespace ldpc::bench
