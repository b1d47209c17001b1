#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "ldpc/devices.hpp"
#include "plan/engine.hpp"
#include "plan/relay.hpp"

namespace ldpc::cpu {

/// One entry for each instruction set that was built, best first, named "cpu:ISA".
std::vector<DeviceInfo> devices();

/// An empty `isa` means the best one. Throws InputError for an unknown one, and BackendError for
/// one that this processor lacks.
std::unique_ptr<Engine> make_engine(const Plan& plan, const Execution& execution,
                                    std::string_view isa);
std::unique_ptr<NrEngine> make_nr_engine(const NrFamily& family, const Execution& execution,
                                         std::string_view isa);
std::unique_ptr<RelayEngine> make_relay_engine(const RelayPlan& plan, const Execution& execution,
                                               std::string_view isa);

}  // namespace ldpc::cpu
