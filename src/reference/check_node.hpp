#pragma once

#include <span>

#include "plan/plan.hpp"

namespace ldpc::reference {

/// The new message on each edge of a check, from the value read on each.
void update_check(const Plan& plan, const Weight& weight, std::span<const float> values,
                  std::span<float> messages);

}  // namespace ldpc::reference
