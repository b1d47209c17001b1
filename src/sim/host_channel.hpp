#pragma once

#include "sim/transmitter.hpp"

namespace ldpc::sim {

/// Writes one frame's LLRs, with the best instruction set of this processor.
void transmit_on_host(const GroupLayout& layout, const ChannelPoint& point, std::uint64_t frame,
                      float* llrs);

}  // namespace ldpc::sim
