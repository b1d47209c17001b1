#pragma once

#include "ldpc/code.hpp"
#include "measure/timing.hpp"

namespace ldpc::bench {

/// Edge updates a second of a plain scalar decoder: layered min-sum in floats, on one thread. Other
/// decoders' speeds carry over from one processor to the next as multiples of it.
double yardstick_rate(const Code& code, const Clock& clock);

}  // namespace ldpc::bench
