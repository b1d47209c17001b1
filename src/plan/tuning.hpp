#pragma once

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

Tuning default_tuning(const Code& code, Rule rule, Arithmetic arithmetic);

struct Plan;

/// As `make_plan(code, options)`, with other defaults.
Plan make_plan(const Code& code, const DecoderOptions& options, const Tuning& tuning);

}  // namespace ldpc
