#pragma once

#include <optional>
#include <vector>

#include "gpu/table/needs.hpp"
#include "gpu/table/rounds.hpp"

// Models of the table-driven kernel's time, and the shapes that they favour.
namespace ldpc::gpu {

/// Throws BackendError if none fits.
TableShape best_shape_for_segments(const Request& request, const Needs& needs, const Phases& phases,
                                   const std::vector<std::size_t>& packs_to_try);

/// Empty if the posteriors do not fit the shared memory.
std::optional<TableShape> best_shape_for_rounds(const Request& request, const Needs& needs,
                                                const Rounds& rounds);

}  // namespace ldpc::gpu
