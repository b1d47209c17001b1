#pragma once

#include <memory>

#include "gpu/runtime/device.hpp"
#include "plan/relay.hpp"

namespace ldpc::gpu {

std::unique_ptr<RelayEngine> make_relay_engine(const std::shared_ptr<Device>& device,
                                               const RelayPlan& plan);

}  // namespace ldpc::gpu
