#pragma once

#include <memory>

#include "plan/engine.hpp"

// The naive decoder that docs/arithmetic.md describes. It shares no arithmetic with the other back
// ends, and holds whole steps in floats, where they are exact.
namespace ldpc::reference {

std::unique_ptr<Engine> make_engine(const Plan& plan);

}  // namespace ldpc::reference
