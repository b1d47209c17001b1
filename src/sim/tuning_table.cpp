#include <algorithm>

#include "sim/tuner.hpp"
#include "sim/workers.hpp"

namespace ldpc::sim {

std::vector<Code> tuning_table_codes() {
  std::vector<std::string> names = Code::names();
  for (const int rows : {5, 8, 13, 24}) names.push_back("nr:bg1:z384:r" + std::to_string(rows));
  for (const int rows : {7, 12, 22}) names.push_back("nr:bg2:z384:r" + std::to_string(rows));
  std::vector<Code> codes;
  for (const std::string& name : names) {
    const Code code = Code::named(name);
    const auto alike = std::ranges::find_if(codes, [&](const Code& other) {
      return other.edges() * code.n() == code.edges() * other.n() &&
             other.edges() * code.m() == code.edges() * other.m();
    });
    if (alike == codes.end()) {
      codes.push_back(code);
    } else if (code.n() > alike->n()) {
      *alike = code;
    }
  }
  return codes;
}

std::string tuning_table(std::span<const Code> codes, int threads, double effort) {
  constexpr std::size_t columns = tuned_decoders.size();
  std::vector<TuningColumns> rows(codes.size());
  share_jobs(thread_count(threads), codes.size() * columns, [&](std::size_t, std::size_t job) {
    const Code& code = codes[job / columns];
    const auto [rule, arithmetic] = tuned_decoders.at(job % columns);
    DecoderOptions options{.rule = rule, .arithmetic = arithmetic};
    // A 5G slot leaves time for no more.
    if (code.name().starts_with("nr:")) options.iterations = 10;
    // A scale alone takes fewer frames to find.
    const double share = arithmetic == Arithmetic::f32 ? 0.5 : 1;
    rows[job / columns].at(job % columns) = tune(code, options, 1, share * effort).tuning;
  });
  std::string text;
  for (std::size_t row = 0; row < rows.size(); ++row)
    text += tuning_table_row(codes[row], rows[row]);
  return text;
}

}  // namespace ldpc::sim
