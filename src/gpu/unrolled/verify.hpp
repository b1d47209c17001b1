#pragma once

#include "gpu/unrolled/kernel.hpp"

namespace ldpc::gpu {

/// Runs an iteration and the syndrome's test on symbols, for all threads at once, and throws
/// BackendError unless:
/// - between two barriers, no thread touches a word that another one writes;
/// - each check reads the latest posterior of each of its bits;
/// - each column ends where the next iteration and the output look for it.
/// It trusts the thread map's edges alone, and shares no code with the stages after it.
void verify(const UnrolledKernel& kernel);

}  // namespace ldpc::gpu
