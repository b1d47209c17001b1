#include <algorithm>
#include <cstring>

#include "link/common/bch.hpp"
#include "support/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "link/common/bch_limbs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ldpc::link::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

BchLimbs limbs_of(std::span<const std::uint8_t> word, BchWeights weights) {
  const hn::Full128<std::uint64_t> pair;
  auto high = hn::Zero(pair);
  auto middle = high;
  auto low = high;
  const std::uint64_t* weight = weights.data();
  for (std::size_t left = word.size(); left > 0;
       left -= std::min<std::size_t>(left, 8), weight += 3) {
    std::uint64_t limb = 0;
    if (left >= 8) {
      std::memcpy(&limb, &word[left - 8], 8);
      limb = __builtin_bswap64(limb);
    } else {
      for (const std::uint8_t byte : word.first(left)) limb = limb << 8 | byte;
    }
    const auto bits = hn::Set(pair, limb);
    high ^= hn::CLMulLower(bits, hn::LoadU(pair, weight));
    middle ^= hn::CLMulUpper(bits, hn::LoadU(pair, weight));
    low ^= hn::CLMulUpper(bits, hn::LoadU(pair, weight + 1));
  }
  using hn::ExtractLane;
  return {ExtractLane(high, 1), ExtractLane(high, 0) ^ ExtractLane(middle, 1),
          ExtractLane(middle, 0) ^ ExtractLane(low, 1), ExtractLane(low, 0)};
}

}  // namespace ldpc::link::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldpc::link {

HWY_EXPORT(limbs_of);

BchLimbs bch_limbs(std::span<const std::uint8_t> word, BchWeights weights) {
  return HWY_DYNAMIC_DISPATCH(limbs_of)(word, weights);
}

}  // namespace ldpc::link
#endif
