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
    bundles.push_back({Form::squeezed, run.first, run.first + run.count - 1});
  }
  std::sort(bundles.begin(), bundles.end(),
            [](const Bundle& a, const Bundle& b) { return a.first < b.first; });
  return bundles;
}

std::vector<BundleWord> words_of(const std::vector<Bundle>& bundles) {
  std::vector<BundleWord> words;
  for (const Bundle& bundle : bundles) {
    for (std::size_t index = 0; index < bundle.words(); ++index) words.push_back({bundle, index});
  }
  return words;
}

/// Parcels with `count` of the words, in quads as far as they go.
std::vector<Parcel> pick_parcels(const std::vector<BundleWord>& words, std::size_t count) {
  std::vector<Parcel> parcels;
  std::vector<BundleWord> others;
  const std::size_t quads = words.size() / WORDS_PER_QUAD;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::size_t quad = index / WORDS_PER_QUAD;
    if (quad < quads && is_picked(quad, count / WORDS_PER_QUAD, quads)) {
      if (index % WORDS_PER_QUAD == 0) parcels.emplace_back();
      parcels.back().words.push_back(words[index]);
    } else {
      others.push_back(words[index]);
    }
  }
  const std::size_t singles = count - parcels.size() * WORDS_PER_QUAD;
  for (std::size_t index = 0; index < others.size(); ++index) {
    if (is_picked(index, singles, others.size())) parcels.push_back({{}, {others[index]}});
  }
  return parcels;
}

}  // namespace

void Storage::take_rows(Place& place, std::size_t count) {
  std::size_t& rows = place.memory == Memory::shared ? shared_rows : global_rows;
  place.row = rows;
  rows += count;
}

void Storage::evict(const std::vector<Bundle>& leaves, const std::vector<Bundle>& messages,
                    const Budget& budget) {
  const std::size_t evicted = budget.shared_words + budget.global_words;
  const std::size_t evicted_leaves = std::min(evicted, leaves.size());
  parcels = pick_parcels(words_of(leaves), evicted_leaves);
  for (const Parcel& parcel : pick_parcels(words_of(messages), evicted - evicted_leaves)) {
    parcels.push_back(parcel);
  }
  const auto is_quad = [](const Parcel& parcel) { return parcel.words.size() > 1; };
  const std::size_t quads =
      std::stable_partition(parcels.begin(), parcels.end(), is_quad) - parcels.begin();
  const std::size_t shared_quads = std::min(budget.shared_words / WORDS_PER_QUAD, quads);
  const std::size_t shared_singles = budget.shared_words - shared_quads * WORDS_PER_QUAD;
  for (std::size_t index = 0; index < parcels.size(); ++index) {
    Parcel& parcel = parcels[index];
    const bool is_shared =
        index < quads ? is_picked(index, shared_quads, quads) : index - quads < shared_singles;
    parcel.place.memory = is_shared ? Memory::shared : Memory::global;
  }
  // The quads come last, since they start at the next multiple of their size.
  for (Parcel& parcel : std::span(parcels).subspan(quads)) take_rows(parcel.place, 1);
  for (Parcel& parcel : std::span(parcels).first(quads)) take_rows(parcel.place, WORDS_PER_QUAD);
}

u32 Storage::location_of(const Wiring& wiring, u32 position) const {
  const u32 z = wiring.z;
  const Place& place = columns[position / z];
  const u32 word = (position % z + z - wiring.column_rotations[position / z]) % z;
  return (static_cast<u32>(place.row) * z + word) |
         (place.memory == Memory::global ? LOCATION_IS_GLOBAL : 0);
}

Storage::Storage(const Wiring& wiring, const Demand& demand, const Budget& budget)
    : columns(wiring.column_rotations.size()) {
  for (std::size_t rank = 0; rank < demand.columns.size(); ++rank) {
    columns[demand.columns[rank].first].memory =
        rank < budget.shared_columns ? Memory::shared : Memory::global;
  }
  columns.resize(columns.size() + demand.spare_rows, {Memory::shared});
  for (Place& place : columns) {
    if (place.memory != Memory::none) take_rows(place, 1);
  }

  bundles = pair_up(demand.leaf_edges, budget.leaf_pairs);
  const std::vector<Bundle> messages = bundle_messages(demand, budget);
  evict(bundles, messages, budget);
  bundles.insert(bundles.end(), messages.begin(), messages.end());

  for (std::size_t rank = 0; rank < budget.kept_addresses; ++rank) {
    kept_shifts.push_back(demand.shifts[rank].first);
  }

  const std::size_t room = std::ranges::max(demand.working_registers) + budget.spare_registers;
  for (const std::size_t working : demand.working_registers)
    free_registers.push_back(room - working);
}

}  // namespace ldpc::gpu
