#include "reference/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "reference/check_node.hpp"
#include "reference/front_end.hpp"

namespace ldpc::reference {
namespace {

constexpr std::uint32_t gap = UINT32_MAX;

class ReferenceEngine final : public Engine {
 public:
  ReferenceEngine(const Plan& plan, FrameStop stop)
      : plan_(plan), stop_(std::move(stop)), z_(plan.graph().z) {
    for (const Layer& layer : plan.graph().layers) {
      LayerState state{layer.circulants, plan.weight_of(layers_.size()), plan.tests(layer)};
      for (std::uint32_t check = 0; check < z_; ++check) {
        for (const Circulant& circulant : layer.circulants) {
          state.positions.push_back(circulant.column * z_ + (check + circulant.shift) % z_);
        }
      }
      if (layer.has_gap) state.positions[layer.circulants.size() - 1] = gap;
      layers_.push_back(std::move(state));
    }
  }

  [[nodiscard]] DecoderInfo info() const override {
    return {.backend = "reference", .kernel = "naive"};
  }

  void decode(const Batch& batch) override {
    const std::size_t input_bytes = plan_.code.sent() * bytes_per_llr(batch.format);
    for (std::size_t turn = 0; turn < batch.frames; ++turn) {
      const std::size_t frame = batch.frame_at(turn);
      const Input input = read_frame(
          plan_, batch.format, static_cast<const std::byte*>(batch.llrs) + frame * input_bytes);
      const FrameStatus status = decode_frame(input);
      if (!status.converged && plan_.is_second_try) continue;
      if (!status.converged && batch.failed != nullptr && plan_.retries(input.is_doubtful)) {
        batch.failed->add(frame);
      }
      write(input, static_cast<std::uint8_t*>(batch.output) + frame * plan_.output_bytes());
      if (batch.status != nullptr) batch.status[frame] = status;
    }
  }

 private:
  /// The vectors hold the edges of check 0, then those of check 1, and so on.
  struct LayerState {
    std::span<const Circulant> circulants;
    Weight weight;
    bool is_tested;
    std::vector<std::uint32_t> positions = {};
    std::vector<float> messages = {};
  };

  [[nodiscard]] float add(float a, float b) const {
    return plan_.arithmetic == Arithmetic::i8 ? std::clamp(a + b, -128.0F, 127.0F) : a + b;
  }

  FrameStatus decode_frame(const Input& input) {
    posteriors_ = input.values;
    for (LayerState& layer : layers_) layer.messages.assign(layer.positions.size(), 0);
    std::uint16_t iterations = 0;
    for (; iterations < stop_.iterations && !(plan_.early_stop && converged()); ++iterations) {
      for (LayerState& layer : layers_) {
        update_messages(layer);
        if (plan_.schedule == Schedule::layered) store_results(layer);
      }
      if (plan_.schedule == Schedule::flooding) sum_messages(input);
    }
    return {iterations, converged(), input.had_nan};
  }

  void update_messages(LayerState& layer) {
    read_.resize(layer.positions.size());
    values_.resize(layer.positions.size());
    for (std::size_t edge = 0; edge < layer.positions.size(); ++edge) {
      const std::uint32_t position = layer.positions[edge];
      read_[edge] = position == gap ? 0 : posteriors_[position];
      values_[edge] = position == gap ? plan_.numbers.cap : add(read_[edge], -layer.messages[edge]);
    }
    const std::size_t degree = layer.circulants.size();
    for (std::size_t first = 0; first < values_.size(); first += degree) {
      update_check(plan_, layer.weight, std::span(values_).subspan(first, degree),
                   std::span(layer.messages).subspan(first, degree));
    }
  }

  /// Calls `visit(circulant index, edge, posterior)`, one circulant after another.
  template <typename Visit>
  void for_each_edge(const LayerState& layer, Visit visit) {
    const std::size_t degree = layer.circulants.size();
    for (std::size_t index = 0; index < degree; ++index) {
      for (std::size_t edge = index; edge < layer.positions.size(); edge += degree) {
        if (layer.positions[edge] != gap) visit(index, edge, posteriors_[layer.positions[edge]]);
      }
    }
  }

