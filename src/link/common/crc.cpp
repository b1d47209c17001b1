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

constexpr std::size_t word_bytes = 16;
/// So many words are folded side by side, so that their multiplications overlap.
constexpr std::size_t stride_words = 4;

using Bytes = hn::Full128<std::uint8_t>;
using Halves = hn::Full128<std::uint64_t>;

HWY_INLINE hn::Vec<Bytes> reversed(hn::Vec<Bytes> bytes) {
  return hn::TableLookupBytes(bytes, hn::Xor(hn::Iota(Bytes(), 0), hn::Set(Bytes(), 15)));
}

HWY_INLINE hn::Vec<Halves> word_at(const std::uint8_t* data) {
  return hn::BitCast(Halves(), reversed(hn::LoadU(Bytes(), data)));
}

HWY_INLINE hn::Vec<Halves> moved_onto(hn::Vec<Halves> sum, const std::uint64_t* factors,
                                      hn::Vec<Halves> word) {
  const auto factor = hn::LoadU(Halves(), factors);
  return hn::Xor(hn::Xor(hn::CLMulLower(sum, factor), hn::CLMulUpper(sum, factor)), word);
}

/// Shortens at least a stride of words, with `remainder` added to their start, to one word that has
/// the same CRC.
void fold(std::uint32_t remainder, const std::uint8_t* data, std::size_t words,
          const std::uint64_t* factors, std::uint8_t* folded) {
  const auto start = hn::Set(Halves(), std::uint64_t{remainder} << 32);
  hn::Vec<Halves> sums[stride_words];
#pragma GCC unroll 4
  for (std::size_t i = 0; i < stride_words; ++i) sums[i] = word_at(data + word_bytes * i);
  sums[0] = hn::Xor(sums[0], hn::InterleaveLower(Halves(), hn::Zero(Halves()), start));
  std::size_t next = stride_words;
  for (; next + stride_words <= words; next += stride_words) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < stride_words; ++i)
      sums[i] = moved_onto(sums[i], factors, word_at(data + word_bytes * (next + i)));
  }
  auto sum = sums[0];
#pragma GCC unroll 3
  for (std::size_t i = 1; i < stride_words; ++i) sum = moved_onto(sum, factors + 2, sums[i]);
  for (; next < words; ++next)
    sum = moved_onto(sum, factors + 2, word_at(data + word_bytes * next));
  hn::StoreU(reversed(hn::BitCast(Bytes(), sum)), Bytes(), folded);
}

}  // namespace ldpc::link::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldpc::link {
namespace {

constexpr std::size_t fold_bits = 8 * HWY_STATIC_DISPATCH(word_bytes);
constexpr std::size_t stride_bits = fold_bits * HWY_STATIC_DISPATCH(stride_words);

}  // namespace

HWY_EXPORT(fold);

Crc::Crc(std::uint32_t polynomial)
    : Divider({polynomial << (std::countl_zero(polynomial) + 1)}),
      polynomial_(polynomial),
      bits_(static_cast<std::size_t>(31 - std::countl_zero(polynomial))),
      fold_factors_{power_of_x(stride_bits), power_of_x(stride_bits + 64), power_of_x(fold_bits),
                    power_of_x(fold_bits + 64)} {}

Crc::Remainder Crc::divide(const std::uint8_t* data, std::size_t count, Remainder remainder) const {
  if (count < stride_bits) return Divider::divide(data, count, remainder);
  const std::size_t words = count / fold_bits;
  std::array<std::uint8_t, fold_bits / 8> folded = {};
  HWY_DYNAMIC_DISPATCH(fold)(remainder[0], data, words, fold_factors_.data(), folded.data());
  return Divider::divide(data + words * folded.size(), count % fold_bits,
                         Divider::divide(folded.data(), fold_bits));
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
