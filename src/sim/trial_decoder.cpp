#include "sim/trial_decoder.hpp"

#include "api/backends.hpp"
#include "gpu/engine.hpp"

namespace ldpc::sim {

TrialDecoder::TrialDecoder(const Plan& first, std::size_t frames,
                           const std::shared_ptr<gpu::Device>& device, Execution execution)
    : execution_(std::move(execution)), messages_(frames * first.output_bytes()), status_(frames) {
  if (!device) return;
  auto engine =
      gpu::make_engine(device, first, {.batch = frames}, {.kind = gpu::KernelKind::table});
  DeviceMemory llrs = engine->allocate_device(frames * first.code.sent() * sizeof(float));
  DeviceMemory messages = engine->allocate_device(messages_.size());
  DeviceMemory status = engine->allocate_device(frames * sizeof(FrameStatus));
  on_device_ = std::make_unique<OnDevice>(
      OnDevice{std::move(engine), std::move(llrs), std::move(messages), std::move(status)});
}

void TrialDecoder::load(std::vector<float> llrs) {
  if (on_device_) {
    on_device_->llrs.write(std::as_bytes(std::span(llrs)));
  } else {
    llrs_ = std::move(llrs);
  }
}

void TrialDecoder::decode(const Plan& plan) {
  if (!on_device_) {
    make_engine(plan, execution_)
        ->decode({LlrFormat::f32, llrs_.data(), status_.size(), messages_.data(), status_.data()});
    return;
  }
  auto& [engine, llrs, messages, status] = *on_device_;
  engine->reweigh(plan);
  engine->enqueue({LlrFormat::f32, llrs, status_.size(), messages, &status});
  messages.read(std::as_writable_bytes(std::span(messages_)));
  status.read(std::as_writable_bytes(std::span(status_)));
}

}  // namespace ldpc::sim
