#include "cpu/nr_engine.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <mutex>
#include <utility>

#include "cpu/gain_search.hpp"
#include "cpu/group.hpp"
#include "support/workers.hpp"

namespace ldpc::cpu {
namespace {

/// One attempt at one code.
struct NrDesign {
  NrDesign(const NrFamily& family, const NrShape& shape, std::size_t attempt, Isa isa,
           Variant variant)
      : plan(family.lifted(shape, attempt)),
        group(plan, std::array{0U, static_cast<std::uint32_t>(shape.message_bits() - 1)}, isa,
              variant, 1) {}

  IterationPlan plan;
  GroupDesign group;
};

/// What a thread needs for one attempt. All codes share it, so it stays in the cache.
class NrWorkspace {
 public:
  NrWorkspace(const NrDesign& largest, Isa isa)
      : kernels_(frame_kernels(isa, largest.plan.arithmetic)),
        search_(kernels_, 0),
        memory_(largest.group.layout),
        column_bytes_(largest.group.layout.column_bytes),
        values_(largest.plan.graph().positions() * largest.group.layout.geometry.value_bytes) {}

  /// Returns whether the gain is in doubt.
  bool load(const NrDesign& design, const gain::GainRule& rule, std::span<const float> frame) {
    const Layout& layout = design.group.layout;
    // Fewer rows may need more spare columns.
    if (layout.column_bytes > column_bytes_) {
      memory_.columns = VectorBuffer(layout.column_bytes);
      column_bytes_ = layout.column_bytes;
    }
    search_.set_length(frame.size());
    const gain::FrameGain found = search_.find(rule, frame.data());
    const std::size_t unsent = std::size_t{nr_punctured_columns} * layout.geometry.column_bytes;
    std::memset(values_.data(), 0, unsent);
    kernels_.quantise(frame.data(), frame.size(), {found.gain, design.plan.numbers.input_limit},
                      values_.data() + unsent);
    return found.is_doubtful != 0;
  }

  FrameStatus decode(const NrDesign& design, const FrameStop& stop, std::size_t message_bits) {
    Group group(design.plan, design.group, memory_);
    group.start(values_.data(), 1, 0);
    for (FrameStatus status;; ++status.iterations) {
      const bool is_last = status.iterations == stop.iterations;
      status.converged = (is_last || design.plan.early_stop) && group.converged(1) != 0;
      if (is_last || status.converged) {
        group.collect(values_.data());
        kernels_.pack_signs(values_.data(), message_bits, bits_.data());
        status.converged = status.converged && (!stop.accepts || stop.accepts(bits_.data()));
        if (is_last || status.converged) return status;
      }
      group.iterate(design.plan.early_stop || status.iterations + 1 == stop.iterations);
    }
  }

  [[nodiscard]] const std::uint8_t* bits() const { return bits_.data(); }

 private:
  FrameKernels kernels_;
  GainSearch search_;
  GroupMemory memory_;
  std::size_t column_bytes_;
  VectorBuffer values_;
  std::array<std::uint8_t, packed_size(nr_bg1.max_block_bits())> bits_ = {};
};

class SimdNrEngine final : public NrEngine {
 public:
  SimdNrEngine(const NrFamily& family, const Execution& execution, Isa isa, std::string name)
      : family_(family),
        isa_(isa),
        variant_(execution.variant),
        name_(std::move(name)),
        attempts_(family.model({}).attempts()),
        designs_(nr_shapes().size() * attempts_) {
    while (workspaces_.size() < thread_count(execution.threads) * attempts_) {
      workspaces_.emplace_back(design_of({}, workspaces_.size() % attempts_), isa);
    }
  }

  [[nodiscard]] std::string backend() const override { return name_; }

  FrameStatus decode(std::size_t thread, const NrShape& shape, const float* frame,
                     const FrameStop& stop, std::uint8_t* bits) override {
    FrameStatus result;
    for (std::size_t attempt = 0;; ++attempt) {
      const Plan& model = family_.model(shape).of_attempt(attempt);
      const NrDesign& design = design_of(shape, attempt);
      NrWorkspace& workspace = workspaces_[thread * attempts_ + attempt];
      const bool is_doubtful =
          workspace.load(design, gain::rule_of(model, LlrFormat::f32), {frame, shape.values()});
      const FrameStatus status = workspace.decode(design, stop, shape.message_bits());
      if (status.converged || !model.is_second_try) {
        result = status;
        std::copy_n(workspace.bits(), packed_size(shape.message_bits()), bits);
      }
      if (status.converged || !model.retries(is_doubtful)) return result;
    }
  }

 private:
  struct Lazy {
    std::once_flag once;
    std::unique_ptr<const NrDesign> design;
  };

  const NrDesign& design_of(const NrShape& shape, std::size_t attempt) {
    Lazy& lazy = designs_[shape.number() * attempts_ + attempt];
    std::call_once(lazy.once, [&] {
      lazy.design = std::make_unique<NrDesign>(family_, shape, attempt, isa_, variant_);
    });
    return *lazy.design;
  }

  const NrFamily& family_;
  Isa isa_;
  Variant variant_;
  std::string name_;
  std::size_t attempts_;
  std::vector<Lazy> designs_;
  std::deque<NrWorkspace> workspaces_;
};

}  // namespace

std::unique_ptr<NrEngine> make_simd_nr_engine(const NrFamily& family, const Execution& execution,
                                              Isa isa, std::string name) {
  return std::make_unique<SimdNrEngine>(family, execution, isa, std::move(name));
}

}  // namespace ldpc::cpu
