#include "gpu/specialised_storage.hpp"

#include <algorithm>
#include <span>

namespace ldpc::gpu {
namespace {

/// Picks `chosen` of `count` things, evenly spread, so that no layer gets all the slow ones.
bool is_picked(std::size_t index, std::size_t chosen, std::size_t count) {
  return (index + 1) * chosen / count > index * chosen / count;
}

std::vector<Bundle> pair_up(const std::vector<std::size_t>& edges, std::size_t pairs) {
  std::vector<Bundle> bundles;
  for (std::size_t next = 0; next < edges.size(); ++next) {
    const std::size_t first = edges[next];
    const bool is_pair = is_picked(bundles.size(), pairs, edges.size() - pairs);
    bundles.push_back(
        {is_pair ? Form::pair : Form::single, first, is_pair ? edges[++next] : first});
  }
  return bundles;
}

std::vector<Bundle> bundle_messages(const Demand& demand, const Budget& budget) {
  const std::span<const EdgeRun> squeezed(demand.squeezable.data(), budget.squeezed_layers);
  std::vector<std::size_t> loose = demand.message_edges;
  for (const EdgeRun& run : squeezed) {
    std::erase_if(loose, [&](std::size_t edge) { return edge - run.first < run.count; });
  }
  std::vector<Bundle> bundles = pair_up(loose, budget.message_pairs);
  for (const EdgeRun& run : squeezed) {
    bundles.push_back({Form::squeezed, run.first, run.first + run.count - 1,
                       std::vector<Place>(run.squeezed_words())});
  }
  std::sort(bundles.begin(), bundles.end(),
            [](const Bundle& a, const Bundle& b) { return a.first < b.first; });
  return bundles;
}

}  // namespace

Place Storage::take_row(Memory memory) {
  return {memory, (memory == Memory::shared ? shared_rows : global_rows)++};
}

void Storage::place_bundles(const Demand& demand, const Budget& budget) {
  const std::size_t evicted = budget.shared_words + budget.global_words;
  std::size_t placed = 0;
  std::size_t in_global = 0;
  for (std::vector<Bundle> kind :
       {pair_up(demand.leaf_edges, budget.leaf_pairs), bundle_messages(demand, budget)}) {
    std::vector<Place*> words;
    for (Bundle& bundle : kind) {
      for (Place& place : bundle.places) words.push_back(&place);
    }
    const std::size_t to_evict = std::min(evicted - placed, words.size());
    for (std::size_t index = 0; index < words.size(); ++index) {
      if (!is_picked(index, to_evict, words.size())) continue;
      const bool is_global = is_picked(placed++, budget.global_words, evicted);
      *words[index] = take_row(is_global ? Memory::global : Memory::shared);
      words[index]->is_streamed =
          is_global && is_picked(in_global++, budget.streamed_words, budget.global_words);
    }
    bundles.insert(bundles.end(), kind.begin(), kind.end());
  }
}

Storage::Storage(const Wiring& wiring, const Demand& demand, const Budget& budget)
    : columns(wiring.column_rotations.size()) {
  for (std::size_t rank = 0; rank < demand.columns.size(); ++rank) {
    columns[demand.columns[rank].first].memory =
        rank < budget.shared_columns ? Memory::shared : Memory::global;
  }
  for (Place& place : columns) {
    if (place.memory != Memory::none) place = take_row(place.memory);
  }

  place_bundles(demand, budget);
  for (std::size_t rank = 0; rank < budget.kept_addresses; ++rank) {
    const u32 shift = demand.shifts[rank].first;
    const auto keeper =
        std::find_if(wiring.edges.begin(), wiring.edges.end(),
                     [&](const WiredEdge& edge) { return wiring.shift_of(edge) == shift; });
    address_keepers[shift] = keeper - wiring.edges.begin();
  }

  const std::size_t room = std::ranges::max(demand.working_registers) + budget.spare_registers;
  for (const std::size_t working : demand.working_registers)
    free_registers.push_back(room - working);
}

}  // namespace ldpc::gpu
