#include <algorithm>
#include <bit>
#include <utility>

#include "gpu/kernel/code_table.hpp"
#include "gpu/kernel/words.hpp"
#include "gpu/table/design.hpp"

namespace ldpc::gpu {
namespace {

/// The rows of a warp load their first edges together, then their second, and so on. No rule cares
/// for the order of a row's edges, so each row takes one in which it meets few others in a bank.
void spread_over_banks(RowGroup& group, std::size_t rows_per_warp) {
  std::vector<int> loads;
  for (std::size_t row = 0; row < group.rows(); ++row) {
    if (row % rows_per_warp == 0) loads.assign(group.degree * rows_per_warp, 0);
    Circulant* const entries = &group.entries[row * group.degree];
    const auto load = [&](std::size_t place, std::size_t edge) -> int& {
      return loads[place * rows_per_warp + entries[edge].column % rows_per_warp];
    };
    const auto cost = [&](std::size_t place, std::size_t edge) {
      return load(place, edge) * load(place, edge);
    };
    for (std::size_t pair = 0; pair < std::size_t{group.degree} * std::min(group.degree, 64U);
         ++pair) {
      const std::size_t a = pair / group.degree;
      const std::size_t b = pair % group.degree;
      if (cost(a, b) + cost(b, a) < cost(a, a) + cost(b, b)) std::swap(entries[a], entries[b]);
    }
    for (std::size_t edge = 0; edge < group.degree; ++edge) ++load(edge, edge);
  }
}

class SegmentWriter {
 public:
  SegmentWriter(const Limits& limits, const IterationPlan& plan, const TableShape& shape,
                CodeTable& table, u32 stripes_before_messages)
      : limits_(limits),
        plan_(plan),
        shape_(shape),
        table_(table),
        width_(static_cast<u32>(plan.graph().z * shape.packs)),
        stripes_before_messages_(stripes_before_messages) {}

  u32 append(const std::vector<Phase>& phases) {
    std::size_t shared = plan_.graph().positions() * shape_.packs;
    const std::size_t side_by_side = std::max<std::size_t>(shape_.threads / width_, 1);
    std::size_t messages =
        std::size_t{stripes_before_messages_} * width_ + kept_input_words(plan_, shape_.packs);
    std::vector<Segment> segments;
    for (const Phase& phase : phases) {
      std::size_t rows_before = 0;
      for (const RowGroup& group : phase) {
        segments.push_back({.kind = group.kind,
                            .degree = group.degree,
                            .rows = static_cast<u32>(group.rows()),
                            .flags = group.has_gap ? SEGMENT_HAS_GAP : 0,
                            .entries = append_entries(group),
                            .messages = static_cast<u32>(messages),
                            .rows_before = static_cast<u32>(rows_before % side_by_side),
                            .weight = packed_weight(limits_, plan_, group.layer)});
        rows_before += group.rows();
        const std::size_t words = message_words(plan_, group, shape_.packs);
        if (words > 0 && shared + words <= shape_.room_for_messages) {
          segments.back().flags |= SEGMENT_IS_SHARED;
          segments.back().messages = static_cast<u32>(std::exchange(shared, shared + words));
        } else {
          messages += words;
        }
      }
      segments.back().flags |= SEGMENT_ENDS_PHASE;
    }
    segments.push_back({});
    return table_.append(segments);
  }

 private:
  [[nodiscard]] u32 entry_for(u32 row, u32 shift) const {
    const u32 row_bytes = 4 * width_;
    if (plan_.graph().z == 1 && !shape_.mixes_codes) return row * row_bytes;
    return row << std::bit_width(row_bytes - 1) | static_cast<u32>(4 * shift * shape_.packs);
  }

  u32 append_entries(RowGroup group) {
    // Flooding finds a message by its place in the row.
    if (group.kind == SEGMENT_CHECK && plan_.schedule == Schedule::layered && !group.has_gap &&
        plan_.graph().z == 1) {
      spread_over_banks(group, divide_up(warp_threads, width_));
    }
    std::vector<u32> entries(group.rows() * padded(group.degree));
    for (std::size_t i = 0; i < group.entries.size(); ++i) {
      const std::size_t edge = i % group.degree;
      const u32 base = group.kind == SEGMENT_SUM && edge > 0 ? stripes_before_messages_ : 0;
      const std::size_t load = edge / WORDS_PER_QUAD * group.rows() + i / group.degree;
      entries[load * WORDS_PER_QUAD + edge % WORDS_PER_QUAD] =
          entry_for(base + group.entries[i].column, group.entries[i].shift);
    }
    return table_.append(entries);
  }

  const Limits& limits_;
  const IterationPlan& plan_;
  const TableShape& shape_;
  CodeTable& table_;
  u32 width_;
  u32 stripes_before_messages_;
};

}  // namespace

std::vector<u32> table_for(const Limits& limits, const IterationPlan& plan, CodeTable table,
                           const Phases& phases, const TableShape& shape) {
  const bool together = shape.shared_posteriors == shape.shared_messages;
  const auto stripes_before_messages = static_cast<u32>(together ? phases.posterior_stripes : 0);
  SegmentWriter writer(limits, plan, shape, table, stripes_before_messages);
  CodeHeader& header = table.header();
  header.kept_inputs = stripes_before_messages * header.z * static_cast<u32>(shape.packs);
  header.column_sources = table.append(table.sources());
  header.iteration_segments = writer.append(phases.iteration);
  header.syndrome_segments = writer.append(phases.syndrome);
  return table.words();
}

}  // namespace ldpc::gpu
