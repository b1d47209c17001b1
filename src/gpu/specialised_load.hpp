#pragma once

#include <string>

#include "gpu/code_table.hpp"
#include "gpu/specialised_storage.hpp"

namespace ldpc::gpu {

/// The definitions for `prepare` and `load` in kernels/specialised_decoder.h. Adds its list to the
/// table.
std::string define_load(const Request& request, const Shape& shape, const Wiring& wiring,
                        const Storage& storage, CodeTable& table);

}  // namespace ldpc::gpu
