#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ldpc/dvbs2.hpp"

namespace ldpc::link {

/// For each 64 bits of a word, from its end: the three limbs of the remainder of their lowest bit.
using BchWeights = std::span<const std::uint64_t>;
/// The sum of their products with those weights, the highest limb first.
using BchLimbs = std::array<std::uint64_t, 4>;

BchLimbs bch_limbs(std::span<const std::uint8_t> word, BchWeights weights);

}  // namespace ldpc::link

namespace ldpc::dvbs2 {

/// Bch::decode in its two steps.
struct BchAccess {
  static link::BchWeights weights(const Bch& bch);
  /// The payload, within the word.
  static std::span<std::uint8_t> payload_in(const Bch& bch, std::span<std::uint8_t> word);
  static std::optional<std::size_t> correct(const Bch& bch, const link::BchLimbs& limbs,
                                            std::uint8_t* payload);
};

}  // namespace ldpc::dvbs2
