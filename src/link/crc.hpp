#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "link/divider.hpp"

namespace ldpc::link {

/// A CRC of up to 31 bits with no preset, reflection or inversion. Data followed by its CRC
/// divides to zero.
class Crc : public Divider<std::uint32_t, 1, 16> {
 public:
  /// `polynomial` has its top term.
  explicit Crc(std::uint32_t polynomial)
      : Divider({polynomial << (std::countl_zero(polynomial) + 1)}),
        bits_(static_cast<std::size_t>(31 - std::countl_zero(polynomial))) {}

  [[nodiscard]] std::size_t bits() const { return bits_; }

  /// Writes the CRC of the first `count` bits after them.
  void append(std::uint8_t* data, std::size_t count) const {
    write(divide(data, count), bits_, data, count);
  }

  /// Whether `count` bits end in their CRC.
  [[nodiscard]] bool holds(const std::uint8_t* data, std::size_t count) const {
    return divide(data, count) == Remainder{};
  }

 private:
  std::size_t bits_;
};

}  // namespace ldpc::link
