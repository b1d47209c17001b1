#include "code/sparse_rows.hpp"

#include <algorithm>
#include <numeric>

namespace ldpc {

bool SparseRows::end_row() {
  const auto first = ones.begin() + starts.back();
  std::sort(first, ones.end());
  starts.push_back(static_cast<std::uint32_t>(ones.size()));
  return std::adjacent_find(first, ones.end()) == ones.end();
}

SparseRows SparseRows::transposed() const {
  SparseRows result{height(), std::vector<std::uint32_t>(width + 1),
                    std::vector<std::uint32_t>(ones.size())};
  for (const std::uint32_t column : ones) ++result.starts[column + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  std::vector<std::uint32_t> next = result.starts;
  for (std::uint32_t row = 0; row < height(); ++row) {
    for (const std::uint32_t column : (*this)[row]) result.ones[next[column]++] = row;
  }
  return result;
}

}  // namespace ldpc
