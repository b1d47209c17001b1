#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "link/common/divider.hpp"

namespace ldpc::link {

/// A CRC of up to 31 bits with no preset, reflection or inversion. Data followed by its CRC
/// divides to zero.
class Crc : public Divider<std::uint32_t, 1, 16> {
 public:
  /// `polynomial` has its top term.
  explicit Crc(std::uint32_t polynomial);

  [[nodiscard]] std::size_t bits() const { return bits_; }

  /// As the divider's, but several times as fast on long data.
  [[nodiscard]] Remainder divide(const std::uint8_t* data, std::size_t count,
                                 Remainder remainder = {}) const;

  /// Writes the CRC of the first `count` bits after them.
  void append(std::uint8_t* data, std::size_t count) const {
    write(divide(data, count), bits_, data, count);
  }

  /// Whether `count` bits end in their CRC.
  [[nodiscard]] bool holds(const std::uint8_t* data, std::size_t count) const {
    return divide(data, count) == Remainder{};
  }

  [[nodiscard]] std::uint32_t polynomial() const { return polynomial_; }
  /// Both are modulo the polynomial.
  [[nodiscard]] std::uint64_t power_of_x(std::size_t exponent) const;
  [[nodiscard]] Remainder times(Remainder remainder, std::uint64_t factor) const;

 private:
  std::uint32_t polynomial_;
  std::size_t bits_;
  /// Move the low and the high half of a 128-bit word on by one stride of the folding.
  std::array<std::uint64_t, 2> fold_factors_;
};

}  // namespace ldpc::link
