#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "ldpc/decoder.hpp"
#include "plan/nr_family.hpp"
#include "plan/plan.hpp"

namespace ldpc {

/// The indices of the frames that go on to a retry, in any order. Any thread may add one.
struct FailedFrames {
  std::size_t* frames = nullptr;
  std::atomic<std::size_t> count = 0;

  void add(std::size_t frame) { frames[count.fetch_add(1, std::memory_order_relaxed)] = frame; }
};

/// When a frame of a plan that `stops_by_frame` ends.
struct FrameStop {
  int iterations = 0;
  /// Unless this is empty, a frame has converged only if it holds for the packed output.
  std::function<bool(const std::uint8_t* bits)> accepts = nullptr;
};

/// Frames back to back, their sizes already checked. No pointer need be aligned beyond its type.
struct Batch {
  LlrFormat format = LlrFormat::f32;
  const void* llrs = nullptr;
  std::size_t frames = 0;
  /// `Plan::output_bytes()` a frame.
  void* output = nullptr;
  /// Null if the caller wants none.
  FrameStatus* status = nullptr;

  // The rest passes between the host's engines, for a retry.
  std::size_t first = 0;
  const std::size_t* listed = nullptr;
  FailedFrames* failed = nullptr;

  /// Where the `turn`th of the `frames` lies in the three buffers.
  [[nodiscard]] std::size_t frame_at(std::size_t turn) const {
    return listed != nullptr ? listed[first + turn] : first + turn;
  }
};

/// As Batch, in memory from Engine::allocate_device.
struct DeviceBatch {
  LlrFormat format;
  const DeviceMemory& llrs;
  std::size_t frames;
  DeviceMemory& output;
  DeviceMemory* status;
};

/// A back end's decoder for one plan.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual DecoderInfo info() const = 0;
  virtual void decode(const Batch& batch) = 0;
  /// These three throw BackendError by default. The first takes device pointers and a CUDA stream.
  virtual void decode_device(const Batch& batch, void* stream);
  virtual void enqueue(const DeviceBatch& batch);
  virtual DeviceMemory allocate_device(std::size_t bytes);
  /// For what `enqueue` began.
  virtual void wait() {}
  virtual void finish_compiling() {}
  /// Takes the weights of a plan that is otherwise the engine's own, with no compile. Layers whose
  /// weights were equal must stay so. Only a GPU's table-driven kernel can, and the others throw
  /// BackendError.
  virtual void reweigh(const IterationPlan& plan);
  /// Host memory that the engine copies fastest. By default, ordinary memory.
  virtual std::shared_ptr<void> allocate_host(std::size_t bytes);
};

/// Ordinary memory that starts a cache line.
std::shared_ptr<void> allocate_aligned(std::size_t bytes);

/// A host's decoder for single frames of any code of an NrFamily, with all their attempts.
class NrEngine {
 public:
  virtual ~NrEngine() = default;

  [[nodiscard]] virtual std::string backend() const = 0;
  /// Threads with different numbers may call at once.
  virtual FrameStatus decode(std::size_t thread, const NrShape& shape, const float* frame,
                             const FrameStop& stop, std::uint8_t* bits) = 0;
};

}  // namespace ldpc
