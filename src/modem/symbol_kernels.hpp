#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <span>

// The loops over a frame's symbols, in SIMD. Each gives the same bits on every instruction set.
namespace ldpc::modem {

inline constexpr std::size_t most_points = 32;

/// At least 16 symbols, and the factor that brings a typical one near 1. Exact zeros are erasures.
/// Parts that reach `outlier` after scaling are clipped for demapping, and left out of sums.
struct Symbols {
  static constexpr float outlier = 16;

  std::span<const std::complex<float>> values;
  float scale = 1;
};

/// For each label, the base-2 logarithm of its likelihood is `x * re + y * im + constant`, plus
/// a term that all share.
struct Likelihoods {
  std::size_t bits = 0;
  std::array<float, most_points> x = {};
  std::array<float, most_points> y = {};
  std::array<float, most_points> constant = {};
};

/// Sums over the usable symbols.
struct Moments {
  double count = 0;
  double re = 0;
  double im = 0;
  double power = 0;
  double power_squared = 0;
};

/// Sums over a sample of the usable symbols. The last two are means over the labels, weighted by
/// their likelihoods.
struct Fit {
  double count = 0;
  double power = 0;
  /// Of `x * re + y * im`.
  double linear_term = 0;
  double constant_term = 0;
};

Moments moments_of(const Symbols& symbols);
Fit fit_of(const Symbols& symbols, const Likelihoods& likelihoods);

/// Multiplies each real and imaginary part by `factor`: the LLRs of QPSK.
void scale_parts(const Symbols& symbols, float factor, float* llrs);
/// Writes the LLR of bit b of symbol i to `llrs[starts[b] + i]`. A symbol that is not finite gives
/// NaNs.
void demap_columns(const Symbols& symbols, const Likelihoods& likelihoods,
                   const std::size_t* starts, float* llrs);

}  // namespace ldpc::modem
