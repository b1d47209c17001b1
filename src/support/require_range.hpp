#pragma once

#include <fmt/format.h>

#include <string_view>

#include "ldpc/error.hpp"

namespace ldpc {

/// Throws InputError, which names the value.
template <typename Number>
void require_range(std::string_view name, Number value, Number low, Number high) {
  if (!(value >= low && value <= high)) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", name, low, high, value));
  }
}

}  // namespace ldpc
