#pragma once

#include <span>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "plan/tuning.hpp"

namespace ldpc::sim {

struct TuningResult {
  Tuning tuning;
  /// LLR units per step that `tuning.median_steps` comes to in the waterfall.
  float llr_step = 1;
};

/// Searches for the best settings in the waterfall of BPSK over AWGN, on the CPU. `effort`
/// multiplies the frames that each candidate decodes. The result does not depend on the threads or
/// on the shipped defaults.
TuningResult tune(const Code& code, const DecoderOptions& options, int threads, double effort);

/// The codes that have a row in codes/tuning.txt: the longest standard code of each pair of mean
/// degrees, and 5G at several rates.
std::vector<Code> tuning_table_codes();

/// The rows of these codes.
std::string tuning_table(std::span<const Code> codes, int threads, double effort);

}  // namespace ldpc::sim
