#include "gpu/engine.hpp"

#include <algorithm>
#include <array>

#include "gpu/pipeline.hpp"
#include "ldpc/error.hpp"

namespace ldpc::gpu {
namespace {

/// Chunks take turns on two queues, so that one is copied while the other is decoded.
class GpuEngine final : public Engine {
 public:
  GpuEngine(const std::shared_ptr<Device>& device, const Plan& plan, const Execution& execution,
            const Choices& choices)
      : device_(device),
        decoder_(device, plan, execution, choices),
        sent_(plan.code.sent()),
        output_bytes_(plan.output_bytes()),
        chunk_(chunk_frames(execution)) {
    for (Lane& lane : lanes_) {
      lane = {device->allocate(chunk_ * sent_ * sizeof(float)),
              device->allocate(chunk_ * output_bytes_),
              device->allocate(chunk_ * sizeof(FrameStatus)), device->make_queue()};
    }
  }

  ~GpuEngine() override { settle(); }

  [[nodiscard]] EngineInfo info() const override { return decoder_.info(); }

  void decode(const Batch& batch) override {
    device_->wait_for_streams();
    try {
      const std::size_t chunks = divide_up(batch.frames, chunk_);
      // A download into ordinary memory blocks, so it waits until the next chunk is under way.
      for (std::size_t chunk = 0; chunk <= chunks; ++chunk) {
        if (chunk < chunks) start(batch, chunk);
        if (chunk > 0) download(batch, chunk - 1);
      }
      for (Lane& lane : lanes_) lane.queue->wait();
    } catch (const Error&) {
      settle();
      throw;
    }
  }

  void decode_device(const Batch& batch, void* stream) override {
    const DeviceBatch on_device{batch.format,
                                {const_cast<void*>(batch.llrs)},
                                batch.frames,
                                {batch.output},
                                {batch.status}};
    if (batch.frames == 0) return;
    device_->on_stream(stream, {batch.llrs, batch.output, batch.status},
                       [&](Queue& queue) { decoder_.enqueue(queue, on_device); });
  }

  std::shared_ptr<void> allocate_host(std::size_t bytes) override {
    return device_->allocate_pinned(bytes);
  }

 private:
  struct Lane {
    Buffer llrs, output, status;
    std::unique_ptr<Queue> queue;
  };

  /// Whole waves, and enough of them that a copy runs near full speed.
  [[nodiscard]] std::size_t chunk_frames(const Execution& execution) const {
    constexpr std::size_t fewest_llrs = 4 << 20;
    const std::size_t wave = decoder_.wave();
    const std::size_t waves = device_->limits().is_gpu ? divide_up(fewest_llrs, wave * sent_) : 4;
    const std::size_t fitting = std::min<std::size_t>(device_->limits().largest_buffer, 1 << 28) /
                                std::max(sent_ * sizeof(float), output_bytes_);
    const std::size_t useful =
        execution.batch == 0 ? SIZE_MAX : std::max<std::size_t>(execution.batch, 8);
    return std::max<std::size_t>(std::min({waves * wave, fitting, useful}), 1);
  }

  [[nodiscard]] std::size_t frames_of(const Batch& batch, std::size_t chunk) const {
    return std::min(chunk_, batch.frames - chunk * chunk_);
  }

  void start(const Batch& batch, std::size_t chunk) {
    Lane& lane = lanes_[chunk % 2];
    const std::size_t frames = frames_of(batch, chunk);
    const std::size_t frame_bytes = sent_ * bytes_per_llr(batch.format);
    lane.queue->upload(lane.llrs,
                       static_cast<const std::byte*>(batch.llrs) + chunk * chunk_ * frame_bytes,
                       frames * frame_bytes);
    if (chunk > 0) lane.queue->follow(*lanes_[(chunk - 1) % 2].queue);
    decoder_.enqueue(*lane.queue, {batch.format, lane.llrs, frames, lane.output,
                                   batch.status != nullptr ? lane.status : Pointer{}});
  }

  void download(const Batch& batch, std::size_t chunk) {
    Lane& lane = lanes_[chunk % 2];
    const std::size_t frames = frames_of(batch, chunk);
    lane.queue->download(static_cast<std::byte*>(batch.output) + chunk * chunk_ * output_bytes_,
                         lane.output, frames * output_bytes_);
    if (batch.status == nullptr) return;
    lane.queue->download(batch.status + chunk * chunk_, lane.status, frames * sizeof(FrameStatus));
  }

  /// Nothing may go on using memory that is about to be freed, by the caller or by this engine.
  void settle() noexcept {
    const auto ignoring_errors = [](const auto& wait) {
      try {
        wait();
      } catch (const Error&) {
        // A device that has failed runs nothing further.
        return;
      }
    };
    for (Lane& lane : lanes_) ignoring_errors([&] { lane.queue->wait(); });
    ignoring_errors([&] { device_->wait_for_streams(); });
  }

  std::shared_ptr<Device> device_;
  DeviceDecoder decoder_;
  std::size_t sent_;
  std::size_t output_bytes_;
  std::size_t chunk_;
  std::array<Lane, 2> lanes_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const std::shared_ptr<Device>& device, const Plan& plan,
                                    const Execution& execution, const Choices& choices) {
  return std::make_unique<GpuEngine>(device, plan, execution, choices);
}

}  // namespace ldpc::gpu
