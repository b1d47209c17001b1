#pragma once

#include <string_view>

#include "suite/targets.hpp"

namespace ldpc::bench {

/// Fills in all but the target, and a baseline only if it measures one.
using Measure = Score (*)(const Code& code, const Workload& workload);

/// By its name in targets.txt.
Measure measure_named(std::string_view name);

}  // namespace ldpc::bench
