#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "gpu/runtime/device.hpp"
#include "plan/engine.hpp"

namespace ldpc::gpu {

/// One frame of a mixed batch. Its LLRs are 8-bit steps, or floats if the arithmetic is `f32`.
struct MixedFrame {
  /// From MixedDecoder::add.
  std::uint32_t code = 0;
  /// In LLRs.
  std::uint32_t input_offset = 0;
  /// In bytes.
  std::uint32_t output_offset = 0;
};

/// Decodes frames of many codes in one launch of one table-driven kernel.
class MixedDecoder {
 public:
  /// Compiles once, for the row degrees and the sizes of the `largest` plans. Every plan has the
  /// same options, tuning aside.
  MixedDecoder(std::shared_ptr<Device> device, std::span<const Plan> largest, Variant variant);
  ~MixedDecoder();

  /// Uploads the table of a plan no larger than those; compiles nothing.
  std::uint32_t add(const Plan& plan);
  /// `status` gets a FrameStatus for each frame. Wait for the queue before the next call.
  void enqueue(Queue& queue, std::span<const MixedFrame> frames, Pointer llrs, Pointer output,
               Pointer status);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ldpc::gpu
