#pragma once

#include <cstdint>
#include <span>

#include "link/dvbs2/frame_finder.hpp"
#include "modem/demapper.hpp"

namespace ldpc::dvbs2 {

/// Estimates gain, phase and noise from headers and pilots. One header alone would cost a few
/// tenths of a dB now and then, so frames are averaged for as long as they agree.
class ChannelTracker {
 public:
  modem::Channel update(const Window& window, const FoundFrame& frame,
                        std::span<const std::int8_t> scrambling);

 private:
  Symbol gain_ = 0;
  double noise_ = 0;
  /// The known symbols behind each.
  double gain_weight_ = 0;
  double noise_weight_ = 0;
};

}  // namespace ldpc::dvbs2
