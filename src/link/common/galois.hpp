#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ldpc::link {

/// GF(2^m), for m up to 16.
class GaloisField {
 public:
  using Element = std::uint16_t;

  /// Has room for the square of a polynomial of degree 12.
  struct Polynomial {
    /// The lowest power first, and zeros from `size` on.
    std::array<Element, 25> terms = {};
    std::size_t size = 0;
  };

  /// `primitive` has its top term.
  explicit GaloisField(std::uint32_t primitive);

  /// m.
  [[nodiscard]] std::size_t degree() const { return degree_; }
  /// The primitive element to any power.
  [[nodiscard]] Element power(std::size_t exponent) const {
    return powers_[exponent < order_ ? exponent : exponent % order_];
  }
  [[nodiscard]] std::size_t log(Element nonzero) const { return logs_[nonzero]; }
  [[nodiscard]] Element times(Element a, Element b) const {
    return a == 0 || b == 0 ? 0 : power_of_sum(logs_[a], logs_[b]);
  }
  [[nodiscard]] Element inverse(Element nonzero) const { return power(order_ - logs_[nonzero]); }

  /// Adds `factor * x^shift * term` to `sum`.
  void add_multiple(Polynomial& sum, const Polynomial& term, Element factor,
                    std::size_t shift = 0) const;

  /// Writes the roots of a polynomial of degree 1 to 12. False unless it has as many different
  /// ones as its degree.
  bool find_roots(const Polynomial& polynomial, Element* roots) const;

 private:
  [[nodiscard]] Element power_of_sum(std::size_t a, std::size_t b) const {
    const std::size_t sum = a + b;
    return powers_[(sum & order_) + (sum >> degree_)];
  }
  /// Leaves the remainder in `dividend`, and returns the quotient.
  Polynomial divide(Polynomial& dividend, const Polynomial& divisor) const;
  [[nodiscard]] Polynomial common_factor(Polynomial a, Polynomial b) const;

  std::size_t degree_;
  /// 2^m - 1.
  std::size_t order_;
  std::vector<Element> powers_;
  std::vector<Element> logs_;
};

}  // namespace ldpc::link
