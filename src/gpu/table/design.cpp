#include "gpu/table/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "gpu/kernel/source.hpp"
#include "ldpc/error.hpp"

namespace ldpc::gpu {
namespace {

/// Of global memory, unless one pack needs more.
constexpr std::size_t most_words_per_unit = 1 << 20;

static_assert(MESSAGE_TILE <= MAX_FRAMES_PER_BLOCK);

/// What one or more plans ask of a kernel.
struct Needs {
  std::size_t z = 1;
  /// By the number of packs.
  std::array<std::size_t, MAX_FRAMES_PER_BLOCK + 1> posterior_words = {};
  std::array<std::size_t, MAX_FRAMES_PER_BLOCK + 1> all_message_words = {};
  std::map<std::size_t, std::size_t> edges_by_degree = {};
  /// Words of messages that an edge loads and stores in an iteration.
  double message_traffic = 1;
  bool has_gaps = false;
  bool has_repeats = false;
  bool has_offset = false;

  void add(const Plan& plan, const Phases& phases) {
    const std::size_t own_z = plan.graph().z;
    z = std::max(z, own_z);
    for (std::size_t packs = 1; packs <= MAX_FRAMES_PER_BLOCK; ++packs) {
      std::size_t words = kept_input_words(plan, packs);
      for (const Phase& phase : phases.iteration) {
        for (const RowGroup& group : phase) words += message_words(plan, group, packs);
      }
      all_message_words[packs] = std::max(all_message_words[packs], words);
      posterior_words[packs] =
          std::max(posterior_words[packs], phases.posterior_stripes * own_z * packs);
    }
    if (plan.arithmetic == Arithmetic::f32) message_traffic = 2;
    if (plan.schedule == Schedule::flooding) message_traffic = 3;
    has_repeats = has_repeats || phases.posterior_stripes > plan.graph().columns;
    has_offset = has_offset || plan.has_offset();
    for (const Layer& layer : plan.graph().layers) {
      const std::size_t degree = layer.circulants.size();
      if (degree > largest_row_degree) {
        throw BackendError(fmt::format("a GPU takes checks of up to {} bits, not {}; use the cpu",
                                       largest_row_degree, degree));
      }
      edges_by_degree[degree] += degree;
      has_gaps = has_gaps || layer.has_gap;
    }
  }

  [[nodiscard]] std::size_t words_in(bool shared, const TableShape& shape) const {
    return (shape.shared_posteriors == shared ? posterior_words[shape.packs] : 0) +
           (shape.shared_messages == shared ? all_message_words[shape.packs] : 0);
  }

  /// Of global memory, less the padding of the tiles, which takes no room in a cache.
  [[nodiscard]] std::size_t touched_words(const TableShape& shape) const {
    TableShape whole_tiles = shape;
    whole_tiles.packs = MESSAGE_TILE;
    return words_in(false, whole_tiles) / MESSAGE_TILE * shape.packs;
  }

  /// The degrees with the most edges, as far as registers and the compiler's time allow.
  [[nodiscard]] std::vector<std::size_t> unrolled_degrees() const {
    std::vector<std::pair<std::size_t, std::size_t>> ranked(edges_by_degree.begin(),
                                                            edges_by_degree.end());
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.second > b.second; });
    std::vector<std::size_t> degrees;
    std::size_t edges = 0;
    for (const auto& [degree, count] : ranked) {
      if (degree > 48 || edges + degree > 160) continue;
      edges += degree;
      degrees.push_back(degree);
    }
    std::sort(degrees.begin(), degrees.end());
    return degrees;
  }
};

/// A phase as the time model sees it. A long code has many alike, which are counted together.
struct PhaseSize {
  std::size_t rows = 0;
  std::size_t groups = 0;
  std::size_t degree = 0;

  friend auto operator<=>(const PhaseSize&, const PhaseSize&) = default;
};

