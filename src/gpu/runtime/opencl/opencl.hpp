#pragma once

#include <memory>
#include <vector>

#include "gpu/runtime/device.hpp"

namespace ldpc::opencl {

/// The devices, without starting any. Throws BackendError, with the reason, if there are none.
std::vector<gpu::Limits> list_devices();

/// `index` is one of those.
std::shared_ptr<gpu::Device> open_device(std::size_t index);

}  // namespace ldpc::opencl
