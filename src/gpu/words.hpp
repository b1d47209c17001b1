#pragma once

#include <string>

#include "gpu/layout.hpp"
#include "gpu/runtime.hpp"
#include "plan/plan.hpp"

// The host's view of kernels/word.h.
namespace ldpc::gpu {

/// Whether the device has the instructions of kernels/ptx.h.
bool has_ptx(const Limits& limits);

std::size_t frames_per_word(const Limits& limits, const Plan& plan);

Constants constants_of(const Limits& limits, const Plan& plan);

/// One line of a program's definitions.
std::string define(std::string_view name, std::size_t value);

}  // namespace ldpc::gpu