std::map<PhaseSize, std::size_t> count_phases(const Phases& phases) {
  std::map<PhaseSize, std::size_t> counts;
  for (const Phase& phase : phases.iteration) {
    PhaseSize size{.groups = phase.size()};
    for (const RowGroup& group : phase) {
      size.rows += group.rows();
      size.degree += group.entries.size();
    }
    size.degree = divide_up(size.degree, size.rows);
    ++counts[size];
  }
  return counts;
}

/// Clocks for one iteration of a unit's blocks. The constants are fitted to an H100.
double table_iteration_time(const Profile& profile, const std::map<PhaseSize, std::size_t>& phases,
                            const Needs& needs, const TableShape& shape) {
  const std::size_t width = needs.z * shape.packs;
  const std::size_t side_by_side = std::max<std::size_t>(shape.threads / width, 1);
  // Rows that share a warp meet in the same banks by chance.
  const double conflicts = std::max(0.5 * std::log2(32.0 / static_cast<double>(width)), 0.0);
  const bool misses_cache =
      needs.touched_words(shape) * shape.blocks_per_unit > profile.cached_words_per_unit;
  const double per_global_word = misses_cache ? 12 : 2;
  const double per_edge =
      4 + 2 * conflicts +
      (shape.shared_messages ? 0 : per_global_word * needs.message_traffic / 2) +
      (shape.shared_posteriors ? 0 : (2 + per_global_word) * (1 + 2 * conflicts));
  const double per_turn =
      450 + (shape.shared_messages ? 0 : 300) + (shape.shared_posteriors ? 0 : 400);
  double latency = 0;
  double work = 0;
  for (const auto& [size, count] : phases) {
    const auto times = static_cast<double>(count);
    const auto degree = static_cast<double>(size.degree);
    const std::size_t turns = divide_up(size.rows, side_by_side) * divide_up(width, shape.threads);
    const std::size_t warps = divide_up(size.rows * width, warp_threads) + (size.groups - 1);
    latency += times * static_cast<double>(turns) * (per_turn + 35 * degree);
    work += times * (static_cast<double>(warps) * (degree * per_edge + 5) +
                     static_cast<double>(size.groups * divide_up(shape.threads, warp_threads)) * 8);
  }
  // Nothing hides the waiting of a unit's only block.
  const auto blocks = static_cast<double>(shape.blocks_per_unit);
  return overlapped({latency, work * blocks}) + std::min(latency, work * blocks) / blocks;
}

std::size_t most_table_threads(const Limits& limits) {
  return std::min(limits.threads_per_block, limits.profile().table_threads);
}

/// Raises `blocks_per_unit` as far as the unit allows; to 0 if no block fits.
void fill_unit(const Request& request, const Needs& needs, std::size_t registers,
               TableShape& shape) {
  const Profile& profile = request.limits.profile();
  std::size_t fitting = 0;
  for (shape.blocks_per_unit = 1; shape.blocks_per_unit <= profile.blocks_per_unit;
       ++shape.blocks_per_unit) {
    const std::size_t warps = divide_up(shape.threads, warp_threads) * shape.blocks_per_unit;
    if (warps > profile.warps_per_unit || registers_for(shape) < registers ||
        needs.words_in(true, shape) > shared_words_for(request, shape) ||
        (fitting > 0 &&
         needs.words_in(false, shape) * shape.blocks_per_unit > most_words_per_unit) ||
        is_underfilled(request, shape)) {
      break;
    }
    fitting = shape.blocks_per_unit;
  }
  shape.blocks_per_unit = fitting;
}

