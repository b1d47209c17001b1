#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ldpc {

/// A binary matrix as the columns of each row's ones, stored back to back.
struct SparseRows {
  std::size_t width = 0;
  std::vector<std::uint32_t> starts = {0};
  std::vector<std::uint32_t> ones = {};

  [[nodiscard]] std::size_t height() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t row) const {
    return {ones.data() + starts[row], ones.data() + starts[row + 1]};
  }
  /// Sorts the ones added since the last call into a row. False if a column is repeated.
  bool end_row();
  [[nodiscard]] SparseRows transposed() const;
  /// Sets `sum` to that of the rows whose bits are set. Both are packed, and few are chosen.
  void add_up_rows(const std::uint8_t* chosen, std::uint8_t* sum) const;
};

struct Entry {
  std::uint32_t row = 0;
  std::uint32_t column = 0;

  friend auto operator<=>(const Entry&, const Entry&) = default;
};

/// From ones that lie within the sizes, in any order. Throws InputError for a repeat, or past a
/// limit.
SparseRows rows_from_entries(std::size_t height, std::size_t width, std::vector<Entry> ones);

}  // namespace ldpc
