#include "link/common/crc.hpp"

#include <bit>
#include <vector>

#include "support/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "link/common/crc.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ldpc::link::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Four words of 128 bits, so that their multiplications overlap.
constexpr std::size_t fold_stride = 64;

using Bytes = hn::Full128<std::uint8_t>;
using Halves = hn::Full128<std::uint64_t>;

HWY_INLINE hn::Vec<Bytes> reversed(hn::Vec<Bytes> bytes) {
  return hn::TableLookupBytes(bytes, hn::Xor(hn::Iota(Bytes(), 0), hn::Set(Bytes(), 15)));
}

HWY_INLINE hn::Vec<Halves> word_at(const std::uint8_t* data) {
  return hn::BitCast(Halves(), reversed(hn::LoadU(Bytes(), data)));
}

/// Shortens strides of data, with `remainder` added to their start, to one stride that has the
/// same CRC.
void fold(std::uint32_t remainder, const std::uint8_t* data, std::size_t strides,
          const std::uint64_t* factors, std::uint8_t* folded) {
  constexpr std::size_t words = fold_stride / 16;
  const std::array<std::uint64_t, 2> start = {0, std::uint64_t{remainder} << 32};
  const auto factor = hn::LoadU(Halves(), factors);
  hn::Vec<Halves> sums[words];
  for (std::size_t i = 0; i < words; ++i) sums[i] = word_at(data + 16 * i);
  sums[0] = hn::Xor(sums[0], hn::LoadU(Halves(), start.data()));
  for (std::size_t stride = 1; stride < strides; ++stride) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < words; ++i) {
      const auto moved = hn::Xor(hn::CLMulLower(sums[i], factor), hn::CLMulUpper(sums[i], factor));
      sums[i] = hn::Xor(moved, word_at(data + stride * fold_stride + 16 * i));
    }
  }
  for (std::size_t i = 0; i < words; ++i) {
    hn::StoreU(reversed(hn::BitCast(Bytes(), sums[i])), Bytes(), folded + 16 * i);
  }
}

}  // namespace ldpc::link::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldpc::link {
namespace {

constexpr std::size_t stride_bits = 8 * HWY_STATIC_DISPATCH(fold_stride);

}  // namespace

HWY_EXPORT(fold);

Crc::Crc(std::uint32_t polynomial)
    : Divider({polynomial << (std::countl_zero(polynomial) + 1)}),
      polynomial_(polynomial),
      bits_(static_cast<std::size_t>(31 - std::countl_zero(polynomial))),
      fold_factors_{power_of_x(stride_bits), power_of_x(stride_bits + 64)} {}

Crc::Remainder Crc::divide(const std::uint8_t* data, std::size_t count, Remainder remainder) const {
  const std::size_t strides = count / stride_bits;
  if (strides < 2) return Divider::divide(data, count, remainder);
  std::array<std::uint8_t, stride_bits / 8> folded = {};
  HWY_DYNAMIC_DISPATCH(fold)(remainder[0], data, strides, fold_factors_.data(), folded.data());
  return Divider::divide(data + strides * folded.size(), count % stride_bits,
                         Divider::divide(folded.data(), stride_bits));
}

std::uint64_t Crc::power_of_x(std::size_t exponent) const {
  const std::vector<std::uint8_t> zeros(exponent / 8 + 1);
  const Remainder one = {1U << (32 - bits_)};
  return Divider::divide(zeros.data(), exponent, one)[0] >> (32 - bits_);
}

CrcOverZeros::CrcOverZeros(const Crc& crc, std::size_t zeros) : zeros_(zeros) {
  const std::vector<std::uint8_t> data(zeros / 8 + 1);
  Crc::Remainder of_bit = crc.divide(data.data(), zeros, {1U << (32 - crc.bits())});
  for (std::size_t bit = 32 - crc.bits(); bit < 32; ++bit) {
    auto& table = of_digit_.at(bit / 4);
    const std::size_t value = std::size_t{1} << bit % 4;
    for (std::size_t lower = 0; lower < value; ++lower)
      table.at(value + lower) = table.at(lower) ^ of_bit[0];
    of_bit = crc.divide(data.data(), 1, of_bit);
  }
}

}  // namespace ldpc::link
#endif
