#pragma once

#include <cstdint>
#include <vector>

#include "ldpc/code.hpp"

namespace ldpc::sim {

/// The order of the code's layers in which Gaussian density evolution converges soonest, by
/// annealing. A code of very many layers keeps its own.
std::vector<std::uint32_t> best_layer_order(const Code& code);

}  // namespace ldpc::sim
