#include "gpu/specialised_storage.hpp"

#include <algorithm>

namespace ldpc::gpu {
namespace {

/// Picks `chosen` of `count` things, evenly spread, so that no layer gets all the slow ones.
bool is_picked(std::size_t index, std::size_t chosen, std::size_t count) {
  return (index + 1) * chosen / count > index * chosen / count;
}

std::vector<MessageWord> pair_up(const std::vector<std::size_t>& edges, std::size_t pairs) {
  std::vector<MessageWord> words;
  for (std::size_t next = 0; next < edges.size(); ++next) {
    const std::size_t first = edges[next];
    if (is_picked(words.size(), pairs, edges.size() - pairs)) ++next;
    words.push_back({first, edges[next]});
  }
  return words;
}

}  // namespace

Place Storage::take_row(Memory memory) {
  return {memory, (memory == Memory::shared ? shared_rows : global_rows)++};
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

  const std::size_t evicted = budget.shared_words + budget.global_words;
  std::size_t placed = 0;
  std::size_t in_global = 0;
  for (const std::vector<MessageWord>& kind :
       {pair_up(demand.leaf_edges, budget.leaf_pairs),
        pair_up(demand.message_edges, budget.message_pairs)}) {
    const std::size_t to_evict = std::min(evicted - placed, kind.size());
    for (std::size_t index = 0; index < kind.size(); ++index) {
      words.push_back(kind[index]);
      if (!is_picked(index, to_evict, kind.size())) continue;
      const bool is_global = is_picked(placed++, budget.global_words, evicted);
      words.back().place = take_row(is_global ? Memory::global : Memory::shared);
      words.back().place.is_streamed =
          is_global && is_picked(in_global++, budget.streamed_words, budget.global_words);
    }
  }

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
