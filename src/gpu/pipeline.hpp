#pragma once

#include <functional>
#include <memory>

#include "gpu/front_end.hpp"
#include "gpu/kernel/design.hpp"
#include "gpu/runtime/device.hpp"
#include "plan/engine.hpp"

namespace ldpc::gpu {

/// As Batch, in device memory.
struct DeviceBatch {
  LlrFormat format = LlrFormat::f32;
  Pointer llrs = {};
  std::size_t frames = 0;
  Pointer output = {};
  Pointer status = {};
  /// If given, takes the place of the first pass's front end. Only retries then read `llrs`.
  std::function<void(Queue&, const Slice&, const Staging&)> stage = nullptr;
};

/// Decodes frames that are on the device: the front end, then the best kernel for the plan. Calls
/// share scratch memory, so they must not overlap on the device.
class DeviceDecoder {
 public:
  DeviceDecoder(std::shared_ptr<Device> device, const Plan& plan, const Execution& execution,
                const Choices& choices = {});
  ~DeviceDecoder();

  [[nodiscard]] EngineInfo info() const;
  /// The frames that are decoded at a time.
  [[nodiscard]] std::size_t wave() const;
  void enqueue(Queue& queue, const DeviceBatch& batch);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ldpc::gpu
