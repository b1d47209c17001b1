#include "link/nr/device_codes.hpp"

#include <utility>

#include "ldpc/error.hpp"

namespace ldpc::nr {

Mix::Mix(std::shared_ptr<gpu::Device> device, const NrFamily& family, Variant variant,
         std::size_t most_positions, std::size_t most_blocks)
    : family_(family),
      most_positions_(most_positions),
      pipeline_(std::move(device), largest_plans(), variant, most_blocks),
      codes_(nr_shapes().size()) {
  for (const NrShape& shape : nr_shapes()) {
    if (shape.has_crc && takes(shape)) add(shape);
  }
  for (const auto& attempt : pipeline_.attempts()) attempt->upload_codes();
}

bool Mix::takes(const NrShape& shape) const {
  return std::size_t{shape.graph.info_columns + shape.rows} * shape.z <= most_positions_;
}

// A smaller Z may fit with more rows, and then need more memory for its messages.
std::vector<Plan> Mix::largest_plans() const {
  std::vector<Plan> plans;
  for (const NrBaseGraph& graph : {nr_bg1, nr_bg2}) {
    for (auto z = nr_lifting_sizes().rbegin();; ++z) {
      NrShape shape{graph, *z, graph.rows};
      while (shape.rows > nr_core_rows && !takes(shape)) --shape.rows;
      if (takes(shape)) plans.push_back(family_.whole(shape));
      if (shape.rows == graph.rows) break;
    }
  }
  return plans;
}

void Mix::add(const NrShape& shape) {
  Code code = {};
  for (const auto& attempt : pipeline_.attempts()) {
    code.at(attempt->number()) = {
        attempt->add_code(family_, shape),
        gain::rule_of(family_.model(shape).of_attempt(attempt->number()), LlrFormat::f32)};
  }
  codes_[shape.number()] = code;
}

const Mix::Code& Mix::code_of(const NrShape& shape) {
  const std::optional<Code>& code = codes_[shape.number()];
  if (!code) add(shape);
  for (const auto& attempt : pipeline_.attempts()) attempt->upload_codes();
  return *code;  // NOLINT(*-unchecked-optional-access)
}

OwnKernels::OwnKernels(gpu::Device& device, const NrFamily& family, Execution execution)
    : device_(device),
      family_(family),
      execution_(std::move(execution)),
      blocks_seen_(nr_shapes().size()) {}

gpu::OwnKernel* OwnKernels::serving(const NrShape& shape, std::size_t blocks) {
  constexpr std::size_t blocks_worth_a_compile = 1024;
  constexpr std::size_t most_kernels = 128;
  if (compiling_.valid() &&
      compiling_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    finish_compiling();
  }
  const std::size_t number = shape.number();
  if (const auto found = made_.find(number); found != made_.end()) return found->second.get();
  blocks_seen_[number] += blocks;
  if (blocks_seen_[number] >= blocks_worth_a_compile && !compiling_.valid() &&
      made_.size() < most_kernels && device_.limits().profile().compiles_in_parallel) {
    compiling_number_ = number;
    compiling_ = std::async(std::launch::async, [this, shape] {
      return gpu::OwnKernel::make(device_, family_.whole(shape), execution_);
    });
  }
  return nullptr;
}

void OwnKernels::finish_compiling() {
  if (!compiling_.valid()) return;
  try {
    made_[compiling_number_] = compiling_.get();
  } catch (const BackendError&) {
    // The mix gives the same bits, so no block need be lost.
    made_[compiling_number_] = nullptr;
  }
}

}  // namespace ldpc::nr
