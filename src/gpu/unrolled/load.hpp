#pragma once

#include <string>

#include "gpu/kernel/code_table.hpp"
#include "gpu/unrolled/storage.hpp"

namespace ldpc::gpu {

/// The definitions for `prepare` and `load` in kernels/unrolled/decoder.h. Adds its list to the
/// table.
std::string define_load(const Request& request, const Shape& shape, const ThreadMap& map,
                        const Storage& storage, CodeTable& table);

}  // namespace ldpc::gpu
