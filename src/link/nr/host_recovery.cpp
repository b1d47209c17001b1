#include "link/nr/host_recovery.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "link/nr/soft_bits.hpp"

namespace ldpc::nr {
namespace {

/// Loops of a fixed length, over local arrays, are the ones that every compiler vectorises.
constexpr std::size_t chunk = 64;

float widened(float value) { return value; }
float widened(std::int8_t value) { return value; }

float widened(Half value) {
  const std::uint32_t size = value.bits & 0x7fffU;
  const std::uint32_t subnormal =
      std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<std::int32_t>(size)) * 0x1p-24F);
  const std::uint32_t normal = (size << 13) + (size >= 0x7c00 ? 224U << 23 : 112U << 23);
  const std::uint32_t is_subnormal = size < 0x400 ? ~0U : 0;
  return std::bit_cast<float>((subnormal & is_subnormal) | (normal & ~is_subnormal) |
                              (value.bits & 0x8000U) << 16);
}

/// Fills whole chunks of `addends`. Returns whether there was a NaN.
template <typename Llr>
bool to_addends(const void* llrs, std::size_t first, std::size_t count, float factor,
                float* addends) {
  std::uint32_t nans = 0;
  for (std::size_t done = 0; done < count; done += chunk) {
    std::array<Llr, chunk> given;
    const Llr* const from = static_cast<const Llr*>(llrs) + first + done;
    if (count - done >= chunk) {
      std::memcpy(given.data(), from, sizeof(given));
    } else {
      given = {};
      std::copy_n(from, count - done, given.begin());
    }
    for (std::size_t i = 0; i < chunk; ++i) {
      auto bits = std::bit_cast<std::uint32_t>(widened(given[i]) * factor);
      // A byte times an LLR step is always within the limits.
      if constexpr (sizeof(Llr) > 1) {
        nans |= kernel::is_nan_bits(bits) ? 1 : 0;
        bits = kernel::addend_bits(bits);
      }
      addends[done + i] = std::bit_cast<float>(bits);
    }
  }
  return nans != 0;
}

/// Deinterleaves onto the circle, in the order in which the bits were selected.
void add_to_circle(const RateMatching& matching, const float* addends, std::uint32_t count,
                   float* soft) {
  const std::uint32_t symbols = count / matching.qm;
  const std::size_t stride = matching.qm;
  std::uint32_t place = matching.first_place;
  for (std::uint32_t bit = 0; bit < matching.qm; ++bit) {
    for (std::uint32_t symbol = 0; symbol < symbols;) {
      const std::uint32_t end = place < matching.filler_start()
                                    ? std::min(matching.filler_start(), matching.circle)
                                    : matching.circle;
      const std::uint32_t run = std::min(symbols - symbol, end - place);
      float* const to = soft + matching.position_of(place);
      const float* const from = addends + symbol * stride + bit;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < run; ++i) to[i] += from[i * stride];
      symbol += run;
      place = (place + run) % matching.circle;
    }
  }
}

}  // namespace

bool HostRecovery::recover(const Slot& slot, const SlotEntry& entry, std::uint32_t block) {
  const RateMatching& matching = entry.matching;
  const std::uint32_t count = matching.coded_bits(block);
  addends_.resize(std::max(addends_.size(), count + chunk));
  constexpr std::array converters = {to_addends<float>, to_addends<Half>, to_addends<std::int8_t>};
  const bool had_nan = converters.at(static_cast<std::size_t>(slot.format))(
      entry.llrs, matching.coded_start(block), count, slot.factor, addends_.data());

  frame_.assign(matching.positions(entry.rows()), 0);
  if (entry.earlier_reach > 0) {
    std::copy_n(entry.soft->on_host(block), entry.earlier_reach, frame_.begin());
  }
  add_to_circle(matching, addends_.data(), count, frame_.data());
  if (entry.soft != nullptr)
    std::copy_n(frame_.begin(), entry.reach, entry.soft->next_on_host(block));
  std::fill(frame_.begin() + matching.filler_start(), frame_.begin() + matching.filler_end(),
            std::numeric_limits<float>::infinity());
  return had_nan;
}

}  // namespace ldpc::nr
