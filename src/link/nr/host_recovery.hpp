#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "link/nr/slot.hpp"

namespace ldpc::nr {

/// Undoes scrambling and rate matching on the host, as kernels/nr/recover.h does on a device.
class HostRecovery {
 public:
  HostRecovery();

  /// Adds a code block's LLRs to its soft bits, and leaves the decoder's frame in `frame()`.
  /// Returns whether there was a NaN.
  bool recover(const Slot& slot, const Task& task);

  /// Unreceived positions are 0, and fillers infinite.
  [[nodiscard]] const float* frame() const { return frame_.get(); }

 private:
  std::shared_ptr<float> frame_;
  /// The LLRs go from one to the other as they are put in order.
  std::array<std::vector<std::byte>, 2> stages_;
};

}  // namespace ldpc::nr
