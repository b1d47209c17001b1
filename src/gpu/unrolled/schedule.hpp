#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/kernel/abi.hpp"

namespace ldpc::gpu {

enum class StepKind { other, update, barrier, read, write };

/// A step of the unrolled decoder's iteration, with what decides its place.
struct Step {
  std::string text;
  StepKind kind = StepKind::other;
  std::size_t layer = 0;
  /// Of a read or write of posteriors; -1 for a thread's own words.
  int row = -1;
  /// Steps on a row with equal shifts touch the same word in each thread.
  u32 shift = 0;
  /// A read starts up to this many layers early. With none, it stays where it is.
  std::optional<std::size_t> lead = std::nullopt;
};

/// The steps with the fewest barriers that keep threads apart, and one at the end. Each read then
/// moves up as far as it may and wants to: the compiler moves none past a barrier or a store.
std::vector<Step> put_in_order(const std::vector<Step>& steps);

}  // namespace ldpc::gpu
