#include "modem/symbol_kernels.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <numeric>

#include "support/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "modem/symbol_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ldpc::modem::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Sums are kept apart for each place in a group, so their order does not depend on the lanes.
constexpr std::size_t group = 16;
constexpr std::size_t groups_in_sample = 64;

using Floats = hn::CappedTag<float, group>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
using Group = std::array<float, group>;
using Weights = std::array<Group, most_points>;

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vector load(const Group& from) { return hn::LoadU(Floats(), from.data()); }
HWY_INLINE void store(Vector value, Group& to) { hn::StoreU(value, Floats(), to.data()); }
HWY_INLINE Vector times_plus(Vector a, Vector b, Vector c) { return hn::Add(hn::Mul(a, b), c); }

HWY_INLINE void add_to(Group& sums, std::size_t place, Vector value) {
  hn::StoreU(hn::Add(hn::LoadU(Floats(), &sums[place]), value), Floats(), &sums[place]);
}

double total(const Group& sums) { return std::accumulate(sums.begin(), sums.end(), 0.0); }

constexpr float mantissa_unit = 0x1p23F;
constexpr std::int32_t mantissa_mask = (1 << 23) - 1;

HWY_INLINE Vector fraction_of(hn::Vec<Integers> bits) {
  return hn::Mul(hn::ConvertTo(Floats(), hn::And(bits, hn::Set(Integers(), mantissa_mask))),
                 all(1 / mantissa_unit));
}

/// Within 0.3%, for x from -120 to 0.
HWY_INLINE Vector exp2(Vector x) {
  const auto bits = hn::ConvertTo(Integers(), hn::Mul(hn::Add(x, all(127)), all(mantissa_unit)));
  const Vector f = fraction_of(bits);
  const Vector whole = hn::BitCast(Floats(), hn::AndNot(hn::Set(Integers(), mantissa_mask), bits));
  return hn::Mul(whole, times_plus(times_plus(all(0.3398F), f, all(0.6602F)), f, all(1)));
}

/// The base-2 logarithm plus 127, within 0.008.
HWY_INLINE Vector biased_log2(Vector x) {
  const auto bits = hn::BitCast(Integers(), x);
  const Vector f = fraction_of(bits);
  return times_plus(hn::ConvertTo(Floats(), bits), all(1 / mantissa_unit),
                    hn::Mul(hn::Mul(all(0.3466F), f), hn::Sub(all(1), f)));
}

HWY_INLINE hn::Mask<Floats> is_finite(Vector part) {
  return hn::Lt(hn::Abs(part), all(std::numeric_limits<float>::infinity()));
}

/// 0 for a part that is not finite.
HWY_INLINE Vector scaled(Vector part, const Symbols& symbols) {
  const Vector value = hn::Mul(hn::IfThenElseZero(is_finite(part), part), all(symbols.scale));
  return hn::Min(hn::Max(value, all(-Symbols::outlier)), all(Symbols::outlier));
}

HWY_INLINE Vector or_nan(hn::Mask<Floats> finite, Vector value) {
  return hn::IfThenElse(finite, value, all(std::numeric_limits<float>::quiet_NaN()));
}

const float* parts_of(const Symbols& symbols) {
  return reinterpret_cast<const float*>(symbols.values.data());
}

/// Returns which of the symbols are finite.
HWY_INLINE hn::Mask<Floats> load_symbols(const Symbols& symbols, std::size_t first, Vector& re,
                                         Vector& im) {
  hn::LoadInterleaved2(Floats(), parts_of(symbols) + 2 * first, re, im);
  const auto finite = hn::And(is_finite(re), is_finite(im));
  re = scaled(re, symbols);
  im = scaled(im, symbols);
  return finite;
}

/// Returns 1 for each usable symbol, and 0 for the others, which load as 0.
HWY_INLINE Vector load_usable(const Symbols& symbols, std::size_t first, Vector& re, Vector& im) {
  const auto finite = load_symbols(symbols, first, re, im);
  const Vector size = hn::Max(hn::Abs(re), hn::Abs(im));
  const auto usable =
      hn::And(finite, hn::And(hn::Gt(size, all(0)), hn::Lt(size, all(Symbols::outlier))));
  re = hn::IfThenElseZero(usable, re);
  im = hn::IfThenElseZero(usable, im);
  return hn::IfThenElseZero(usable, all(1));
}

HWY_INLINE Vector linear_term(const Likelihoods& of, std::size_t label, Vector re, Vector im) {
  return times_plus(all(of.x[label]), re, hn::Mul(all(of.y[label]), im));
}

/// The likelihood of each label, over that of the best.
HWY_INLINE void weigh(const Likelihoods& of, Vector re, Vector im, Weights& weights) {
  const std::size_t labels = std::size_t{1} << of.bits;
  Vector best = all(std::numeric_limits<float>::lowest());
  for (std::size_t label = 0; label < labels; ++label) {
    const Vector metric = hn::Add(linear_term(of, label, re, im), all(of.constant[label]));
    best = hn::Max(best, metric);
    store(metric, weights[label]);
  }
  for (std::size_t label = 0; label < labels; ++label) {
    store(exp2(hn::Max(hn::Sub(load(weights[label]), best), all(-120))), weights[label]);
  }
}

