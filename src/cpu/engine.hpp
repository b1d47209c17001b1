#pragma once

#include <memory>
#include <string>

#include "cpu/isa.hpp"
#include "plan/engine.hpp"

namespace ldpc::cpu {

/// The processor must have the instruction set. `name` is what the engine calls its back end.
std::unique_ptr<Engine> make_simd_engine(const Plan& plan, const Execution& execution, Isa isa,
                                         std::string name);

}  // namespace ldpc::cpu
