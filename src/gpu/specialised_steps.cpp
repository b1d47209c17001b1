#include "gpu/specialised_steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/specialised_order.hpp"
#include "gpu/stages.hpp"

namespace ldpc::gpu {
namespace {

/// Inputs that a thread requests before it stores the first.
constexpr std::size_t inputs_in_flight = 48;
/// About as many edges as pass while a load from global memory is under way.
constexpr std::size_t edges_per_global_load = 32;

std::string text_of(const Place& place) {
  return fmt::format("{}, {}", place.memory == Memory::shared ? "IN_SHARED" : "IN_GLOBAL",
                     place.row);
}

std::string own_step(std::string_view step, std::string_view array, std::size_t edge,
                     const Place& place) {
  return fmt::format("{}({}, {}, {})", step, array, edge, text_of(place));
}

std::string word_step(const std::string& verb, const Bundle& bundle, std::size_t word) {
  const Place& place = bundle.places[word];
  return own_step(verb + (place.is_streamed ? "_STREAMED" : "_OWN"),
                  bundle.form == Form::single ? "message" : "packed", bundle.first + word, place);
}

/// The step between a bundle's words and its messages, if it needs one.
std::vector<std::string> convert(const Bundle& bundle, const char* for_pair, const char* for_row) {
  if (bundle.form == Form::single) return {};
  if (bundle.form == Form::pair)
    return {fmt::format("{}({}, {})", for_pair, bundle.first, bundle.last)};
  return {fmt::format("{}({}, {})", for_row, bundle.first, bundle.last - bundle.first + 1)};
}

std::vector<std::string> put_away(const Bundle& bundle) {
  std::vector<std::string> steps = convert(bundle, "PACK", "SQUEEZE");
  for (std::size_t word = 0; word < bundle.places.size(); ++word) {
    if (bundle.places[word].memory != Memory::none)
      steps.push_back(word_step("WRITE", bundle, word));
  }
  return steps;
}

std::string define_list(std::string_view name, const std::vector<std::string>& steps) {
  std::string text = fmt::format("#define {}", name);
  for (const std::string& step : steps) text += " \\\n  " + step;
  return text + '\n';
}

class StepWriter {
 public:
  StepWriter(const Wiring& wiring, const Storage& storage)
      : wiring_(wiring), storage_(storage), free_registers_(storage.free_registers) {}

  [[nodiscard]] std::vector<std::string> load(const std::vector<ColumnSource>& sources) const {
    std::vector<std::string> steps;
    std::vector<std::string> stores;
    std::vector<bool> is_loaded(sources.size());
    for (std::size_t index = 0; index < wiring_.edges.size(); ++index) {
      const std::size_t column = wiring_.edges[index].column;
      if (is_loaded[column]) continue;
      is_loaded[column] = true;
      const ColumnSource& source = sources[column];
      steps.push_back(fmt::format("READ_INPUT({}, {}, {}, {}, {})", index, source.first,
                                  source.stride, source.flags, wiring_.column_rotations[column]));
      const Place& place = storage_.columns[column];
      if (place.memory != Memory::none)
        stores.push_back(own_step("WRITE_OWN", "message", index, place));
      if (stores.size() == inputs_in_flight) {
        steps.insert(steps.end(), stores.begin(), stores.end());
        stores.clear();
      }
    }
    steps.insert(steps.end(), stores.begin(), stores.end());
    for (std::size_t index = 0; index < wiring_.edges.size(); ++index) {
      if (!wiring_.edges[index].is_leaf) steps.push_back(fmt::format("CLEAR_MESSAGE({})", index));
    }
    for (const Bundle& bundle : storage_.bundles) {
      for (const std::string& step : put_away(bundle)) steps.push_back(step);
    }
    for (const auto& [shift, keeper] : storage_.address_keepers) {
      steps.push_back(fmt::format("ADDRESS({}, {})", keeper, shift));
    }
    return steps;
  }

  std::vector<std::string> iteration() {
    for (std::size_t layer = 0; layer < wiring_.layers.size(); ++layer) {
      add_reads(layer);
      const WiredLayer& row = wiring_.layers[layer];
      steps_.push_back({fmt::format("UPDATE_LAYER({}, {}, {}, {})", row.first, row.degree,
                                    wiring_.edges[row.end() - 1].is_leaf, row.gap),
                        StepKind::update, layer});
      add_writes(layer);
    }
    std::vector<std::string> texts;
    for (const Step& step : put_in_order(steps_)) texts.push_back(step.text);
    return texts;
  }

  [[nodiscard]] std::vector<std::string> syndrome() const {
    std::vector<std::string> steps;
    const std::size_t edges = wiring_.edges.size();
    for (const WiredLayer& row : wiring_.layers) {
      for (std::size_t index = row.first; index < row.end(); ++index)
        steps.push_back(read_step(index));
      steps.push_back(fmt::format("TEST_LAYER({}, {}, {})", row.first, row.degree, row.gap));
      if (row.end() == edges ||
          syndrome_part(row.end(), edges) != syndrome_part(row.first, edges)) {
        steps.emplace_back("VOTE()");
      }
    }
    return steps;
  }

