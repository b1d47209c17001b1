#include "support/parse.hpp"

#include <fmt/format.h>

namespace ldpc {

void refuse_value(std::string_view text, const std::string& expected) {
  throw InputError(fmt::format("expected {}, but found {:?}", expected, text));
}

double parse_real(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  double value = 0;
  const auto result = std::from_chars(digits.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) refuse_value(text, "a number");
  return value;
}

}  // namespace ldpc
