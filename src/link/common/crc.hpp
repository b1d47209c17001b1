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

 private:
  /// Modulo the polynomial.
  [[nodiscard]] std::uint64_t power_of_x(std::size_t exponent) const;

  std::uint32_t polynomial_;
  std::size_t bits_;
  /// Move the low and the high half of a 128-bit word on by one stride of the folding, and by one
  /// word.
  std::array<std::uint64_t, 4> fold_factors_;
};

/// What so many zero bits make of a remainder, in a few nanoseconds.
class CrcOverZeros {
 public:
  CrcOverZeros(const Crc& crc, std::size_t zeros);

  [[nodiscard]] std::size_t zeros() const { return zeros_; }
  Crc::Remainder operator()(Crc::Remainder remainder) const {
    std::uint32_t sum = 0;
    for (std::size_t digit = 0; digit < of_digit_.size(); ++digit)
      sum ^= of_digit_[digit][remainder[0] >> 4 * digit & 15];
    return {sum};
  }

 private:
  std::size_t zeros_;
  std::array<std::array<std::uint32_t, 16>, 8> of_digit_ = {};
};

}  // namespace ldpc::link
