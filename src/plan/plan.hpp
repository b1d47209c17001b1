#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "code/graph.hpp"
#include "ldpc/options.hpp"

namespace ldpc {

/// The constants of docs/arithmetic.md. In `i16` and `i8` they are whole numbers of steps, and
/// `scale` is a whole number of 256ths; in `f32` they are in LLR units.
struct Numbers {
  float scale = 1;
  float offset = 0;
  float cap = 0;
  float input_limit = 0;
  /// The input limit of the columns that `Plan::is_leaf` marks.
  float leaf_limit = 0;
  /// The width of the `n_best` correction: whole eighths of a step, or LLR units in `f32`.
  float correction = 0;
  /// LLR units per step, or 0 to scale each float frame by its median. 1 in `f32`.
  float llr_step = 0;
  /// The steps at which such a frame's median lands.
  int median_steps = 0;
};

/// The median is taken over this many runs of this many LLRs, spread over the frame.
inline constexpr std::size_t median_runs = 64;
inline constexpr std::size_t median_run_length = 16;

inline constexpr std::int32_t source_punctured = -1;
inline constexpr std::int32_t source_shortened = -2;

/// A decoding job with every option checked and resolved: all that decides the output bits.
struct Plan {
  Code code;
  Rule rule = Rule::min_sum;
  int best = 0;
  Schedule schedule = Schedule::layered;
  Arithmetic arithmetic = Arithmetic::i16;
  int iterations = 0;
  bool early_stop = true;
  bool positive_is_one = false;
  Output output = Output::info;
  Numbers numbers = {};

  /// For each graph position, its LLR's index in the frame, or one of the `source_` constants.
  std::vector<std::int32_t> sources = {};
  /// For each bit or posterior of the output, its graph position.
  std::vector<std::uint32_t> outputs = {};
  /// For each block column, the circulants on it.
  std::vector<std::uint32_t> column_degrees = {};
  /// For each block column, whether it holds a bit of degree 1.
  std::vector<bool> is_leaf = {};
  /// The plan for the frames that fail, or null. A host engine ignores it: see api/retry.hpp.
  std::shared_ptr<const Plan> retry = nullptr;

  [[nodiscard]] const Graph& graph() const { return graph_of(code); }
  [[nodiscard]] const FrameLayout& frame() const { return frame_layout_of(code); }
  /// Bytes in one frame of output.
  [[nodiscard]] std::size_t output_bytes() const {
    return output == Output::llr ? outputs.size() * sizeof(float) : packed_size(outputs.size());
  }
};

/// Throws InputError for options that are out of range.
Plan make_plan(const Code& code, const DecoderOptions& options);

}  // namespace ldpc
