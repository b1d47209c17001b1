#include "api/automatic.hpp"

#include <algorithm>

#include "support/workers.hpp"

namespace ldpc {
namespace {

// Round figures that lean to the CPU, which is never far behind on work this small.
constexpr double seconds_to_start_gpu = 1.5;
constexpr double seconds_per_gpu_call = 100e-6;
constexpr double seconds_per_gpu_layer = 0.5e-6;
constexpr double llrs_copied_per_second = 2e9;
constexpr int iterations_with_early_stop = 6;

double expected_iterations(const Plan& plan) {
  return plan.early_stop ? std::min(plan.iterations, iterations_with_early_stop) : plan.iterations;
}

double host_seconds(const Plan& plan, const Execution& execution, std::size_t frames) {
  const double edges_per_second = plan.rule == Rule::min_sum ? 1.5e10 : 2e9;
  const std::size_t threads = thread_count(execution.threads);
  const double turns = std::max(static_cast<double>(frames) / static_cast<double>(threads), 1.0);
  return turns * static_cast<double>(plan.code.edges()) * expected_iterations(plan) /
         edges_per_second;
}

bool is_quicker_on_gpu(const Plan& plan, const Execution& execution, std::size_t frames) {
  // A GPU runs the checks of an unstructured code side by side, in a few dozen stages.
  const auto layers = static_cast<double>(std::min<std::size_t>(plan.graph().layers.size(), 100));
  return host_seconds(plan, execution, frames) >
         seconds_per_gpu_call + layers * expected_iterations(plan) * seconds_per_gpu_layer +
             static_cast<double>(frames * plan.code.sent()) / llrs_copied_per_second;
}

class ByCallSize final : public Engine {
 public:
  ByCallSize(Plan plan, Execution execution, std::unique_ptr<Engine> host,
             std::unique_ptr<Engine> device)
      : plan_(std::move(plan)),
        execution_(std::move(execution)),
        host_(std::move(host)),
        device_(std::move(device)) {}

  [[nodiscard]] DecoderInfo info() const override { return device_->info(); }

  void decode(const Batch& batch) override {
    (is_quicker_on_gpu(plan_, execution_, batch.frames) ? device_ : host_)->decode(batch);
  }

  void decode_device(const Batch& batch, void* stream) override {
    device_->decode_device(batch, stream);
  }

  void enqueue(const DeviceBatch& batch) override { device_->enqueue(batch); }
  void finish_compiling() override { device_->finish_compiling(); }
  void wait() override { device_->wait(); }
  DeviceMemory allocate_device(std::size_t bytes) override {
    return device_->allocate_device(bytes);
  }

  std::shared_ptr<void> allocate_host(std::size_t bytes) override {
    return device_->allocate_host(bytes);
  }

 private:
  Plan plan_;
  Execution execution_;
  std::unique_ptr<Engine> host_;
  std::unique_ptr<Engine> device_;
};

}  // namespace

bool is_worth_a_gpu(const Plan& plan, const Execution& execution) {
  return (execution.batch == 0 || is_quicker_on_gpu(plan, execution, execution.batch)) &&
         (execution.total_frames == 0 ||
          host_seconds(plan, execution, execution.total_frames) > seconds_to_start_gpu);
}

std::unique_ptr<Engine> by_call_size(const Plan& plan, const Execution& execution,
                                     std::unique_ptr<Engine> host, std::unique_ptr<Engine> device) {
  return std::make_unique<ByCallSize>(plan, execution, std::move(host), std::move(device));
}

}  // namespace ldpc
