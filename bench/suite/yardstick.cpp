#include "suite/yardstick.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace ldpc::bench {
namespace {

constexpr int yardstick_iterations = 10;

struct SparseRows {
  std::vector<std::uint32_t> ends;
  std::vector<std::uint32_t> columns;
};

void update_rows(const SparseRows& rows, float* posteriors, float* messages) {
  std::size_t begin = 0;
  for (const std::size_t end : rows.ends) {
    float least = 1e30F;
    float second = 1e30F;
    float scale = 0.75F;
    for (std::size_t edge = begin; edge < end; ++edge) {
      const float input = posteriors[rows.columns[edge]] -= messages[edge];
      second = std::min(second, std::max(least, std::abs(input)));
      least = std::min(least, std::abs(input));
      scale *= std::copysign(1.0F, input);
    }
    for (std::size_t edge = begin; edge < end; ++edge) {
      float& posterior = posteriors[rows.columns[edge]];
      const float other = std::abs(posterior) == least ? second : least;
      messages[edge] = scale * std::copysign(other, posterior);
      posterior += messages[edge];
    }
    begin = end;
  }
}

}  // namespace

double yardstick_rate(const Code& code, const Clock& clock) {
  SparseRows rows;
  for (const auto& row : code.rows()) {
    rows.columns.insert(rows.columns.end(), row.begin(), row.end());
    rows.ends.push_back(static_cast<std::uint32_t>(rows.columns.size()));
  }
  // Each call starts elsewhere in the noise, so that the branch predictor cannot learn a frame.
  constexpr std::size_t starts = 4096;
  std::vector<float> llrs(code.n() + starts);
  std::minstd_rand random;
  std::normal_distribution<float> llr(8, 4);
  std::ranges::generate(llrs, [&] { return llr(random); });

  std::vector<float> posteriors(code.n());
  std::vector<float> messages(code.edges());
  const Timing timing = time_calls(clock, [&](std::size_t calls) {
    for (std::size_t call = 0; call < calls; ++call) {
      std::copy_n(&llrs[random() % starts], code.n(), posteriors.begin());
      std::ranges::fill(messages, 0);
      for (int pass = 0; pass < yardstick_iterations; ++pass) {
        update_rows(rows, posteriors.data(), messages.data());
      }
    }
  });
  return static_cast<double>(code.edges()) * yardstick_iterations / timing.best;
}

}  // namespace ldpc::bench
