#include "gpu/specialised_wiring.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace ldpc::gpu {
namespace {

/// A posterior waits in a register for at most this many layers.
constexpr std::size_t longest_pass = 3;
/// A longer row is cut into parts, at the price of reading it twice.
constexpr std::size_t longest_row = 40;
constexpr std::size_t longest_part = 18;

class Wirer {
 public:
  Wirer(const Plan& plan, bool can_cut)
      : plan_(plan), can_cut_(can_cut), last_edge_(plan.graph().columns) {
    wiring_.z = plan.graph().z;
  }

  Wiring run() {
    for (const Layer& layer : plan_.graph().layers) add_layer(layer);
    rotate_columns();
    return std::move(wiring_);
  }

 private:
  [[nodiscard]] std::size_t parts_of(const std::vector<WiredEdge>& edges) const {
    const bool is_cut = can_cut_ && edges.size() > longest_row &&
                        std::ranges::none_of(edges, &WiredEdge::shares_column);
    return is_cut ? divide_up(edges.size(), longest_part) : 1;
  }

  /// The layer's edges, not yet rotated.
  [[nodiscard]] std::vector<WiredEdge> edges_of(const Layer& layer) const {
    std::vector<WiredEdge> edges;
    for (const Circulant& circulant : layer.circulants) {
      WiredEdge edge{wiring_.layers.size(), circulant.column, circulant.shift};
      if (!edges.empty() && edges.back().column == edge.column) {
        edge.copy = edges.back().copy + 1;
        edge.shares_column = edges.back().shares_column = true;
      }
      edges.push_back(edge);
    }
    // In floats, adding a message and removing it again need not give the input back.
    if (layer.has_gap || plan_.arithmetic == Arithmetic::f32 || parts_of(edges) > 1) return edges;
    const auto leaf = std::find_if(edges.rbegin(), edges.rend(), [&](const WiredEdge& edge) {
      return plan_.column_degrees[edge.column] == 1;
    });
    if (leaf != edges.rend()) {
      std::rotate(edges.rbegin(), leaf, leaf + 1);
      edges.back().is_leaf = true;
    }
    return edges;
  }

  [[nodiscard]] const WiredEdge* previous(const WiredEdge& edge) const {
    const std::optional<std::size_t>& index = last_edge_[edge.column];
    return index ? &wiring_.edges[*index] : nullptr;
  }

  [[nodiscard]] bool keeps_thread(const WiredEdge& edge, u32 rotation) const {
    return previous(edge)->rotation == (edge.rotation + rotation) % wiring_.z;
  }

  [[nodiscard]] bool can_pass(const WiredEdge& edge, u32 rotation) const {
    const WiredEdge* const from = previous(edge);
    return from != nullptr && !from->shares_column && !edge.shares_column &&
           edge.layer - from->layer <= longest_pass && keeps_thread(edge, rotation);
  }

  [[nodiscard]] bool needs_barrier(const std::vector<WiredEdge>& edges, u32 rotation) const {
    return std::any_of(edges.begin(), edges.end(), [&](const WiredEdge& edge) {
      return previous(edge) != nullptr && previous(edge)->layer >= first_after_barrier_ &&
             !keeps_thread(edge, rotation);
    });
  }

  [[nodiscard]] u32 best_rotation(const std::vector<WiredEdge>& edges) const {
    u32 best = 0;
    int best_gain = -1;
    for (const WiredEdge& candidate : edges) {
      if (previous(candidate) == nullptr) continue;
      const u32 rotation =
          (previous(candidate)->rotation + wiring_.z - candidate.rotation) % wiring_.z;
      int gain = needs_barrier(edges, rotation) ? 0 : 5;
      for (const WiredEdge& edge : edges) {
        // A column of degree 2 then belongs to one thread, and may as well be in global memory.
        if (can_pass(edge, rotation)) gain += plan_.column_degrees[edge.column] == 2 ? 3 : 2;
      }
      if (gain > best_gain) {
        best_gain = gain;
        best = rotation;
      }
    }
    return best;
  }

  void add_layer(const Layer& layer) {
    std::vector<WiredEdge> edges = edges_of(layer);
    const u32 rotation = best_rotation(edges);
    std::size_t copies = 0;
    for (const WiredEdge& edge : edges) copies = std::max(copies, edge.copy);
    const std::size_t barriers =
        (needs_barrier(edges, rotation) ? 1 : 0) + (copies > 0 ? copies + 1 : 0);
    wiring_.barriers += barriers;
    if (barriers > 0) first_after_barrier_ = wiring_.layers.size();

    const std::size_t parts = parts_of(edges);
    const std::size_t first_part = wiring_.layers.size();
    for (std::size_t part = 0; part < parts; ++part) {
      const std::size_t first = edges.size() * part / parts;
      const std::size_t degree = edges.size() * (part + 1) / parts - first;
      const bool has_gap = layer.has_gap && part + 1 == parts;
      wiring_.layers.push_back({wiring_.edges.size(), degree,
                                has_gap ? static_cast<int>((wiring_.z - rotation) % wiring_.z) : -1,
                                wiring_.barriers, parts, first_part});
      add_edges(std::span(edges).subspan(first, degree), rotation);
    }
  }

  void add_edges(std::span<const WiredEdge> edges, u32 rotation) {
    for (WiredEdge edge : edges) {
      edge.layer = wiring_.layers.size() - 1;
      std::optional<std::size_t>& last = last_edge_[edge.column];
      if (last && can_pass(edge, rotation)) {
        edge.passed_from = last;
        wiring_.edges[*last].passes_on = true;
      }
      edge.rotation = (edge.rotation + rotation) % wiring_.z;
      last = wiring_.edges.size();
      wiring_.edges.push_back(edge);
    }
  }

  /// An edge in its column's own rotation needs no address. The outputs' columns stay as they are,
  /// so that outputs need no table.
  void rotate_columns() {
    const std::size_t columns = plan_.graph().columns;
    std::vector<bool> is_output(columns);
    for (const u32 position : plan_.outputs) is_output[position / wiring_.z] = true;
    std::vector<std::map<u32, int>> reads(columns);
    for (const WiredEdge& edge : wiring_.edges) {
      const bool is_free = edge.is_leaf || !is_output[edge.column];
      if (!edge.passed_from) ++reads[edge.column][is_free ? edge.rotation : 0];
    }
    for (const auto& counts : reads) {
      const auto by_count = [](const auto& a, const auto& b) { return a.second < b.second; };
      wiring_.column_rotations.push_back(
          std::max_element(counts.begin(), counts.end(), by_count)->first);
    }
  }

  const Plan& plan_;
  bool can_cut_;
  Wiring wiring_;
  std::vector<std::optional<std::size_t>> last_edge_;
  std::size_t first_after_barrier_ = 0;
};

}  // namespace

Wiring wire(const Plan& plan, bool can_cut) { return Wirer(plan, can_cut).run(); }

}  // namespace ldpc::gpu
