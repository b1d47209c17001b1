#include "code/sparse_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "code/limits.hpp"
#include "ldpc/code.hpp"
#include "ldpc/error.hpp"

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

void SparseRows::add_up_rows(const std::uint8_t* chosen, std::uint8_t* sum) const {
  std::fill_n(sum, packed_size(width), 0);
  const std::size_t bytes = packed_size(height());
  const auto add = [&](std::size_t byte, std::uint64_t bits) {
    for (; bits != 0; bits &= bits - 1) {
      for (const std::uint32_t one : (*this)[8 * byte + (std::countr_zero(bits) ^ 7)])
        sum[one / 8] ^= 0x80U >> (one % 8);
    }
  };
  const auto word_at = [&](std::size_t byte) {
    std::uint64_t word = 0;
    std::memcpy(&word, chosen + byte, sizeof word);
    return word;
  };
  // Few rows are chosen, at random. Noting the words that have any first saves most of the
  // branches.
  std::size_t byte = 0;
  while (byte + 8 <= bytes) {
    const std::size_t first = byte;
    std::uint64_t busy = 0;
    for (int i = 0; i < 64 && byte + 8 <= bytes; ++i, byte += 8)
      busy |= std::uint64_t{word_at(byte) != 0} << i;
    for (; busy != 0; busy &= busy - 1) {
      const std::size_t at = first + 8 * static_cast<std::size_t>(std::countr_zero(busy));
      add(at, word_at(at));
    }
  }
  for (; byte < bytes; ++byte) add(byte, chosen[byte]);
}

SparseRows rows_from_entries(std::size_t height, std::size_t width, std::vector<Entry> ones) {
  check_matrix_size(width, height, ones.size());
  std::ranges::sort(ones);
  if (const auto repeat = std::ranges::adjacent_find(ones); repeat != ones.end()) {
    throw InputError(
        fmt::format("row {} has column {} twice, counted from 0", repeat->row, repeat->column));
  }
  SparseRows rows{width};
  for (const auto [row, column] : ones) {
    while (rows.height() < row) rows.end_row();
    rows.ones.push_back(column);
  }
  while (rows.height() < height) rows.end_row();
  return rows;
}

}  // namespace ldpc