TableShape best_table_shape(const Request& request, const Needs& needs, const Phases& phases,
                            const std::vector<std::size_t>& packs_to_try) {
  const std::vector<std::size_t> degrees = needs.unrolled_degrees();
  const std::size_t registers = 32 + 3 * (degrees.empty() ? 0 : degrees.back());
  const auto sizes = count_phases(phases);
  const bool may_share_messages = request.choices.kind != KernelKind::table_with_global_messages;
  TableShape best;
  double best_time = INFINITY;
  for (const std::size_t packs : packs_to_try) {
    if (packs > packs_to_try[0] && needs.all_message_words[packs] > most_words_per_unit) break;
    for (std::size_t most = warp_threads; most < most_table_threads(request.limits) + warp_threads;
         most += warp_threads) {
      const std::size_t width = needs.z * packs;
      const std::size_t limit = std::min(most, most_table_threads(request.limits));
      const std::size_t unit = width <= limit ? width : packs;
      for (int in_shared = may_share_messages ? 2 : 1; in_shared >= 0 && unit <= limit;
           --in_shared) {
        TableShape shape{{packs, limit / unit * unit}, in_shared > 0, in_shared > 1};
        fill_unit(request, needs, registers, shape);
        if (shape.blocks_per_unit == 0) continue;
        const double time = batch_time(
            request, shape, table_iteration_time(request.limits.profile(), sizes, needs, shape));
        if (time < best_time) {
          best_time = time;
          best = shape;
        }
      }
    }
  }
  if (best_time == INFINITY) throw BackendError("no decoder fits " + request.limits.name);
  return best;
}

Design table_design(const Request& request, const Needs& needs, const TableShape& shape) {
  const std::vector<std::size_t> unrolled = needs.unrolled_degrees();
  std::string cases = "#define UNROLLED_DEGREES(X)";
  for (const std::size_t degree : unrolled) cases += fmt::format(" X({})", degree);
  std::size_t largest_other = 0;
  for (const auto& [degree, edges] : needs.edges_by_degree) {
    if (!std::binary_search(unrolled.begin(), unrolled.end(), degree)) largest_other = degree;
  }
  Design design{.name = "table",
                .shape = shape,
                .shared_bytes = (CONTROL_WORDS +
                                 std::max(needs.words_in(true, shape), shape.room_for_messages)) *
                                sizeof(u32),
                .scratch_words = divide_up(needs.words_in(false, shape), 32) * 32};
  finish_design(request, "table/decoder.h",
                cases + '\n' + define("LARGEST_OTHER_DEGREE", largest_other) +
                    define("SHARED_POSTERIORS", shape.shared_posteriors) +
                    define("SHARED_MESSAGES", shape.shared_messages) +
                    define("SHARES_SOME_MESSAGES", shape.room_for_messages > 0) +
                    define("FLOODING", request.plan.schedule == Schedule::flooding) +
                    define("CIRCULANT_SIZE", request.mixes_codes ? 0 : needs.z) +
                    define("HAS_GAPS", needs.has_gaps) + define("HAS_REPEATS", needs.has_repeats) +
                    define("HAS_OFFSET", needs.has_offset || request.mixes_codes),
                design);
  return design;
}

}  // namespace

Design design_table_decoder(const Request& request) {
  const Phases phases = phases_of(request.plan);
  Needs needs;
  needs.add(request.plan, phases);
  const TableShape shape = best_table_shape(request, needs, phases, candidate_packs(request));
  Design design = table_design(request, needs, shape);
  CodeTable table(request.limits, request.plan);
  table.set_output_locations(request.plan.outputs);
  design.table = table_for(request.limits, request.plan, std::move(table), phases, shape);
  return design;
}

std::pair<Design, TableShape> design_mixed_decoder(const Request& request,
                                                   std::span<const Plan> plans) {
  Needs needs;
  for (const Plan& plan : plans) needs.add(plan, phases_of(plan));
  TableShape shape = best_table_shape(request, needs, phases_of(request.plan), {1});
  shape.mixes_codes = true;
  if (shape.shared_posteriors && !shape.shared_messages &&
      request.plan.schedule == Schedule::layered) {
    shape.room_for_messages = shared_words_for(request, shape);
  }
  return {table_design(request, needs, shape), shape};
}

}  // namespace ldpc::gpu
