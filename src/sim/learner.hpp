#pragma once

#include <functional>

#include "code/learned.hpp"

namespace ldpc::sim {

/// Finds the order of the layers, and then their weights, by evolution strategies on the CPU
/// decoder itself, over a mix of channels. `effort` multiplies the frames. `progress` gets the
/// share that is done. The result depends neither on the threads nor on codes/learned.txt.
Learned learn(const Code& code, const DecoderOptions& options, int threads, double effort,
              const std::function<void(double)>& progress = nullptr);

}  // namespace ldpc::sim
