#include <algorithm>
#include <bit>

#include "gpu/code_table.hpp"
#include "gpu/table_design.hpp"

namespace ldpc::gpu {
namespace {

struct SegmentWriter {
  CodeTable& table;
  std::size_t rows_side_by_side;
  u32 first_message_row;

  [[nodiscard]] u32 append_entries(const RowGroup& group) const {
    std::vector<u32> entries(group.entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const std::size_t edge = i % group.degree;
      const u32 base = group.kind == SEGMENT_SUM && edge > 0 ? first_message_row : 0;
      entries[edge * group.rows() + i / group.degree] =
          (base + group.entries[i].column) << table.header().shift_bits | group.entries[i].shift;
    }
    return table.append(entries);
  }

  [[nodiscard]] u32 append(const std::vector<Stage>& stages) const {
    std::vector<Segment> segments;
    for (const Stage& stage : stages) {
      std::size_t rows_before = 0;
      for (const RowGroup& group : stage) {
        segments.push_back({.kind = group.kind,
                            .degree = group.degree,
                            .rows = static_cast<u32>(group.rows()),
                            .flags = group.has_gap ? SEGMENT_HAS_GAP : 0,
                            .entries = append_entries(group),
                            .messages = first_message_row + group.messages,
                            .rows_before = static_cast<u32>(rows_before % rows_side_by_side)});
        rows_before += group.rows();
      }
      segments.back().flags |= SEGMENT_ENDS_STAGE;
    }
    segments.push_back({});
    return table.append(segments);
  }
};

}  // namespace

std::vector<u32> table_for(const Limits& limits, const Plan& plan, const Stages& stages,
                           const TableShape& shape) {
  const u32 z = plan.graph().z;
  const bool together = shape.shared_posteriors == shape.shared_messages;
  CodeTable table(limits, plan);
  const SegmentWriter writer{table, std::max<std::size_t>(shape.threads / (z * shape.packs), 1),
                             together ? static_cast<u32>(stages.posterior_rows) : 0};
  CodeHeader& header = table.header();
  header.shift_bits = std::bit_width(z - 1);
  header.kept_inputs = writer.first_message_row;
  header.column_sources = table.append(table.sources());
  header.iteration_segments = writer.append(stages.iteration);
  header.syndrome_segments = writer.append(stages.syndrome);
  table.set_output_locations(plan.outputs);
  return table.words();
}

}  // namespace ldpc::gpu
