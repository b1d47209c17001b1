// The passes over one frame: the front end of docs/arithmetic.md, transposition and packing.

#include <cfloat>
#include <cstring>

#include "cpu/kernels.hpp"
#include "cpu/values.hpp"
#include "plan/plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/frame_kernels.cpp"
#include <hwy/foreach_target.h>

#include "cpu/lanes-inl.hpp"
#include "cpu/weave-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ldpc::cpu::HWY_NAMESPACE {
namespace {

using Floats = Vec<float>;

/// A vector of From with as many lanes as a whole vector of To.
template <typename From, typename To>
using Narrow = hn::Rebind<From, Tag<To>>;

/// Calls `convert(from, to)` on each `step` values. It touches nothing past either end: the last
/// values go through a copy that is padded with zeros.
template <std::size_t step, typename From, typename To, typename Convert>
HWY_INLINE void convert_all(const From* from, std::size_t count, To* to, Convert convert) {
  std::size_t i = 0;
  for (; i + step <= count; i += step) convert(from + i, to + i);
  if (i == count) return;
  std::array<From, step> last_in{};
  std::array<To, step> last_out{};
  std::memcpy(last_in.data(), from + i, (count - i) * sizeof(From));
  convert(last_in.data(), last_out.data());
  std::memcpy(to + i, last_out.data(), (count - i) * sizeof(To));
}

/// A whole vector of To, from signed values that are no wider.
template <typename To, typename From>
HWY_INLINE Vec<To> load_widened(const From* from) {
  if constexpr (sizeof(From) == sizeof(To)) {
    return load<To>(from);
  } else if constexpr (is_float<To>) {
    return hn::ConvertTo(Tag<To>(), load_widened<std::int32_t>(from));
  } else {
    return hn::PromoteTo(Tag<To>(), hn::LoadU(Narrow<From, To>(), from));
  }
}

/// Saturates.
template <typename V, typename To>
HWY_INLINE void store_narrowed(V v, To* to) {
  const Narrow<To, Lane<V>> narrow;
  hn::StoreU(hn::DemoteTo(narrow, v), narrow, to);
}

void widen_halves(const void* halves, std::size_t count, float* floats) {
  using Bits = std::int32_t;
  const auto convert = [](const std::int16_t* from, float* to) {
    const Narrow<hwy::float16_t, float> narrow;
    const auto half = hn::BitCast(narrow, hn::LoadU(Narrow<std::int16_t, float>(), from));
    // Not every target's conversion keeps infinities and NaN.
    const Vec<Bits> bits = load_widened<Bits>(from);
    const auto special = hn::Eq(hn::And(bits, splat<Bits>(0x7c00)), splat<Bits>(0x7c00));
    const Vec<Bits> kept = hn::Or(hn::ShiftLeft<13>(bits), splat<Bits>(0x7f800000));
    store(as<float>(hn::IfThenElse(special, kept, as<Bits>(hn::PromoteTo(Tag<float>(), half)))),
          to);
  };
  convert_all<lanes<float>>(static_cast<const std::int16_t*>(halves), count, floats, convert);
}

/// False for zero, subnormal and NaN.
HWY_INLINE auto counts(Floats v) { return hn::Ge(hn::Abs(v), splat<float>(FLT_MIN)); }

/// `folded` has a vector to spare.
bool fold(const float* frame, std::size_t count, std::size_t repeats, float* folded) {
  auto nan = hn::FirstN(Tag<float>(), 0);
  std::memset(folded, 0, count * sizeof(float));
  for (std::size_t first = 0; first < count + repeats; first += count) {
    const float* sum = folded;
    const auto add = [&](const float* from, float* to) {
      const Floats v = load<float>(from);
      nan = hn::Or(nan, hn::IsNaN(v));
      store(load<float>(sum) + clip(hn::IfThenElseZero(counts(v), v), splat<float>(0x1p120F)), to);
      sum += lanes<float>;
    };
    convert_all<lanes<float>>(frame + first, HWY_MIN(count, count + repeats - first), folded, add);
  }
  return !hn::AllFalse(Tag<float>(), nan);
}

using Key = std::int16_t;
constexpr std::size_t most_keys = median_runs * median_run_length;

/// A byte for each key, saturated. Bytes are counted twice as fast as keys.
class Digits {
 public:
  /// `keys` fill whole vectors of digits.
  template <typename Digit>
  HWY_INLINE Digits(std::span<const Key> keys, Digit digit) : count_(keys.size()) {
    for (std::size_t i = 0; i < count_; i += lanes<Key>) {
      store_narrowed(digit(load<Key>(&keys[i])), &digits_[i]);
    }
  }

