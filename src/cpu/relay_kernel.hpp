#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/isa.hpp"
#include "plan/relay.hpp"

namespace ldpc::cpu {

/// One bit for each lane.
using LaneMask = std::uint32_t;

/// What a check knows of the messages to it. Each member is a vector.
enum RelaySummary : std::uint8_t { smallest, second_smallest, parity, summary_vectors };

/// In a `parity`: that of the messages' signs, and that of the guess.
inline constexpr std::int16_t sign_parity = INT16_MIN;
inline constexpr std::int16_t guess_parity = 1;

/// An iteration of Relay-BP, with a shot in each lane of 16 bits.
struct RelaySweep {
  template <typename Value>
  using EachLane = std::array<Value, max_vector_bytes / sizeof(Value)>;

  /// The members of each lane's RelayLeg.
  EachLane<std::uint16_t> least = {}, span = {}, key = {}, multiplier = {};
  LaneMask starts_leg = 0;
  LaneMask starts_shot = 0;
  /// For each check, the summary of the priors, as plain numbers.
  const std::int16_t* first_summaries = nullptr;
  /// For each check, a vector with both parities set where the syndrome is.
  std::int16_t* syndromes = nullptr;
  /// For each check, the summary that an iteration reads, and then the one that it builds.
  std::int16_t* summaries = nullptr;
  /// For each column, its marginal less its prior, and then its messages to the checks.
  std::int16_t* columns = nullptr;
  /// For each column, the lanes that guess an error.
  LaneMask* guesses = nullptr;
};

struct RelayKernel {
  std::size_t lanes;
  /// Returns the lanes whose guess has the syndrome.
  LaneMask (*iterate)(const RelayPlan& plan, const RelaySweep& sweep);
};

RelayKernel relay_kernel(Isa isa);

}  // namespace ldpc::cpu
