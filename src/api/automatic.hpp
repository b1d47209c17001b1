#pragma once

#include <memory>

#include "plan/engine.hpp"

// When "auto" finds a GPU worth using.
namespace ldpc {

/// Whether the job repays a GPU's start, and its calls a GPU's launches and copies.
bool is_worth_a_gpu(const Plan& plan, const Execution& execution);

/// Sends each call to the engine that is quicker for its size. Both give the same bits.
std::unique_ptr<Engine> by_call_size(const Plan& plan, const Execution& execution,
                                     std::unique_ptr<Engine> host, std::unique_ptr<Engine> device);

}  // namespace ldpc
