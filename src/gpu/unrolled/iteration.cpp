#include "gpu/unrolled/iteration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "gpu/table/phases.hpp"
#include "gpu/unrolled/schedule.hpp"
#include "gpu/unrolled/text.hpp"

namespace ldpc::gpu {
namespace {

/// About as many edges as pass while a load from global memory is under way.
constexpr std::size_t edges_per_global_load = 32;

class StepWriter {
 public:
  StepWriter(const ThreadMap& map, const Routes& routes, const Storage& storage, const Calls& calls)
      : map_(map),
        routes_(routes),
        storage_(storage),
        calls_(calls),
        free_registers_(storage.free_registers) {}

  std::vector<std::string> iteration() {
    for (std::size_t layer = 0; layer < map_.layers.size(); ++layer) {
      add_spill_reads(layer);
      const MappedLayer& row = map_.layers[layer];
      if (row.parts > 1 && row.first_part == layer) add_summaries(layer);
      add_reads(layer, false);
      steps_.push_back({update_step(layer), StepKind::update, layer});
      add_writes(layer);
    }
    std::vector<std::string> texts;
    for (const Step& step : put_in_order(steps_)) texts.push_back(step.text);
    return texts;
  }

  [[nodiscard]] std::vector<std::string> syndrome() const {
    std::vector<std::string> steps;
    const std::size_t edges = map_.edges.size();
    for (std::size_t layer = 0; layer < map_.layers.size(); layer += map_.layers[layer].parts) {
      // A cut row is tested whole.
      const MappedLayer& last = map_.layers[layer + map_.layers[layer].parts - 1];
      const std::size_t first = map_.layers[layer].first;
      const MappedLayer row{first, last.end() - first, last.gap};
      for (std::size_t index = row.first; index < row.end(); ++index) {
        const MappedEdge& edge = map_.edges[index];
        steps.push_back(access_step("READ_POSTERIOR", index, {edge.column, map_.shift_of(edge)}));
      }
      steps.push_back(fmt::format("TEST_LAYER({}, {}, {})", row.first, row.degree, row.gap));
      if (row.end() == edges ||
          syndrome_part(row.end(), edges) != syndrome_part(row.first, edges)) {
        steps.emplace_back("VOTE()");
      }
    }
    return steps;
  }

 private:
  [[nodiscard]] std::size_t layer_of(std::size_t edge) const { return map_.edges[edge].layer; }

  [[nodiscard]] std::string update_step(std::size_t layer) const {
    const MappedLayer& row = map_.layers[layer];
    const std::string cap = row.parts > 1 ? fmt::format("PART_CAP({})", row.first) : "CAP";
    if (const auto kind = calls_.kind_of(layer)) {
      return fmt::format("CALL_LAYER({}, {}, {})", row.first, *kind, cap);
    }
    return fmt::format("UPDATE_LAYER({}, {}, {}, {}, {})", row.first, row.degree,
                       map_.edges[row.end() - 1].is_leaf, row.gap, cap);
  }

  /// A called layer expands and compresses its own row.
  [[nodiscard]] bool needs_steps(const KeptMessages& kept) const {
    return kept.packing != Packing::compressed || !calls_.kind_of(layer_of(kept.first));
  }

  /// The element of the kernel's `address` that always holds this one, if any.
  [[nodiscard]] std::optional<std::size_t> keeper_of(const Access& access) const {
    const std::vector<u32>& kept = storage_.kept_shifts;
    const auto found = std::find(kept.begin(), kept.end(), access.shift);
    if (found == kept.end()) return std::nullopt;
    return map_.edges.size() + (found - kept.begin());
  }

  /// A step on an edge's posterior. It computes the address, unless it is kept or `reader`'s.
  [[nodiscard]] std::string access_step(std::string_view step, std::size_t edge,
                                        const Access& access,
                                        std::optional<std::size_t> reader = std::nullopt) const {
    const std::optional<std::size_t> like = keeper_of(access) ? keeper_of(access) : reader;
    return (like ? "" : fmt::format("ADDRESS({}, {}) ", edge, access.shift)) +
           fmt::format("{}({}, {}, {})", step, edge, like.value_or(edge),
                       text_of(storage_.columns[access.stripe]));
  }

  /// How many layers early a read starts, which takes `registers` meanwhile.
  std::size_t lead_of(std::size_t layer, Memory memory, std::size_t registers) {
    if (memory == Memory::shared) {
      if (layer == 0 || free_registers_[layer - 1] < registers) return 0;
      free_registers_[layer - 1] -= registers;
      return 1;
    }
    const std::size_t first = map_.layers[layer].first;
    // A call waits for every load, so only an inlined layer can hide one.
    const auto is_too_near = [&](std::size_t earlier) {
      return calls_.kind_of(earlier) || earlier == layer ||
             (!calls_.kind_of(earlier + 1) &&
              first - map_.layers[earlier].first < edges_per_global_load);
    };
    std::size_t lead = 0;
    while (lead < layer && is_too_near(layer - lead)) ++lead;
    return lead;
  }

