#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>

namespace ldpc {

/// The bits of an IEEE 754 binary16 number.
struct Half {
  std::uint16_t bits;
};

enum class LlrFormat { f32, f16, i8, i16 };

constexpr std::size_t bytes_per_llr(LlrFormat format) {
  switch (format) {
    case LlrFormat::f32:
      return 4;
    case LlrFormat::f16:
    case LlrFormat::i16:
      return 2;
    case LlrFormat::i8:
      break;
  }
  return 1;
}

/// A view of LLRs, ln(P(0)/P(1)). Any contiguous range of float, Half, int8_t or int16_t
/// converts to it.
class LlrSpan {
 public:
  LlrSpan(const void* data, std::size_t size, LlrFormat format)
      : data_(data), size_(size), format_(format) {}
  LlrSpan(const float* data, std::size_t size) : LlrSpan(data, size, LlrFormat::f32) {}
  LlrSpan(const Half* data, std::size_t size) : LlrSpan(data, size, LlrFormat::f16) {}
  LlrSpan(const std::int8_t* data, std::size_t size) : LlrSpan(data, size, LlrFormat::i8) {}
  LlrSpan(const std::int16_t* data, std::size_t size) : LlrSpan(data, size, LlrFormat::i16) {}
  template <std::ranges::contiguous_range Range>
  LlrSpan(const Range& llrs) : LlrSpan(std::ranges::data(llrs), std::ranges::size(llrs)) {}

  [[nodiscard]] const void* data() const { return data_; }
  /// The number of LLRs.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] LlrFormat format() const { return format_; }

 private:
  const void* data_;
  std::size_t size_;
  LlrFormat format_;
};

}  // namespace ldpc
