#pragma once

#include <cstdint>

namespace ldpc {

struct alignas(4) FrameStatus {
  /// Iterations run on this frame; after a retry, those of the retry.
  std::uint16_t iterations = 0;
  /// The returned word satisfies every check, and no bit is undecided.
  bool converged = false;
  /// The frame held a NaN, which counted as an erasure.
  bool had_nan : 1 = false;
  /// The iterations failed, and the word is from ordered-statistics decoding.
  bool from_osd : 1 = false;
  std::uint8_t reserved : 6 = 0;

  friend bool operator==(const FrameStatus&, const FrameStatus&) = default;
};

}  // namespace ldpc
