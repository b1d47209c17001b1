// Quasi-cyclic matrices as tables of shifts: .qc files and bare base matrices.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "code/io/matrix_formats.hpp"
#include "code/limits.hpp"
#include "code/table.hpp"
#include "ldpc/error.hpp"

namespace ldpc {
namespace {

class ShiftTable {
 public:
  ShiftTable(std::size_t z, std::size_t columns) : z_(z), columns_(columns) {
    if (z > max_code_bits) {
      throw InputError(fmt::format("the circulant size is past the limit, {}", max_code_bits));
    }
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }

  void add_row(const MatrixLines& lines) {
    lines.require_size(columns_, "shifts");
    for (std::uint32_t column = 0; column < columns_; ++column) {
      add_entry(lines.field(column), column);
    }
    ++rows_;
    check_matrix_size(columns_ * z_, rows_ * z_, std::max<std::size_t>(blocks_.size() * z_, 1));
  }

  [[nodiscard]] CodeDefinition definition() const {
    Matrix matrix = matrix_from_blocks(z_, rows_, columns_, blocks_);
    if (z_ == 1) matrix = matrix_from_rows(matrix.rows());
    return {"", std::make_shared<Matrix>(std::move(matrix))};
  }

 private:
  /// A shift, a sum of shifts such as 0+7, or for an empty block -1 or a dash.
  void add_entry(std::string_view entry, std::uint32_t column) {
    const std::optional<double> number = number_in(entry);
    if (number == -1 || entry == "-") return;
    const auto terms = number || entry.ends_with('+') ? std::vector{entry} : split_text(entry, "+");
    for (const std::string_view term : terms) {
      const double shift = number_in(term).value_or(-1);
      if (shift != std::floor(shift) || shift < 0 || shift >= static_cast<double>(z_)) {
        throw InputError(
            fmt::format("expected -1 or a shift below the circulant size {}, but found {}", z_,
                        quoted_field(entry)));
      }
      blocks_.push_back({rows_, column, static_cast<std::uint32_t>(shift)});
    }
  }

  std::size_t z_;
  std::size_t columns_;
  std::uint32_t rows_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace

CodeDefinition read_qc(MatrixLines& lines) {
  const std::uint32_t columns = lines.whole(0, 1, max_code_bits, "a number of block columns");
  const std::size_t rows = lines.whole(1, 1, max_code_checks, "a number of block rows");
  const std::size_t z = lines.whole(2, 1, max_code_bits, "a circulant size");
  check_matrix_size(columns * z, rows * z, 1);
  ShiftTable table(z, columns);
  while (table.rows() < rows) {
    lines.require_next("the last block row");
    table.add_row(lines);
  }
  CodeDefinition definition = table.definition();
  if (!lines.next()) return definition;

  lines.require_size(columns, "flags in the puncturing line");
  for (std::uint32_t column = 0; column < columns; ++column) {
    if (lines.whole(column, 0, 1, "a puncturing flag") != 0) continue;
    const auto bits = position_range(column * z, (column + 1) * z);
    definition.punctured.insert(definition.punctured.end(), bits.begin(), bits.end());
  }
  lines.require_end();
  return definition;
}

CodeDefinition read_base_matrix(MatrixLines& lines, std::size_t z) {
  ShiftTable table(z, lines.size());
  do {
    table.add_row(lines);
  } while (lines.next());
  return table.definition();
}

}  // namespace ldpc
