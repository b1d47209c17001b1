#include "gpu/unrolled/calls.hpp"

#include <map>

namespace ldpc::gpu {
namespace {

/// Larger arguments would go through memory.
constexpr std::size_t largest_called_degree = 32;

}  // namespace

Calls::Calls(const ThreadMap& map, const Storage& storage, const Budget& budget)
    : kind_of_layer_(map.layers.size()) {
  std::vector<bool> is_compressed(map.layers.size());
  for (const KeptMessages& kept : storage.kept_messages) {
    if (kept.packing == Packing::compressed) is_compressed[map.edges[kept.first].layer] = true;
  }
  std::map<Kind, std::vector<std::size_t>> layers_of_kind;
  std::size_t calls_in_a_row = 0;
  for (std::size_t index = 0; index < map.layers.size(); ++index) {
    const MappedLayer& layer = map.layers[index];
    const bool can_call =
        layer.gap < 0 && layer.degree > 1 && layer.degree <= largest_called_degree;
    calls_in_a_row = can_call && index > 0 ? (calls_in_a_row + 1) % budget.inline_period : 0;
    // Inlined, a part would keep what the first reading of its row found, and spill.
    if (calls_in_a_row == 0 && !(can_call && layer.parts > 1)) continue;
    const Kind kind{layer.degree, map.edges[layer.end() - 1].is_leaf, is_compressed[index]};
    layers_of_kind[kind].push_back(index);
  }
  for (const auto& [kind, layers] : layers_of_kind) {
    if (layers.size() < 3 && map.layers[layers[0]].parts == 1) continue;
    for (const std::size_t layer : layers) kind_of_layer_[layer] = kinds_.size();
    kinds_.push_back(kind);
  }
}

}  // namespace ldpc::gpu
