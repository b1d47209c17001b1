#include "link/common/galois.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ldpc::link {

GaloisField::GaloisField(std::uint32_t primitive)
    : degree_(std::bit_width(primitive) - 1),
      order_((std::size_t{1} << degree_) - 1),
      powers_(order_ + 1, 1),
      logs_(order_ + 1) {
  std::uint32_t value = 1;
  for (std::size_t exponent = 0; exponent < order_; ++exponent) {
    powers_[exponent] = static_cast<Element>(value);
    logs_[value] = static_cast<Element>(exponent);
    value <<= 1;
    if (value > order_) value ^= primitive;
  }
}

void GaloisField::add_multiple(Polynomial& sum, const Polynomial& term, Element factor,
                               std::size_t shift) const {
  if (factor == 0) return;
  const std::size_t factor_log = logs_[factor];
  for (std::size_t i = 0; i < term.size; ++i) {
    if (term.terms[i] != 0) sum.terms[i + shift] ^= power_of_sum(factor_log, logs_[term.terms[i]]);
  }
  sum.size = std::max(sum.size, term.size + shift);
  while (sum.size > 0 && sum.terms[sum.size - 1] == 0) --sum.size;
}

GaloisField::Polynomial GaloisField::divide(Polynomial& dividend, const Polynomial& divisor) const {
  const Element leading_inverse = inverse(divisor.terms[divisor.size - 1]);
  Polynomial quotient;
  while (dividend.size >= divisor.size) {
    const std::size_t shift = dividend.size - divisor.size;
    quotient.terms[shift] = times(dividend.terms[dividend.size - 1], leading_inverse);
    quotient.size = std::max(quotient.size, shift + 1);
    add_multiple(dividend, divisor, quotient.terms[shift], shift);
  }
  return quotient;
}

GaloisField::Polynomial GaloisField::common_factor(Polynomial a, Polynomial b) const {
  while (b.size > 0) {
    divide(a, b);
    std::swap(a, b);
  }
  return a;
}

// Berlekamp's trace algorithm. It takes a few thousand products, where trying every position of a
// long frame takes most of a million.
bool GaloisField::find_roots(const Polynomial& polynomial, Element* roots) const {
  // x^(2^i) modulo the polynomial.
  std::array<Polynomial, 17> squares;
  squares[0] = {{0, 1}, 2};
  divide(squares[0], polynomial);
  for (std::size_t i = 1; i <= degree_; ++i) {
    for (std::size_t j = 0; j < squares[i - 1].size; ++j) {
      squares[i].terms[2 * j] = times(squares[i - 1].terms[j], squares[i - 1].terms[j]);
      squares[i].size = 2 * j + 1;
    }
    divide(squares[i], polynomial);
  }
  // x^(2^m) - x has every element of the field as a root, once.
  if (squares[degree_].terms != squares[0].terms) return false;

  // The trace of b x is 0 or 1 at each root, and some b of a basis tells any two roots apart.
  std::array<Polynomial, 12> factors = {polynomial};
  std::size_t count = 1;
  for (std::size_t basis = 0; count < polynomial.size - 1; ++basis) {
    Polynomial trace;
    for (std::size_t i = 0; i < degree_; ++i) add_multiple(trace, squares[i], power(basis << i));
    for (std::size_t i = count; i-- > 0;) {
      if (factors[i].size == 2) continue;
      const Polynomial part = common_factor(trace, factors[i]);
      if (part.size == 1 || part.size == factors[i].size) continue;
      factors[count++] = divide(factors[i], part);
      factors[i] = part;
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    roots[i] = times(factors[i].terms[0], inverse(factors[i].terms[1]));
  }
  return true;
}

}  // namespace ldpc::link
