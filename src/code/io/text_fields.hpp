#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ldpc {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
inline constexpr const char* empty_cell_message = "a cell is empty; write 0 for a zero";

/// One line of a table of numbers, as editors and spreadsheets save it: parted by blanks, commas or
/// semicolons, perhaps quoted, perhaps with a comment after #, % or //.
struct TextFields {
  std::vector<std::string_view> fields;
  /// Empty cells before the first field.
  std::size_t indent = 0;
  /// Why the line, unless it is a heading, could mean two things. Null if it cannot.
  const char* ambiguity = nullptr;

  /// Throws InputError if the line is no text.
  void split(std::string_view line);
  void require_unambiguous() const;
  /// Whether the line is a title or column names, and not numbers with a typing error.
  [[nodiscard]] bool is_heading() const;
};

/// The value of a field such as 1, +1, -2.5e+00 or inf.
std::optional<double> number_in(std::string_view field);

/// The start of a field, quoted and escaped for a message.
std::string quoted_field(std::string_view field);

}  // namespace ldpc