  [[nodiscard]] HWY_INLINE std::size_t count_below(int bound) const {
    std::size_t below = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count_; i += vector_bytes) {
      below += hn::CountTrue(Tag<std::int8_t>(),
                             hn::Lt(load<std::int8_t>(&digits_[i]), splat<std::int8_t>(bound)));
    }
    return below;
  }

  /// The digit at `rank` in ascending order, by a binary search on its value.
  [[nodiscard]] HWY_INLINE int at_rank(std::size_t rank, int lowest) const {
    for (int step = (128 - lowest) / 2; step != 0; step /= 2) {
      lowest += step * static_cast<int>(count_below(lowest + step) <= rank);
    }
    return lowest;
  }

 private:
  alignas(vector_bytes) std::array<std::int8_t, most_keys> digits_;
  std::size_t count_;
};

/// Finds the median's exponent, and then its fraction.
std::uint32_t median_key(const float* frame, std::size_t count) {
  alignas(vector_bytes) std::array<Key, most_keys + vector_bytes> keys;  // NOLINT(*-member-init)
  const auto to_keys = [](const float* from, Key* to) {
    const Floats v = load<float>(from);
    const Floats kept = hn::IfThenElse(counts(v), hn::Abs(v), hn::Inf(Tag<float>()));
    store_narrowed(hn::ShiftRight<16>(as<std::int32_t>(kept)), to);
  };
  if (count <= most_keys) {
    convert_all<lanes<float>>(frame, count, keys.data(), to_keys);
  } else {
    for (std::size_t run = 0; run < median_runs; ++run) {
      convert_all<lanes<float>>(frame + run * count / median_runs, median_run_length,
                                &keys[run * median_run_length], to_keys);
    }
    count = most_keys;
  }
  constexpr Key dropped = 0x7f80;
  store(splat<Key>(dropped), &keys[count]);
  store(splat<Key>(dropped), &keys[count + lanes<Key>]);
  const std::span<const Key> sample(keys.data(), round_up(count, vector_bytes));

  const Digits exponents(sample,
                         [](Vec<Key> key) { return hn::ShiftRight<7>(key) - splat<Key>(128); });
  const std::size_t left = exponents.count_below((dropped >> 7) - 128);
  if (left == 0) return 0x3f80;
  const int power = (exponents.at_rank(left / 2, -128) + 128) << 7;
  const Digits fractions(sample, [&](Vec<Key> key) { return key - splat<Key>(power); });
  return power + fractions.at_rank(left / 2, 0);
}

