#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <string_view>

#include "ldpc/error.hpp"

namespace ldpc::link {

/// Throws InputError unless a caller's buffer has exactly the size it needs.
inline void require_size(std::string_view what, std::size_t size, std::size_t needed,
                         std::string_view unit) {
  if (size != needed) {
    throw InputError(fmt::format("{} must hold {} {}, not {}", what, needed, unit, size));
  }
}

}  // namespace ldpc::link
