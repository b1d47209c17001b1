#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "code/gf2/bit_words.hpp"
#include "code/sparse_rows.hpp"

namespace ldpc {

/// Solves H x = 0 for any H. The parity bits are the independent columns, chosen greedily from
/// the right. The longest run of last columns that yields to substitution costs only its ones, as
/// do the rows that end before it; the rows left over are solved densely.
class Elimination {
 public:
  using Word = bit_words::Word;

  /// Throws InputError if the dense part is past its limit.
  explicit Elimination(SparseRows rows);

  /// The columns that are not parity bits, ascending.
  [[nodiscard]] std::vector<std::uint32_t> free_columns() const;

  /// Prepares `complete`. The two ascending lists together are the free columns.
  void prepare(std::span<const std::uint32_t> shortened, std::span<const std::uint32_t> message);
  /// Fills in the parity of 64 codewords, one in each bit of the words. It must start as zeros.
  void complete(std::span<Word> columns) const;

 private:
  struct Pivot {
    std::uint32_t row;
    std::uint32_t column;
  };
  /// Sums of the spare rows: bit j of `[s][r]` says whether sum r has spare row 64 s + j.
  using RowSums = std::vector<std::vector<Word>>;

  bool order_columns_from(std::size_t first, const SparseRows& columns);
  void prepend_row_ends(const SparseRows& columns);
  [[nodiscard]] Word row_sum(std::uint32_t row, std::span<const Word> columns) const;
  void substitute(std::span<Word> columns) const;
  void add_syndromes(const RowSums& sums, std::size_t first, std::span<const Word> columns,
                     std::span<Word> syndromes) const;
  std::vector<std::uint32_t> eliminate(std::span<const std::uint32_t> candidates, bool inverts,
                                       RowSums& sums) const;

  SparseRows rows_;
  std::size_t first_substituted_ = 0;
  std::vector<Pivot> pivots_;
  std::vector<std::uint32_t> spare_rows_;
  std::vector<std::uint32_t> dense_columns_;
  RowSums inverse_;
};

}  // namespace ldpc
