#pragma once

#include <optional>

#include "gpu/kernel/design.hpp"

namespace ldpc::gpu {

struct KernelChoice {
  Design design;
  /// A faster kernel for calls that want no status.
  std::optional<Design> without_status = std::nullopt;
};

/// Picks the unrolled or the table-driven decoder. `total_frames` is the whole job,
/// or 0 if it is long. Throws BackendError if a kind that was asked for cannot run the plan.
KernelChoice choose_kernel(const Device& device, const Request& request, std::size_t total_frames);

}  // namespace ldpc::gpu
