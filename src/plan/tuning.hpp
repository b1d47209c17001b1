#pragma once

#include <array>
#include <string>
#include <utility>

#include "ldpc/code.hpp"
#include "ldpc/options.hpp"

namespace ldpc {

/// The settings that a decoder takes when the caller gives none.
struct Tuning {
  float scale = 1;
  /// In steps. 0 in `f32`, whose default must work at any LLR scale.
  int offset = 0;
  /// The steps at which a float frame's median magnitude lands, from 1 to 63.
  int median_steps = 12;
  /// The width of the `n_best` correction for a frame so scaled, in eighths of a step.
  int correction = 80;
};

/// From codes/tuning.txt: the row of the code whose mean degrees are nearest to this one's.
Tuning default_tuning(const Code& code, Rule rule, Arithmetic arithmetic, int best = 3);

/// The columns of that table.
inline constexpr std::array<std::pair<Rule, Arithmetic>, 6> tuned_decoders = {
    {{Rule::min_sum, Arithmetic::i16},
     {Rule::min_sum, Arithmetic::i8},
     {Rule::min_sum, Arithmetic::f32},
     {Rule::n_best, Arithmetic::i16},
     {Rule::n_best, Arithmetic::i8},
     {Rule::n_best, Arithmetic::f32}}};
using TuningColumns = std::array<Tuning, tuned_decoders.size()>;

/// The table's comment, and a row of it. Both end with a newline.
std::string tuning_table_heading();
std::string tuning_table_row(const Code& code, const TuningColumns& tunings);

struct Plan;

/// As `make_plan(code, options)`, with other defaults.
Plan make_plan(const Code& code, const DecoderOptions& options, const Tuning& tuning);

}  // namespace ldpc
