#include "gpu/table/banks.hpp"

#include <algorithm>

namespace ldpc::gpu {
namespace {

using Edges = std::span<Circulant>;

/// Edges counted by their bank, in each of several `places`.
class Loads {
 public:
  Loads(std::size_t places, std::size_t bank_count)
      : bank_count_(bank_count), counts_(places * bank_count) {}

  int& operator()(std::size_t place, const Circulant& edge) {
    return counts_[place * bank_count_ + edge.column % bank_count_];
  }

 private:
  std::size_t bank_count_;
  std::vector<int> counts_;
};

/// What a bank's next edge costs. It is steep, since only the fullest bank sets the time.
int cost_of(int load) { return load * load * load; }

void spread_warp(std::span<const Edges> rows, std::size_t bank_count) {
  // A further pass lets the early rows make way for the late ones.
  constexpr int passes = 4;
  constexpr std::size_t farthest_swap = 64;
  Loads loads(std::ranges::max(rows, {}, &Edges::size).size(), bank_count);
  for (int pass = 0; pass < passes; ++pass) {
    for (const Edges& row : rows) {
      const auto count = [&](int change) {
        for (std::size_t edge = 0; edge < row.size(); ++edge) loads(edge, row[edge]) += change;
      };
      const auto cost = [&](std::size_t place, std::size_t edge) {
        return cost_of(loads(place, row[edge]));
      };
      if (pass > 0) count(-1);
      for (std::size_t a = 0; a < std::min(row.size(), farthest_swap); ++a) {
        for (std::size_t b = a + 1; b < row.size(); ++b) {
          if (cost(a, b) + cost(b, a) <= cost(a, a) + cost(b, b)) std::swap(row[a], row[b]);
        }
      }
      count(1);
    }
  }
}

}  // namespace

void share_out_to_warps(std::vector<Edges>& rows, std::size_t rows_per_warp) {
  Loads loads(rows.size() / rows_per_warp + 1, rows_per_warp);
  // Returns the change in cost.
  const auto count = [&](std::size_t index, int change) {
    int cost = 0;
    for (const Circulant& edge : rows[index]) {
      int& load = loads(index / rows_per_warp, edge);
      cost += change * cost_of(change > 0 ? load : load - 1);
      load += change;
    }
    return cost;
  };
  const auto exchange = [&](std::size_t a, std::size_t b) {
    int cost = count(a, -1);
    cost += count(b, -1);
    std::swap(rows[a], rows[b]);
    cost += count(a, 1);
    return cost + count(b, 1);
  };
  for (std::size_t index = 0; index < rows.size(); ++index) count(index, 1);
  for (std::size_t a = 0; a < rows.size(); ++a) {
    const std::size_t next_warp = (a / rows_per_warp + 1) * rows_per_warp;
    for (std::size_t b = next_warp; b < std::min(next_warp + 2 * rows_per_warp, rows.size()); ++b) {
      if (exchange(a, b) > 0) exchange(a, b);
    }
  }
}

void spread_over_banks(std::span<const Edges> rows, std::size_t rows_per_warp) {
  for (std::size_t first = 0; first < rows.size(); first += rows_per_warp) {
    spread_warp(rows.subspan(first, std::min(rows_per_warp, rows.size() - first)), rows_per_warp);
  }
}

}  // namespace ldpc::gpu
