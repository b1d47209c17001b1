#include "gpu/relay/engine.hpp"

#include <algorithm>
#include <array>

#include "gpu/relay/layout.hpp"
#include "gpu/runtime/growing.hpp"
#include "gpu/runtime/upload.hpp"

namespace ldpc::gpu {
namespace {

/// Chunks take turns on several queues. A rare shot takes hundreds of times as long as the rest,
/// and while it holds up its own chunk, the others' blocks fill the device.
class GpuRelay final : public RelayEngine {
 public:
  GpuRelay(const std::shared_ptr<Device>& device, const RelayPlan& plan)
      : device_(device),
        plan_(plan),
        syndrome_bytes_(packed_size(plan.code.m())),
        error_words_(divide_up(plan.code.n(), 32)),
        chunk_(std::clamp<std::size_t>(words_per_chunk / error_words_, 1, most_shots_per_chunk)) {
    Limits limits = device->limits();
    RelayDesign design;
    do {
      design = design_relay(plan, limits);
      kernel_ = device->compile(design.source, "relay");
      limits.threads_per_block = kernel_->max_threads();
    } while (limits.threads_per_block < design.threads);
    const std::size_t state_bytes = design.state_words * sizeof(u32);
    grid_ = {.threads = design.threads,
             .shared_bytes = design.state_is_shared ? state_bytes : sizeof(u32)};
    grid_.blocks = limits.units * std::max<std::size_t>(kernel_->resident_blocks(grid_), 1);
    if (!design.state_is_shared) {
      scratch_bytes_ = state_bytes;
      grid_.blocks = std::clamp<std::size_t>(
          std::min<std::size_t>(limits.largest_buffer, 1 << 28) / state_bytes, 1, grid_.blocks);
    }
    for (Lane& lane : lanes_) {
      lane.queue = device->make_queue();
      lane.counter = device->allocate(sizeof(u32));
    }
    table_ = uploaded(*device, *lanes_[0].queue, design.table);
  }

  [[nodiscard]] DecoderInfo info() const override {
    return {.backend = device_->backend(),
            .device = device_->limits().name,
            .kernel = "relay",
            .preferred_batch = 4 * lanes_.size() * chunk_};
  }

  void decode(const std::uint8_t* syndromes, std::size_t shots, const Deliver& deliver) override {
    const std::size_t chunks = divide_up(shots, chunk_);
    const auto shots_of = [&](std::size_t chunk) {
      return std::min(chunk_, shots - chunk * chunk_);
    };
    try {
      for (std::size_t turn = 0; turn < chunks + lanes_.size(); ++turn) {
        Lane& lane = lanes_[turn % lanes_.size()];
        if (turn >= lanes_.size())
          finish(lane, (turn - lanes_.size()) * chunk_, shots_of(turn - lanes_.size()), deliver);
        if (turn < chunks) start(lane, syndromes + turn * chunk_ * syndrome_bytes_, shots_of(turn));
      }
    } catch (...) {
      for (Lane& lane : lanes_) wait_quietly([&] { lane.queue->wait(); });
      throw;
    }
  }

 private:
  static constexpr std::size_t words_per_chunk = std::size_t{1} << 23;
  static constexpr std::size_t most_shots_per_chunk = std::size_t{1} << 18;

  struct Lane {
    std::unique_ptr<Queue> queue;
    Buffer counter;
    Growing syndromes, scratch;
    Mirrored<u32> errors;
    Mirrored<FrameStatus> status;
  };

  void start(Lane& lane, const std::uint8_t* syndromes, std::size_t shots) {
    Grid grid = grid_;
    grid.blocks = std::min(grid.blocks, shots);
    lane.syndromes.reserve(*device_, shots * syndrome_bytes_);
    lane.scratch.reserve(*device_, grid.blocks * scratch_bytes_);
    lane.errors.reserve(*device_, shots * error_words_);
    lane.status.reserve(*device_, shots);
    Queue& queue = *lane.queue;
    queue.upload(lane.syndromes.on_device(), syndromes, shots * syndrome_bytes_);
    queue.clear(lane.counter, sizeof(u32));
    queue.launch(*kernel_, grid,
                 {table_, static_cast<u32>(plan_.legs.size()), static_cast<u32>(plan_.solutions),
                  static_cast<u32>(shots), lane.syndromes.on_device(), lane.errors.on_device(),
                  lane.status.on_device(), lane.counter, lane.scratch.on_device()});
    lane.errors.download(queue, 0, shots * error_words_);
    lane.status.download(queue, 0, shots);
  }

  void finish(Lane& lane, std::size_t first, std::size_t shots, const Deliver& deliver) const {
    lane.queue->wait();
    for (std::size_t i = 0; i < shots; ++i) {
      deliver(first + i,
              reinterpret_cast<const std::uint8_t*>(lane.errors.on_host() + i * error_words_),
              lane.status.on_host()[i]);
    }
  }

  std::shared_ptr<Device> device_;
  const RelayPlan& plan_;
  std::size_t syndrome_bytes_;
  std::size_t error_words_;
  std::size_t chunk_;
  std::unique_ptr<Kernel> kernel_;
  Grid grid_;
  /// Of a block.
  std::size_t scratch_bytes_ = 0;
  Buffer table_;
  std::array<Lane, 6> lanes_;
};

}  // namespace

std::unique_ptr<RelayEngine> make_relay_engine(const std::shared_ptr<Device>& device,
                                               const RelayPlan& plan) {
  return std::make_unique<GpuRelay>(device, plan);
}

}  // namespace ldpc::gpu
