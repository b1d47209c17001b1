#pragma once

#include <memory>

#include "plan/engine.hpp"

namespace ldpc {

/// A host engine that runs `first`, and then `second`, the engine of `plan.retry`, on the frames
/// that did not converge.
std::unique_ptr<Engine> with_retry(const Plan& plan, std::unique_ptr<Engine> first,
                                   std::unique_ptr<Engine> second);

}  // namespace ldpc
