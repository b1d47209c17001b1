#pragma once

#include <array>
#include <string_view>

namespace ldpc::app {

/// The first three are those of LlrFormat.
enum class LlrFileFormat { f32, f16, i8, text };
enum class BitFileFormat { packed, bytes, hex, text };

constexpr std::array<std::string_view, 4> names_of(LlrFileFormat /*any*/) {
  return {"f32", "f16", "i8", "text"};
}
constexpr std::array<std::string_view, 4> names_of(BitFileFormat /*any*/) {
  return {"packed", "bytes", "hex", "text"};
}

}  // namespace ldpc::app
