#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/kernel/design.hpp"
#include "ldpc/code.hpp"
#include "plan/engine.hpp"
#include "timing.hpp"

namespace ldpc::bench {

/// Where the LLRs and the output lie. `automatic` is the device, if there is one.
enum class Memory { automatic, device, host };

constexpr std::array<std::string_view, 3> names_of(Memory /*any*/) {
  return {"auto", "device", "host"};
}

/// What to time.
struct Workload {
  DecoderOptions options = {};
  /// `batch` is the frames in a call; 0 picks a large one.
  Execution execution = {};
  /// By default, high enough for nearly every frame to decode in 10 iterations.
  std::optional<double> ebn0_db = std::nullopt;
  /// By default `i8`, or `f32` for that arithmetic.
  std::optional<LlrFormat> format = std::nullopt;
  Memory memory = Memory::automatic;
  bool status = true;
  Clock clock = {};
  /// For frames on a device.
  gpu::Choices choices = {};
};

struct Measurement {
  std::string code;
  DecoderInfo engine;
  /// Empty on the host.
  std::string device;
  Memory memory = Memory::host;
  LlrFormat format = LlrFormat::i8;
  double ebn0_db = 0;
  /// In a call. The last call's output is what was checked.
  std::size_t frames = 0;
  std::size_t frame_errors = 0;
  double mean_iterations = 0;
  Timing timing = {};
  double info_bits_per_s = 0;
  double edge_updates_per_s = 0;
  /// Making the plan and the decoder, once the device is open.
  double ready_seconds = 0;
};

/// A decoder, with a batch of noisy random codewords in its memory.
class Trial {
 public:
  Trial(const Code& code, const Workload& workload);
  ~Trial();

  Measurement measure();

  class Runner;

 private:
  Workload workload_;
  Measurement result_;
  std::optional<Plan> plan_;
  std::unique_ptr<Runner> runner_;
  std::vector<std::uint8_t> messages_;
};

}  // namespace ldpc::bench
