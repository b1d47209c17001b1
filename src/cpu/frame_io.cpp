#include "cpu/frame_io.hpp"

#include <vector>

#include "cpu/values.hpp"

namespace ldpc::cpu {
namespace {

std::vector<std::int32_t> output_indices(const Plan& plan) {
  std::vector<std::int32_t> indices(plan.sources.size(), -1);
  std::int32_t index = 0;
  for (const std::uint32_t position : plan.outputs) indices[position] = index++;
  return indices;
}

}  // namespace

FrameIo::FrameIo(const Plan& plan, Isa isa)
    : plan_(plan),
      kernels_(frame_kernels(isa, plan.arithmetic)),
      value_bytes_(value_bytes_of(plan.arithmetic)),
      sent_(plan.code.sent()),
      folded_(plan.frame().bits.size()),
      repeats_(plan.frame().repeated),
      floats_offset_(round_up(plan.sources.size() * value_bytes_, max_vector_bytes)),
      input_order_(plan.sources, value_bytes_, kernels_),
      output_order_(output_indices(plan), value_bytes_, kernels_) {
  if (plan.output != Output::extrinsic) return;
  for (const std::uint32_t position : plan.outputs) {
    input_limits_.push_back(plan.is_leaf[position / plan.graph().z] ? plan.numbers.leaf_limit
                                                                    : plan.numbers.input_limit);
  }
}

std::size_t FrameIo::scratch_bytes() const {
  return floats_offset_ + (sent_ + (repeats_ > 0 ? folded_ : 0)) * sizeof(float);
}

void FrameIo::prepare(std::byte* values) const {
  if (plan_.code.shortened_positions().empty()) return;
  for (std::size_t position = 0; position < plan_.sources.size(); ++position) {
    if (plan_.sources[position] != source_shortened) continue;
    fill_values(plan_.arithmetic, plan_.numbers.input_limit, 1, values + position * value_bytes_);
  }
}

FrameFacts FrameIo::quantise(LlrFormat format, const std::byte* llrs, GainSearch& search,
                             std::byte* values, float* floats) const {
  const gain::GainRule rule = gain::rule_of(plan_, format);
  const float limit = plan_.numbers.input_limit;
  const float sign = plan_.positive_is_one ? -1 : 1;
  const bool scales_floats = plan_.arithmetic == Arithmetic::f32 && rule.steps_per_llr != 0;
  if (format == LlrFormat::i8 && repeats_ == 0 && !scales_floats) {
    const auto* const bytes = reinterpret_cast<const std::int8_t*>(llrs);
    const gain::FrameGain found = search.find(rule, bytes);
    kernels_.quantise_bytes(bytes, folded_, {sign * found.gain, limit}, values);
    return {.step = sign * found.step, .is_doubtful = found.is_doubtful != 0};
  }

  if (format == LlrFormat::i8) kernels_.widen_bytes(llrs, folded_ + repeats_, 1, floats);
  if (format == LlrFormat::i16) kernels_.widen_shorts(llrs, folded_ + repeats_, 1, floats);
  if (format == LlrFormat::f16) kernels_.widen_halves(llrs, folded_ + repeats_, floats);
  const float* frame = format == LlrFormat::f32 ? reinterpret_cast<const float*>(llrs) : floats;
  bool folded_nan = false;
  if (repeats_ > 0) {
    folded_nan = kernels_.fold(frame, folded_, repeats_, floats + sent_);
    frame = floats + sent_;
  }

  const gain::FrameGain found = search.find(rule, frame);
  const bool had_nan = kernels_.quantise(frame, folded_, {sign * found.gain, limit}, values);
  return {sign * found.step, had_nan || folded_nan, found.is_doubtful != 0};
}

FrameFacts FrameIo::read(const Batch& batch, std::size_t frame, GainSearch& search,
                         std::byte* values, std::byte* scratch) const {
  const std::byte* const llrs =
      static_cast<const std::byte*>(batch.llrs) + frame * sent_ * bytes_per_llr(batch.format);
  const auto run = input_order_.only_run();
  const FrameFacts facts = quantise(batch.format, llrs, search, run ? values + *run : scratch,
                                    reinterpret_cast<float*>(scratch + floats_offset_));
  if (!run) input_order_.to_graph(scratch, values);
  return facts;
}

const std::byte* FrameIo::in_output_order(const std::byte* values, std::byte* scratch) const {
  if (const auto run = output_order_.only_run()) return values + *run;
  output_order_.to_frame(values, scratch);
  return scratch;
}

void FrameIo::take_out_input(const std::byte* values, float step, float* output,
                             std::byte* scratch) const {
  auto* const inputs = reinterpret_cast<float*>(scratch + floats_offset_);
  kernels_.to_llrs(in_output_order(values, scratch), folded_, 1, inputs);
  kernels_.to_extrinsic(inputs, input_limits_.data(), folded_, step, output);
  for (std::size_t i = folded_; i < sent_; ++i)
    output[i] = i < folded_ + repeats_ ? output[i - folded_] : 0;
}

void FrameIo::write(const Batch& batch, std::size_t frame, const std::byte* posteriors,
                    const std::byte* values, float step, std::byte* scratch) const {
  const std::byte* const ordered = in_output_order(posteriors, scratch);
  std::uint8_t* const output =
      static_cast<std::uint8_t*>(batch.output) + frame * plan_.output_bytes();
  if (!is_soft(plan_.output)) return kernels_.pack_signs(ordered, plan_.outputs.size(), output);
  const bool is_extrinsic = plan_.output == Output::extrinsic;
  auto* const llrs = reinterpret_cast<float*>(output);
  kernels_.to_llrs(ordered, plan_.outputs.size(), is_extrinsic ? 1 : step, llrs);
  if (is_extrinsic) take_out_input(values, step, llrs, scratch);
}

}  // namespace ldpc::cpu
