#pragma once

#include <cstdint>
#include <vector>

#include "link/nr/slot_decoder.hpp"

namespace ldpc::nr {

/// Undoes rate matching on the host, as kernels/nr/recover.h does on a device.
class HostRecovery {
 public:
  /// Adds a code block's LLRs to its soft bits, and leaves the decoder's frame in `frame()`.
  /// Returns whether there was a NaN.
  bool recover(const Slot& slot, const SlotEntry& entry, std::uint32_t block);

  /// Unreceived positions are 0, and fillers infinite.
  [[nodiscard]] const std::vector<float>& frame() const { return frame_; }

 private:
  std::vector<float> addends_;
  std::vector<float> frame_;
};

}  // namespace ldpc::nr
