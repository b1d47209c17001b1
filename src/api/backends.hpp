#pragma once

#include <functional>
#include <memory>

#include "gpu/kernel/design.hpp"
#include "ldpc/decoder.hpp"
#include "plan/engine.hpp"
#include "plan/relay.hpp"

namespace ldpc {

/// The one policy for `Execution::backend`. It calls `use` with the device that is named, and lets
/// its errors pass. For "auto" it tries each GPU in turn, if the job is worth one, until `use`
/// throws no BackendError. Returns false if the work is left to the host.
bool use_device(const Plan& plan, const Execution& execution,
                const std::function<void(const std::shared_ptr<gpu::Device>&)>& use);

/// The first device that `use_device` offers, or null.
std::shared_ptr<gpu::Device> first_device(const Plan& plan, const Execution& execution);

/// `execution` for the host, once `use_device` has left the work there.
Execution on_host(Execution execution);

std::unique_ptr<Engine> make_engine(const Plan& plan, const Execution& execution,
                                    const gpu::Choices& choices = {});

/// The plan must outlive it.
std::unique_ptr<RelayEngine> make_relay_engine(const RelayPlan& plan, const Execution& execution);

/// For the host. The family must outlive it.
std::unique_ptr<NrEngine> make_nr_engine(const NrFamily& family, const Execution& execution);

/// The inside of a Decoder, for the project's own programs.
struct DecoderAccess {
  static Decoder make(const Plan& plan, const Execution& execution, const gpu::Choices& choices);
  /// Whether the output is posteriors.
  static bool is_soft(const Decoder& decoder);
};

}  // namespace ldpc
