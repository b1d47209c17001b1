#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ldpc/decoder.hpp"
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
  /// The studies put kernels here that the library would not choose.
  std::function<Decoder(const Code&, const Workload&)> make_decoder = [](const Code& code,
                                                                         const Workload& own) {
    return Decoder(code, own.options, own.execution);
  };
};

struct Measurement {
  std::string code;
  DecoderInfo decoder;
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
  /// Making the decoder. For a process's first one on a device, that includes starting the device.
  double ready_seconds = 0;
};

/// A decoder, with a batch of noisy random codewords in its memory.
class Trial {
 public:
  Trial(const Code& code, const Workload& workload);

  Measurement measure();

 private:
  /// Where the decoder wants it, on its device or on the host.
  struct Buffer {
    std::optional<DeviceMemory> on_device = std::nullopt;
    std::shared_ptr<void> on_host = nullptr;

    void write(std::span<const std::byte> from, std::size_t offset);
    void read(std::span<std::byte> to) const;
  };

  Buffer allocate(std::size_t bytes);
  void fill_batch(std::size_t frame_bytes);
  void run(std::size_t calls, bool with_status);

  Workload workload_;
  Measurement result_;
  std::optional<Decoder> decoder_;
  Buffer llrs_, output_, status_;
  std::vector<std::uint8_t> messages_;
};

/// Whether a back end, as DecoderInfo names it, is a GPU.
bool is_gpu(const std::string& backend);

}  // namespace ldpc::bench
