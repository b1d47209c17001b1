#pragma once

#include <memory>
#include <string>

#include "cpu/isa.hpp"
#include "plan/engine.hpp"

namespace ldpc::cpu {

/// The family must outlive it.
std::unique_ptr<NrEngine> make_simd_nr_engine(const NrFamily& family, const Execution& execution,
                                              Isa isa, std::string name);

}  // namespace ldpc::cpu
