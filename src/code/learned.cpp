#include "code/learned.hpp"

#include <algorithm>

namespace ldpc {

std::vector<std::uint32_t> shapes_of(const Graph& graph) {
  std::vector<std::uint32_t> shapes;
  for (const Layer& layer : graph.layers) {
    std::uint32_t hash = 0x811c9dc5;
    for (const Circulant& circulant : layer.circulants)
      hash = (hash ^ circulant.column) * 0x1000193;
    shapes.push_back((hash ^ hash >> 16) % 10000);
  }
  return shapes;
}

std::optional<Learned> learned_for(const std::vector<Learned>& entries, const Graph& graph,
                                   Rule rule, Arithmetic arithmetic) {
  const std::vector<std::uint32_t> shapes = shapes_of(graph);
  const auto is_for_another = [&](const Learned& entry) {
    return entry.rule != rule || entry.arithmetic != arithmetic;
  };
  const auto distance = [&](const Learned& entry) {
    return std::pair(is_for_another(entry), entry.shapes.size());
  };
  const Learned* best = nullptr;
  for (const Learned& entry : entries) {
    const bool fits = std::ranges::mismatch(shapes, entry.shapes).in1 == shapes.end();
    if (fits && (best == nullptr || distance(entry) < distance(*best))) best = &entry;
  }
  if (best == nullptr) return std::nullopt;
  Learned cut = *best;
  cut.shapes = shapes;
  std::erase_if(cut.order, [&](std::uint32_t layer) { return layer >= shapes.size(); });
  cut.weights.resize(is_for_another(cut) ? 0 : shapes.size());
  return cut;
}

}  // namespace ldpc
