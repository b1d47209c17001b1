#pragma once

#include <span>

#include "measure/trial.hpp"

namespace ldpc::bench {

/// Measures each code in turn, and prints a line of a table for each unless `quiet`. `builders`
/// decoders are made at once, because a kernel can take seconds to compile, but timed one by one.
std::vector<Measurement> measure_codes(std::span<const Code> codes, const Workload& workload,
                                       std::size_t builders, bool quiet);

}  // namespace ldpc::bench
