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
};

}  // namespace ldpc