  void store_results(const LayerState& layer) {
    for_each_edge(layer, [&](std::size_t index, std::size_t edge, float& posterior) {
      const float result = add(values_[edge], layer.messages[edge]);
      const bool repeats =
          index > 0 && layer.circulants[index].column == layer.circulants[index - 1].column;
      posterior = repeats ? add(posterior, result - read_[edge]) : result;
    });
  }

  void sum_messages(const Input& input) {
    posteriors_ = input.values;
    for (const LayerState& layer : layers_) {
      for_each_edge(layer, [&](std::size_t /*index*/, std::size_t edge, float& posterior) {
        posterior = add(posterior, layer.messages[edge]);
      });
    }
  }

  [[nodiscard]] bool converged() const {
    for (const LayerState& layer : layers_) {
      if (!layer.is_tested) continue;
      const std::size_t degree = layer.circulants.size();
      for (std::size_t first = 0; first < layer.positions.size(); first += degree) {
        bool odd = false;
        for (const std::uint32_t position : std::span(layer.positions).subspan(first, degree)) {
          if (position != gap && posteriors_[position] < 0) odd = !odd;
        }
        if (odd) return false;
      }
    }
    for (std::size_t position = 0; position < posteriors_.size(); ++position) {
      const float magnitude = std::abs(posteriors_[position]);
      const bool is_sure = magnitude != 0 && magnitude >= plan_.numbers.margin;
      if (plan_.tests_column(position / z_) && !is_sure) return false;
    }
    if (!stop_.accepts) return true;
    std::vector<std::uint8_t> bits(plan_.output_bytes());
    write({}, bits.data());
    return stop_.accepts(bits.data());
  }

  void write(const Input& input, std::uint8_t* output) const {
    std::fill_n(output, plan_.output_bytes(), 0);
    const bool is_extrinsic = plan_.output == Output::extrinsic;
    for (std::size_t i = 0; i < plan_.output_size() - (is_extrinsic ? plan_.frame().padding : 0);
         ++i) {
      const std::uint32_t position = plan_.outputs[i % plan_.outputs.size()];
      const float posterior = posteriors_[position];
      if (is_soft(plan_.output)) {
        const float llr =
            (is_extrinsic ? posterior - input.values[position] : posterior) * input.step;
        std::memcpy(output + i * sizeof llr, &llr, sizeof llr);
      } else if (posterior < 0) {
        output[i / 8] |= 0x80 >> (i % 8);
      }
    }
  }

  Plan plan_;
  FrameStop stop_;
  std::uint32_t z_;
  std::vector<LayerState> layers_;
  std::vector<float> posteriors_;
  /// For each edge of the current layer: the posterior it read, and that less its old message.
  std::vector<float> read_;
  std::vector<float> values_;
};

/// Makes each frame's whole plan, so it shares no short cut with the others.
class ReferenceNrEngine final : public NrEngine {
 public:
  explicit ReferenceNrEngine(const NrFamily& family) : family_(family) {}

  [[nodiscard]] std::string backend() const override { return "reference"; }

  FrameStatus decode(std::size_t /*thread*/, const NrShape& shape, const float* frame,
                     const FrameStop& stop, std::uint8_t* bits) override {
    const Plan first = family_.whole(shape);
    FrameStatus status;
    for (const Plan* plan = &first; plan != nullptr;) {
      std::size_t index = 0;
      FailedFrames failed{&index};
      ReferenceEngine(*plan, stop)
          .decode(
              {.llrs = frame, .frames = 1, .output = bits, .status = &status, .failed = &failed});
      plan = failed.count > 0 ? plan->retry.get() : nullptr;
    }
    return status;
  }

 private:
  const NrFamily& family_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Plan& plan) {
  return std::make_unique<ReferenceEngine>(plan, FrameStop{plan.iterations});
}

std::unique_ptr<NrEngine> make_nr_engine(const NrFamily& family) {
  return std::make_unique<ReferenceNrEngine>(family);
}

}  // namespace ldpc::reference
