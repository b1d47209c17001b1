#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "gpu/runtime/device.hpp"
#include "plan/engine.hpp"
#include "sim/statistics.hpp"
#include "sim/transmitter.hpp"

namespace ldpc::sim {

/// What became of each frame of a run.
struct Outcomes {
  std::span<const std::uint32_t> bit_errors;
  std::span<const FrameStatus> status;
};

/// The counts of the frames in order, up to the one that brings the frame errors to the limit.
Counts count_outcomes(const Outcomes& outcomes, std::uint64_t error_limit = UINT64_MAX);

/// Channel, decoder and counting, on one device or on the host's threads.
class Chain {
 public:
  virtual ~Chain() = default;

  /// `preferred_batch` is the fewest frames that keep the whole chain busy.
  [[nodiscard]] virtual DecoderInfo info() const = 0;
  /// The most frames in a run.
  [[nodiscard]] virtual std::size_t capacity() const = 0;
  virtual Counts run(const ChannelPoint& point, std::uint64_t first_frame, std::size_t frames) = 0;
  /// Those of the last run, valid until the next.
  virtual Outcomes outcomes() = 0;
};

std::unique_ptr<Chain> make_host_chain(const Plan& plan, const Execution& execution,
                                       std::shared_ptr<const Transmitter> transmitter);
std::unique_ptr<Chain> make_device_chain(std::shared_ptr<gpu::Device> device, const Plan& plan,
                                         const Execution& execution,
                                         const Transmitter& transmitter);

}  // namespace ldpc::sim