  /// The parts of a row get their words together.
  void add_spill_reads(std::size_t layer) {
    for (const Spill& spill : storage_.spills) {
      if (map_.layers[layer_of(spill.first_edge())].first_part != layer) continue;
      steps_.push_back({.text = read_step(spill),
                        .kind = StepKind::read,
                        .layer = layer,
                        .lead = lead_of(layer, spill.place.memory, 1)});
    }
  }

  /// Brings a layer's posteriors and messages into its registers.
  void add_reads(std::size_t layer, bool for_summary) {
    std::vector<std::string> then;
    for (const KeptMessages& kept : storage_.kept_messages) {
      if (layer_of(kept.first) == layer && (for_summary || needs_steps(kept)))
        then.push_back(unpack_step(kept));
    }
    const MappedLayer& row = map_.layers[layer];
    const std::size_t now = for_summary ? row.first_part : layer;
    for (std::size_t index = row.first; index < row.end(); ++index) {
      const MappedEdge& edge = map_.edges[index];
      if (edge.forwarded_from) {
        then.push_back(fmt::format("FORWARD_POSTERIOR({}, {})", index, *edge.forwarded_from));
      } else if (!edge.is_leaf) {
        const Access& access = routes_.read(index);
        Step read{access_step("READ_POSTERIOR", index, access), StepKind::read, now,
                  static_cast<int>(access.stripe), access.shift};
        if (row.parts == 1)
          read.lead =
              lead_of(layer, storage_.columns[access.stripe].memory, keeper_of(access) ? 1 : 2);
        steps_.push_back(read);
      }
      if (edge.copy > 0) then.push_back(fmt::format("REMEMBER_READ({})", index));
    }
    for (const std::string& text : then) steps_.push_back({.text = text, .layer = now});
  }

  /// A first pass over a cut row, which finds for each part what the others make.
  void add_summaries(std::size_t first_part) {
    const auto parts = std::span(map_.layers).subspan(first_part, map_.layers[first_part].parts);
    const auto add = [&](const std::string& text) {
      steps_.push_back({.text = text, .layer = first_part});
    };
    for (const MappedLayer& part : parts) add(fmt::format("OPEN_PART({})", part.first));
    for (const MappedLayer& part : parts) {
      add_reads(layer_of(part.first), true);
      add(fmt::format("SUMMARISE({}, {}, {})", part.first, part.degree, part.gap));
      for (const MappedLayer& other : parts) {
        if (&other != &part) add(fmt::format("LOWER_CAP({})", other.first));
      }
    }
  }

  void add_writes(std::size_t layer) {
    const MappedLayer& row = map_.layers[layer];
    std::vector<std::size_t> indices;
    for (std::size_t index = row.first; index < row.end(); ++index) indices.push_back(index);
    // Each round of writes to the shared columns then waits once.
    std::stable_sort(indices.begin(), indices.end(), [&](std::size_t a, std::size_t b) {
      const auto round = [](const MappedEdge& edge) {
        return edge.shares_column ? edge.copy + 1 : 0;
      };
      return round(map_.edges[a]) < round(map_.edges[b]);
    });
    for (const std::size_t index : indices) add_write(index);
    const auto ends_here = [&](std::size_t last) {
      return layer_of(last) == layer && !map_.edges[last].is_leaf;
    };
    for (const KeptMessages& kept : storage_.kept_messages) {
      if (ends_here(kept.last) && needs_steps(kept))
        steps_.push_back({.text = pack_step(kept), .layer = layer});
    }
    for (const Spill& spill : storage_.spills) {
      if (ends_here(spill.last_edge()))
        steps_.push_back({.text = write_step(spill), .layer = layer});
    }
  }

  void add_write(std::size_t index) {
    const MappedEdge& edge = map_.edges[index];
    const Access& access = routes_.write(index);
    const Place& place = storage_.columns[access.stripe];
    if (edge.is_forwarded || place.memory == Memory::none) return;
    const std::size_t reader = map_.reader_of(index);
    const bool has_address = routes_.read(reader).shift == access.shift;
    steps_.push_back({edge.is_leaf
                          ? own_step("WRITE_OWN", "posterior", index, place)
                          : access_step(edge.copy > 0 ? "ADD_CHANGE" : "WRITE_POSTERIOR", index,
                                        access, has_address ? std::optional(reader) : std::nullopt),
                      StepKind::write, edge.layer, static_cast<int>(access.stripe), access.shift});
  }

  const ThreadMap& map_;
  const Routes& routes_;
  const Storage& storage_;
  const Calls& calls_;
  std::vector<std::size_t> free_registers_;
  std::vector<Step> steps_;
};

}  // namespace

std::string define_steps(const ThreadMap& map, const Routes& routes, const Storage& storage,
                         const Calls& calls, bool knows_status) {
  StepWriter writer(map, routes, storage, calls);
  return define_list("ITERATION_STEPS", writer.iteration()) +
         define_list("SYNDROME_STEPS",
                     knows_status ? writer.syndrome() : std::vector<std::string>());
}

}  // namespace ldpc::gpu
