#pragma once

#include <memory>
#include <string>

#include "cpu/isa.hpp"
#include "plan/relay.hpp"

namespace ldpc::cpu {

std::unique_ptr<RelayEngine> make_simd_relay_engine(const RelayPlan& plan,
                                                    const Execution& execution, Isa isa,
                                                    std::string backend);

}  // namespace ldpc::cpu
