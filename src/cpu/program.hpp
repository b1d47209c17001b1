#pragma once

#include <span>
#include <vector>

#include "cpu/kernels.hpp"
#include "cpu/layout.hpp"

namespace ldpc::cpu {

/// A layout with its kernels chosen: what all threads' groups of one size share.
struct Program {
  Program(const Plan& plan, Isa isa, Variant wanted, std::uint32_t frames);
  Program(const Program&) = delete;
  Program(Program&&) = delete;
  Program& operator=(const Program&) = delete;
  Program& operator=(Program&&) = delete;
  ~Program() = default;

  CheckConstants constants;
  ColumnKernels columns;
  Layout layout;
  /// One for each stage.
  std::vector<LayerKernel> kernels;
  /// The variant that updates the most edges.
  Variant variant = Variant::min_max;
  Syndrome syndrome;
  /// The homes of the columns that the output comes from.
  std::span<const Placement> outputs;
};

}  // namespace ldpc::cpu
