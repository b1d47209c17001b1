#include "code/gf2/triangular_order.hpp"

#include <algorithm>
#include <optional>

#include "code/gf2/elimination.hpp"

namespace ldpc {
namespace {

/// The columns by how many of their rows are left. An entry may be out of date.
class ByRowsLeft {
 public:
  explicit ByRowsLeft(const SparseRows& columns) {
    for (std::uint32_t column = 0; column < columns.height(); ++column) {
      left_.push_back(columns[column].size());
      if (left_.back() >= buckets_.size()) buckets_.resize(left_.back() + 1);
      buckets_[left_.back()].push_back(column);
    }
  }

  void lose_a_row(std::uint32_t column) {
    if (--left_[column] == 0) return;
    buckets_[left_[column]].push_back(column);
    fewest_ = std::min(fewest_, left_[column]);
  }

  /// One with the fewest but none, if there is any.
  std::optional<std::uint32_t> take() {
    for (; fewest_ < buckets_.size(); ++fewest_) {
      for (auto& bucket = buckets_[fewest_]; !bucket.empty();) {
        const std::uint32_t column = bucket.back();
        bucket.pop_back();
        if (left_[column] == fewest_) return column;
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<std::size_t> left_;
  std::vector<std::vector<std::uint32_t>> buckets_;
  std::size_t fewest_ = 1;
};

}  // namespace

std::vector<std::uint32_t> triangular_places(const SparseRows& rows) {
  constexpr std::uint32_t unplaced = UINT32_MAX;
  const SparseRows columns = rows.transposed();
  std::vector<std::uint32_t> places(rows.width, unplaced);
  auto next = static_cast<std::uint32_t>(rows.width);
  const auto place = [&](std::uint32_t column) {
    if (places[column] == unplaced) places[column] = --next;
  };

  // A column takes one of its rows as its pivot, and the others are left over.
  ByRowsLeft waiting(columns);
  std::vector<bool> is_gone(rows.height());
  std::vector<std::uint32_t> left_over;
  while (const auto column = waiting.take()) {
    place(*column);
    for (const std::uint32_t row : columns[*column]) {
      if (is_gone[row]) continue;
      is_gone[row] = true;
      left_over.push_back(row);
      for (const std::uint32_t other : rows[row]) waiting.lose_a_row(other);
    }
    left_over.pop_back();
  }

  // The dense elimination takes columns from the right, and ends once those rows all have one.
  for (const std::uint32_t row : left_over) {
    const auto own = std::ranges::find(rows[row], unplaced,
                                       [&](std::uint32_t column) { return places[column]; });
    if (own != rows[row].end()) place(*own);
  }
  for (std::uint32_t column = 0; column < rows.width; ++column) place(column);
  return places;
}

std::size_t rank_of(const SparseRows& rows) {
  const std::vector<std::uint32_t> places = triangular_places(rows);
  SparseRows ordered{rows.width};
  for (std::size_t row = 0; row < rows.height(); ++row) {
    for (const std::uint32_t column : rows[row]) ordered.ones.push_back(places[column]);
    ordered.end_row();
  }
  return rows.width - Elimination(std::move(ordered)).free_columns().size();
}

}  // namespace ldpc