 private:
  [[nodiscard]] bool keeps_address(std::size_t index) const {
    return storage_.address_keepers.contains(wiring_.shift_of(wiring_.edges[index]));
  }

  /// A step on the posterior of edge `index`, which was read by edge `reader`.
  [[nodiscard]] std::string posterior_step(std::string_view step, std::size_t index,
                                           std::size_t reader) const {
    const WiredEdge& edge = wiring_.edges[index];
    const std::size_t like =
        keeps_address(index) ? storage_.address_keepers.at(wiring_.shift_of(edge)) : reader;
    return fmt::format("{}({}, {}, {})", step, index, like, text_of(storage_.columns[edge.column]));
  }

  [[nodiscard]] std::string read_step(std::size_t index) const {
    const std::string address =
        fmt::format("ADDRESS({}, {}) ", index, wiring_.shift_of(wiring_.edges[index]));
    return (keeps_address(index) ? "" : address) + posterior_step("READ_POSTERIOR", index, index);
  }

  /// How many layers early a read starts, which takes `registers` meanwhile.
  std::size_t lead_of(std::size_t layer, Memory memory, std::size_t registers) {
    if (memory == Memory::shared) {
      if (layer == 0 || free_registers_[layer - 1] < registers) return 0;
      free_registers_[layer - 1] -= registers;
      return 1;
    }
    const std::size_t first = wiring_.layers[layer].first;
    std::size_t lead = 0;
    while (lead < layer && first - wiring_.layers[layer - lead].first < edges_per_global_load)
      ++lead;
    return lead;
  }

  void add_reads(std::size_t layer) {
    std::vector<std::string> then;
    for (const Bundle& bundle : storage_.bundles) {
      if (wiring_.edges[bundle.first].layer != layer) continue;
      for (const std::string& text : convert(bundle, "UNPACK", "EXPAND")) then.push_back(text);
      for (std::size_t word = 0; word < bundle.places.size(); ++word) {
        const Memory memory = bundle.places[word].memory;
        if (memory == Memory::none) continue;
        steps_.push_back({.text = word_step("READ", bundle, word),
                          .kind = StepKind::read,
                          .layer = layer,
                          .lead = lead_of(layer, memory, 1)});
      }
    }
    const WiredLayer& row = wiring_.layers[layer];
    for (std::size_t index = row.first; index < row.end(); ++index) {
      const WiredEdge& edge = wiring_.edges[index];
      if (edge.passed_from) {
        then.push_back(fmt::format("PASS_POSTERIOR({}, {})", index, *edge.passed_from));
      } else if (!edge.is_leaf) {
        steps_.push_back(
            {read_step(index), StepKind::read, layer, static_cast<int>(edge.column), edge.rotation,
             lead_of(layer, storage_.columns[edge.column].memory, keeps_address(index) ? 1 : 2)});
      }
      if (edge.copy > 0) then.push_back(fmt::format("REMEMBER_READ({})", index));
    }
    for (const std::string& text : then) steps_.push_back({.text = text, .layer = layer});
  }

  void add_writes(std::size_t layer) {
    const WiredLayer& row = wiring_.layers[layer];
    std::vector<std::size_t> indices;
    for (std::size_t index = row.first; index < row.end(); ++index) indices.push_back(index);
    // Each round of writes to the shared columns then waits once.
    std::stable_sort(indices.begin(), indices.end(), [&](std::size_t a, std::size_t b) {
      const auto round = [](const WiredEdge& edge) {
        return edge.shares_column ? edge.copy + 1 : 0;
      };
      return round(wiring_.edges[a]) < round(wiring_.edges[b]);
    });
    for (const std::size_t index : indices) add_write(index);
    for (const Bundle& bundle : storage_.bundles) {
      const WiredEdge& last = wiring_.edges[bundle.last];
      if (last.layer != layer || last.is_leaf) continue;
      for (const std::string& text : put_away(bundle))
        steps_.push_back({.text = text, .layer = layer});
    }
  }

  void add_write(std::size_t index) {
    const WiredEdge& edge = wiring_.edges[index];
    const Place& place = storage_.columns[edge.column];
    if (edge.passes_on || place.memory == Memory::none) return;
    std::size_t reader = index;
    while (const auto from = wiring_.edges[reader].passed_from) reader = *from;
    steps_.push_back(
        {edge.is_leaf
             ? own_step("WRITE_OWN", "posterior", index, place)
             : posterior_step(edge.copy > 0 ? "ADD_CHANGE" : "WRITE_POSTERIOR", index, reader),
         StepKind::write, edge.layer, static_cast<int>(edge.column), edge.rotation});
  }

  const Wiring& wiring_;
  const Storage& storage_;
  std::vector<std::size_t> free_registers_;
  std::vector<Step> steps_;
};

}  // namespace

std::string define_steps(const Wiring& wiring, const Storage& storage,
                         const std::vector<ColumnSource>& sources, bool knows_status) {
  StepWriter writer(wiring, storage);
  return define_list("LOAD_STEPS", writer.load(sources)) +
         define_list("ITERATION_STEPS", writer.iteration()) +
         define_list("SYNDROME_STEPS",
                     knows_status ? writer.syndrome() : std::vector<std::string>());
}

}  // namespace ldpc::gpu
