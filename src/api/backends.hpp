#pragma once

#include <memory>

#include "gpu/runtime/device.hpp"
#include "ldpc/decoder.hpp"
#include "plan/engine.hpp"

namespace ldpc {

/// The device that `execution` names, or that "auto" picks for the plan. Null means the host.
std::shared_ptr<gpu::Device> select_device(const Plan& plan, const Execution& execution);

std::unique_ptr<Engine> make_engine(const Plan& plan, const Execution& execution);

/// The inside of a Decoder, for the project's own programs.
struct DecoderAccess {
  static EngineInfo info(const Decoder& decoder);
  /// Whether the output is posteriors.
  static bool is_soft(const Decoder& decoder);
};

}  // namespace ldpc