template <typename T>
bool quantise(const float* frame, std::size_t count, Quantiser quantiser, std::byte* values) {
  const Floats gain = splat<float>(quantiser.gain);
  const Floats limit = splat<float>(quantiser.limit);
  auto nan = hn::FirstN(Tag<float>(), 0);
  const auto convert = [&](const float* from, T* to) {
    const Floats v = load<float>(from);
    nan = hn::Or(nan, hn::IsNaN(v));
    const Floats scaled = v * gain;
    Floats magnitude = hn::Min(hn::Abs(scaled), limit);
    if constexpr (!is_float<T>) magnitude = hn::Max(magnitude, splat<float>(1));
    const Floats value = hn::IfThenElseZero(counts(v), hn::CopySignToAbs(magnitude, scaled));
    if constexpr (is_float<T>) {
      store(value, to);
    } else {
      // Adding 1.5 * 2^23 rounds to even, and leaves the integer in the low bits.
      const Floats rounder = splat<float>(0x1.8p23F);
      store_narrowed(as<std::int32_t>(value + rounder) - as<std::int32_t>(rounder), to);
    }
  };
  convert_all<lanes<float>>(frame, count, reinterpret_cast<T*>(values), convert);
  return !hn::AllFalse(Tag<float>(), nan);
}

template <typename T>
void quantise_bytes(const std::int8_t* frame, std::size_t count, Quantiser quantiser,
                    std::byte* values) {
  const Vec<T> limit = splat<T>(quantiser.limit);
  const bool flip = quantiser.gain < 0;
  const auto convert = [&](const std::int8_t* from, T* to) {
    const Vec<T> v = clip(load_widened<T>(from), limit);
    store(flip ? hn::Sub(zero<T>(), v) : v, to);
  };
  convert_all<lanes<T>>(frame, count, reinterpret_cast<T*>(values), convert);
}

/// The signs of 64 values, the first in the top bit of the lowest byte.
template <typename T>
HWY_INLINE std::uint64_t sign_word(const T* values) {
  std::uint64_t word = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < 64; i += lanes<T>) {
    word |= bits_of<T>(hn::Lt(load<T>(values + i), zero<T>())) << i;
  }
  const auto swap = [&](int distance, std::uint64_t low) {
    word = ((word & low) << distance) | ((word >> distance) & low);
  };
  swap(1, 0x5555555555555555);
  swap(2, 0x3333333333333333);
  swap(4, 0x0f0f0f0f0f0f0f0f);
  return word;
}

/// `values` has 64 to spare.
template <typename T>
void pack_signs(const std::byte* values, std::size_t count, std::uint8_t* bits) {
  const T* const first = reinterpret_cast<const T*>(values);
  std::size_t i = 0;
  for (; i + 64 <= count; i += 64) {
    const std::uint64_t word = sign_word(first + i);
    std::memcpy(bits + i / 8, &word, sizeof word);
  }
  if (i == count) return;
  const std::uint64_t word = sign_word(first + i);
  std::memcpy(bits + i / 8, &word, packed_size(count - i));
  if (count % 8 != 0) bits[count / 8] &= 0xff00U >> (count % 8);
}

template <typename T>
void to_llrs(const std::byte* values, std::size_t count, float step, float* llrs) {
  const auto convert = [&](const T* from, float* to) {
    store(load_widened<float>(from) * splat<float>(step), to);
  };
  convert_all<lanes<float>>(reinterpret_cast<const T*>(values), count, llrs, convert);
}

FrameKernels frame_kernels_for(Arithmetic arithmetic) {
  return for_arithmetic(arithmetic, []<typename T>(T /*any*/) {
    return FrameKernels{.widen_halves = widen_halves,
                        .widen_bytes = to_llrs<std::int8_t>,
                        .fold = fold,
                        .median_key = median_key,
                        .quantise = quantise<T>,
                        .quantise_bytes = quantise_bytes<T>,
                        .interleave = transpose<hwy::MakeUnsigned<T>, false>,
                        .deinterleave = transpose<hwy::MakeUnsigned<T>, true>,
                        .pack_signs = pack_signs<T>,
                        .to_llrs = to_llrs<T>};
  });
}

}  // namespace
}  // namespace ldpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldpc::cpu {

FrameKernels frame_kernels(Isa isa, Arithmetic arithmetic) {
  return LDPC_FOR_ISA(isa, frame_kernels_for)(arithmetic);
}

}  // namespace ldpc::cpu
#endif
