#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "code/gf2/bit_words.hpp"
#include "code/sparse_rows.hpp"

namespace ldpc {

/// Looks for the codeword nearest to some LLRs, among those that differ from a guess in few of its
/// most reliable independent bits (Fossorier and Lin, 1995). It holds one thread's memory.
class OrderedStatistics {
 public:
  struct Candidate {
    /// The sum of the LLRs' magnitudes where the word contradicts them.
    double distance = 0;
    /// A byte for each bit.
    std::vector<std::uint8_t> word;
  };

  /// H must outlive it.
  explicit OrderedStatistics(const SparseRows& rows);

  /// Appends the nearest word with no flip, and then for each further flip up to `order` the
  /// nearest, if that is nearer still. Appends nothing if the guess leaves a free bit undecided.
  void search(std::span<const float> llrs, std::span<const float> guess, int order,
              std::vector<Candidate>& found);

 private:
  using Word = bit_words::Word;

  void eliminate(std::span<const float> guess);
  void tabulate_costs(std::span<const float> llrs);
  /// Tries `flips` more of the free bits from `first` on. The last of `sums_` so far is `sum`.
  void try_flips(int flips, std::size_t first, double cost, Word* sum);

  const SparseRows& rows_;
  /// Words in a column of the matrix.
  std::size_t words_;
  std::vector<Word> original_;
  /// H after elimination: for a free column, the pivot rows that it flips.
  std::vector<Word> columns_;
  std::vector<std::uint32_t> by_reliability_, free_, column_of_row_;
  /// What each free bit's flip adds, and each value of each byte of the rows' contradictions.
  std::vector<double> flip_costs_, byte_costs_;
  std::vector<Word> sums_;
  std::vector<std::uint32_t> flipped_, best_flipped_;
  double best_ = 0;
};

}  // namespace ldpc
