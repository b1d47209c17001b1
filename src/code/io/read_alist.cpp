#include <fmt/format.h>

#include <algorithm>

#include "code/io/matrix_formats.hpp"
#include "code/limits.hpp"
#include "ldpc/error.hpp"

namespace ldpc {
namespace {

/// Long lists of degrees are sometimes wrapped over several lines.
std::vector<std::uint32_t> read_degrees(MatrixLines& lines, std::size_t count, std::size_t largest,
                                        std::string_view kind) {
  std::vector<std::uint32_t> degrees;
  const std::string what = fmt::format("the {} {} degrees", count, kind);
  std::size_t first_line = 0;
  while (degrees.size() < count) {
    lines.require_next("the end of " + what);
    if (degrees.empty()) first_line = lines.number();
    if (degrees.size() + lines.size() > count) {
      throw InputError(
          fmt::format("{} start on line {}, but do not end where a line does", what, first_line));
    }
    for (std::size_t i = 0; i < lines.size(); ++i) {
      degrees.push_back(lines.whole(i, 0, largest, "a degree"));
    }
  }
  return degrees;
}

/// Adds a line's indices to the open row, less the zeros that pad it.
void append_indices(const MatrixLines& lines, SparseRows& lists) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::uint32_t index = lines.whole(i, 0, lists.width, "an index");
    if (index != 0) lists.ones.push_back(index - 1);
  }
}

/// An empty list is a line of zeros, a blank line or nothing, so only its degree shows it.
void read_list(MatrixLines& lines, SparseRows& lists, std::size_t degree, std::string_view kind) {
  const std::size_t number = lists.height() + 1;
  const std::size_t start = lists.ones.size();
  while (degree != 0 && lists.ones.size() == start) {
    if (!lines.next()) throw InputError(fmt::format("the file ends before {} {}", kind, number));
    append_indices(lines, lists);
  }
  if (lists.ones.size() - start != degree) {
    throw InputError(fmt::format("{} {} has degree {}, but lists {} indices (they count from 1)",
                                 kind, number, degree, lists.ones.size() - start));
  }
  if (!lists.end_row()) throw InputError(fmt::format("{} {} lists an index twice", kind, number));
}

}  // namespace

SparseRows read_alist(MatrixLines& lines) {
  const std::size_t n = lines.whole(0, 1, max_code_bits, "a number of columns");
  const std::size_t m = lines.whole(1, 1, max_code_checks, "a number of rows");
  lines.require_next("the largest degrees");
  lines.require_size(2, "largest degrees of an alist");
  for (const std::size_t i : {0, 1})
    static_cast<void>(lines.whole(i, 0, max_code_bits, "a degree"));
  const auto column_degrees = read_degrees(lines, n, m, "column");
  std::size_t edges = 0;
  for (const std::uint32_t degree : column_degrees) edges += degree;
  check_matrix_size(n, m, edges);
  const auto row_degrees = read_degrees(lines, m, n, "row");

  SparseRows columns{m};
  for (const std::uint32_t degree : column_degrees) read_list(lines, columns, degree, "column");
  const SparseRows expected = columns.transposed();
  SparseRows rows{n};
  for (std::size_t row = 0; row < m; ++row) {
    read_list(lines, rows, row_degrees[row], "row");
    const auto [listed, implied] = std::ranges::mismatch(rows[row], expected[row]);
    if (listed != rows[row].end() || implied != expected[row].end()) {
      const std::uint32_t column = std::min(listed != rows[row].end() ? *listed : UINT32_MAX,
                                            implied != expected[row].end() ? *implied : UINT32_MAX);
      throw InputError(
          fmt::format("the lists of row {} and of column {} disagree", row + 1, column + 1));
    }
  }
  while (lines.next()) {
    append_indices(lines, rows);
    if (rows.ones.size() != edges) throw InputError("more lists follow the last row");
  }
  return rows;
}

}  // namespace ldpc
