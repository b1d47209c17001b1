#include "gpu/kernel/code_table.hpp"

#include "gpu/kernel/words.hpp"

namespace ldpc::gpu {

static_assert(source_punctured == SOURCE_PUNCTURED && source_shortened == SOURCE_SHORTENED);

CodeTable::CodeTable(const Limits& limits, const IterationPlan& plan, std::size_t outputs)
    : words_(padded(sizeof(CodeHeader) / sizeof(u32))) {
  header_.constants = constants_of(limits, plan);
  header_.z = plan.graph().z;
  header_.columns = plan.graph().columns;
  header_.output_count = static_cast<u32>(outputs);
}

CodeTable::CodeTable(const Limits& limits, const Plan& plan)
    : CodeTable(limits, plan, plan.outputs.size()) {
  for (std::size_t column = 0; column < header_.columns; ++column) {
    add_source(plan, describe(std::span(plan.sources).subspan(column * header_.z, header_.z)));
  }
  if (plan.output != Output::extrinsic) return;
  std::vector<u32> flags;
  for (const u32 position : plan.outputs)
    flags.push_back(plan.is_leaf[position / header_.z] ? COLUMN_IS_LEAF : 0);
  header_.output_flags = append(flags);
  header_.unpadded_outputs = static_cast<u32>(plan.code.sent() - plan.frame().padding);
}

CodeTable::CodeTable(const Limits& limits, const IterationPlan& plan, const NrShape& shape)
    : CodeTable(limits, plan, shape.message_bits()) {
  while (sources_.size() < nr_punctured_columns) add_source(plan, {SOURCE_PUNCTURED, 0, 0});
  for (u32 first = 0; first < shape.values(); first += shape.z) {
    add_source(plan, {static_cast<int>(first), 1, 0});
  }
}

void CodeTable::add_source(const IterationPlan& plan, ColumnSource source) {
  if (plan.is_leaf[sources_.size()]) source.flags |= COLUMN_IS_LEAF;
  sources_.push_back(source);
}

ColumnSource CodeTable::describe(std::span<const std::int32_t> sources) {
  const int stride = sources.size() > 1 ? sources[1] - sources[0] : 0;
  bool is_regular = sources[0] >= 0 ? stride >= 0 : stride == 0;
  for (std::size_t i = 1; i < sources.size(); ++i) {
    is_regular = is_regular && sources[i] - sources[i - 1] == stride;
  }
  if (is_regular) return {sources[0], stride, 0};
  return {static_cast<int>(append(std::vector(sources.begin(), sources.end()))), 0,
          COLUMN_IS_LISTED};
}

void CodeTable::set_output_locations(const std::vector<u32>& locations) {
  for (std::size_t i = 0; i < locations.size(); ++i) {
    if (locations[i] != i) {
      header_.output_locations = append(locations);
      return;
    }
  }
}

std::vector<u32> CodeTable::words() const {
  std::vector<u32> all = words_;
  CodeHeader header = header_;
  header.words = static_cast<u32>(all.size());
  std::memcpy(all.data(), &header, sizeof(header));
  return all;
}

}  // namespace ldpc::gpu