Moments moments_of(const Symbols& symbols) {
  std::array<Group, 5> sums = {};
  for (std::size_t i = 0; i < symbols.values.size() / group * group; i += hn::Lanes(Floats())) {
    Vector re;
    Vector im;
    add_to(sums[0], i % group, load_usable(symbols, i, re, im));
    const Vector power = times_plus(re, re, hn::Mul(im, im));
    add_to(sums[1], i % group, re);
    add_to(sums[2], i % group, im);
    add_to(sums[3], i % group, power);
    add_to(sums[4], i % group, hn::Mul(power, power));
  }
  return {total(sums[0]), total(sums[1]), total(sums[2]), total(sums[3]), total(sums[4])};
}

Fit fit_of(const Symbols& symbols, const Likelihoods& likelihoods) {
  std::array<Group, 4> sums = {};
  HWY_ALIGN Weights weights;
  for (std::size_t i = 0; i < groups_in_sample * group; i += hn::Lanes(Floats())) {
    const std::size_t start = i / group * (symbols.values.size() - group) / groups_in_sample;
    Vector re;
    Vector im;
    const Vector usable = load_usable(symbols, start + i % group, re, im);
    weigh(likelihoods, re, im, weights);
    Vector weight_sum = all(0);
    Vector linear = all(0);
    Vector constant = all(0);
    for (std::size_t label = 0; label < (std::size_t{1} << likelihoods.bits); ++label) {
      // Adding 1 and taking it away drops the weights whose products would be subnormal and slow.
      const Vector weight = hn::Sub(hn::Add(load(weights[label]), all(1)), all(1));
      weight_sum = hn::Add(weight_sum, weight);
      linear = times_plus(weight, linear_term(likelihoods, label, re, im), linear);
      constant = times_plus(weight, all(likelihoods.constant[label]), constant);
    }
    const Vector share = hn::Div(usable, weight_sum);
    add_to(sums[0], i % group, usable);
    add_to(sums[1], i % group, times_plus(re, re, hn::Mul(im, im)));
    add_to(sums[2], i % group, hn::Mul(linear, share));
    add_to(sums[3], i % group, hn::Mul(constant, share));
  }
  return {total(sums[0]), total(sums[1]), total(sums[2]), total(sums[3])};
}

void scale_parts(const Symbols& symbols, float factor, float* llrs) {
  const std::size_t lanes = hn::Lanes(Floats());
  const std::size_t count = 2 * symbols.values.size();
  for (std::size_t next = 0; next < count; next += lanes) {
    const std::size_t i = std::min(next, count - lanes);
    const Vector part = hn::LoadU(Floats(), parts_of(symbols) + i);
    hn::StoreU(or_nan(is_finite(part), hn::Mul(scaled(part, symbols), all(factor))), Floats(),
               llrs + i);
  }
}

void demap_columns(const Symbols& symbols, const Likelihoods& likelihoods,
                   const std::size_t* starts, float* llrs) {
  const std::size_t lanes = hn::Lanes(Floats());
  const std::size_t count = symbols.values.size();
  HWY_ALIGN Weights weights;
  for (std::size_t next = 0; next < count; next += lanes) {
    const std::size_t i = std::min(next, count - lanes);
    Vector re;
    Vector im;
    const auto finite = load_symbols(symbols, i, re, im);
    const auto erased = hn::And(hn::Eq(re, all(0)), hn::Eq(im, all(0)));
    weigh(likelihoods, re, im, weights);
    // From the last bit: summing each pair of labels that differ in it leaves one bit fewer.
    for (std::size_t bit = likelihoods.bits; bit-- > 0;) {
      Vector zeros = all(0);
      Vector ones = all(0);
      for (std::size_t pair = 0; pair < (std::size_t{1} << bit); ++pair) {
        const Vector zero = load(weights[2 * pair]);
        const Vector one = load(weights[2 * pair + 1]);
        zeros = hn::Add(zeros, zero);
        ones = hn::Add(ones, one);
        store(hn::Add(zero, one), weights[pair]);
      }
      const Vector llr =
          hn::Mul(hn::Sub(biased_log2(zeros), biased_log2(ones)), all(std::numbers::ln2_v<float>));
      hn::StoreU(or_nan(finite, hn::IfThenZeroElse(erased, llr)), Floats(), llrs + starts[bit] + i);
    }
  }
}

}  // namespace ldpc::modem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ldpc::modem {

HWY_EXPORT(moments_of);
HWY_EXPORT(fit_of);
HWY_EXPORT(scale_parts);
HWY_EXPORT(demap_columns);

Moments moments_of(const Symbols& symbols) { return HWY_DYNAMIC_DISPATCH(moments_of)(symbols); }

Fit fit_of(const Symbols& symbols, const Likelihoods& likelihoods) {
  return HWY_DYNAMIC_DISPATCH(fit_of)(symbols, likelihoods);
}

void scale_parts(const Symbols& symbols, float factor, float* llrs) {
  HWY_DYNAMIC_DISPATCH(scale_parts)(symbols, factor, llrs);
}

void demap_columns(const Symbols& symbols, const Likelihoods& likelihoods,
                   const std::size_t* starts, float* llrs) {
  HWY_DYNAMIC_DISPATCH(demap_columns)(symbols, likelihoods, starts, llrs);
}

}  // namespace ldpc::modem
#endif
