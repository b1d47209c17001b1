#include "plan/relay.hpp"

#include <cmath>
#include <random>

#include "code/code_data.hpp"
#include "support/require_range.hpp"

namespace ldpc {
namespace {

constexpr double largest_llr = 32;
/// No shift outweighs it, so a prior of 0 or 1 is never overturned.
constexpr double certain_steps = 2 * RelayPlan::shift_limit + 1;

void check_relay_options(const RelayOptions& options) {
  constexpr double strongest = 0.99;
  require_range("first_iterations", options.first_iterations, 1, 65535);
  require_range("legs", options.legs, 0, 65535);
  require_range("leg_iterations", options.leg_iterations, 1, 65535);
  require_range("solutions", options.solutions, 1, 65535);
  require_range("first_memory", options.first_memory, -strongest, strongest);
  require_range("least_memory", options.least_memory, -strongest, strongest);
  require_range("most_memory", options.most_memory, options.least_memory, strongest);
}

/// The largest message outweighs the largest prior twice.
std::vector<std::int16_t> priors_in_steps(std::span<const double> priors, int cap) {
  std::vector<double> llrs = llrs_of_priors(priors);
  double largest = 0;
  for (double& llr : llrs) {
    if (std::isinf(llr)) continue;
    llr = std::clamp(llr, -largest_llr, largest_llr);
    largest = std::max(largest, std::abs(llr));
  }
  const double gain = cap / (2 * std::max(largest, 1e-9));
  std::vector<std::int16_t> steps;
  for (const double llr : llrs) {
    steps.push_back(static_cast<std::int16_t>(
        std::lround(std::clamp(llr * gain, -certain_steps, certain_steps))));
  }
  return steps;
}

std::int32_t fixed_strength(double strength) {
  return static_cast<std::int32_t>(std::lround(strength * 32768));
}

}  // namespace

std::vector<double> llrs_of_priors(std::span<const double> priors) {
  std::vector<double> llrs;
  for (const double prior : priors) {
    if (!(prior >= 0 && prior <= 1)) {
      throw InputError(
          fmt::format("prior {} is {}, but a probability is from 0 to 1", llrs.size(), prior));
    }
    llrs.push_back(std::log1p(-prior) - std::log(prior));
  }
  return llrs;
}

SparseRows columns_of_observables(const Code& observables, const Code& checks) {
  if (observables.n() != checks.n()) {
    throw InputError(fmt::format("the observables have {} columns, but the checks have {}",
                                 observables.n(), checks.n()));
  }
  return matrix_of(observables).rows().transposed();
}

RelayPlan make_relay_plan(const Code& code, std::span<const double> priors,
                          const RelayOptions& options) {
  check_relay_options(options);
  if (priors.size() != 1 && priors.size() != code.n()) {
    throw InputError(
        fmt::format("there are {} priors, but the matrix has {} columns", priors.size(), code.n()));
  }
  RelayPlan plan{
      .code = code, .columns = matrix_of(code).rows().transposed(), .solutions = options.solutions};
  std::size_t degree = 1;
  for (std::size_t column = 0; column < code.n(); ++column)
    degree = std::max(degree, plan.columns[column].size());
  // A column's messages and its memory must fit 16 bits together.
  constexpr std::size_t room = 24000;
  require_range<std::size_t>("for Relay-BP, the checks of a column", degree, 1, room / 16);
  plan.cap = static_cast<int>(std::min<std::size_t>(255, room / degree));
  plan.priors = priors_in_steps(priors, plan.cap);
  plan.priors.resize(code.n(), plan.priors.front());
  for (const std::uint32_t column : code.shortened_positions()) plan.priors[column] = certain_steps;

  std::mt19937_64 random(options.seed);
  const auto draw = [&] { return static_cast<std::uint16_t>(random()); };
  while (plan.keys.size() < code.n()) plan.keys.push_back(draw());
  plan.legs.push_back({.least = fixed_strength(options.first_memory),
                       .iterations = static_cast<std::uint32_t>(options.first_iterations)});
  const std::int32_t least = fixed_strength(options.least_memory);
  for (int leg = 0; leg < options.legs; ++leg) {
    plan.legs.push_back({least,
                         static_cast<std::uint32_t>(fixed_strength(options.most_memory) - least),
                         draw(), draw() | 1U, static_cast<std::uint32_t>(options.leg_iterations)});
  }
  return plan;
}

}  // namespace ldpc
