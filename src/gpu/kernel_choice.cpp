#include "gpu/kernel_choice.hpp"

#include <algorithm>

#include "gpu/table/design.hpp"
#include "gpu/unrolled/design.hpp"
#include "ldpc/error.hpp"

namespace ldpc::gpu {
namespace {

/// Whether the table-driven kernel would finish the job before the unrolled one is compiled.
bool is_too_short_to_compile(const Plan& plan, std::size_t total_frames) {
  constexpr double table_edges_per_second = 0.7e12;
  const auto circulants = static_cast<double>(circulant_count(plan));
  const double compile_seconds = 1 + circulants / 60;
  const double edges =
      static_cast<double>(total_frames) * static_cast<double>(plan.code.edges()) * plan.iterations;
  return total_frames > 0 && edges / table_edges_per_second < compile_seconds;
}

KernelChoice with_lighter_kernel(const Request& request, Design unrolled, bool knows_status) {
  const Plan& plan = request.plan;
  const bool can_skip_leaves = knows_status && !plan.early_stop && plan.output == Output::info &&
                               plan.arithmetic != Arithmetic::f32 &&
                               std::ranges::min(plan.column_degrees) == 1;
  return {std::move(unrolled),
          can_skip_leaves ? design_unrolled_decoder(request, false) : std::nullopt};
}

Design required(std::optional<Design> design, const std::string& name) {
  if (!design) throw BackendError("there is no " + name + " kernel for this code and schedule");
  return *std::move(design);
}

}  // namespace

KernelChoice choose_kernel(const Device& device, const Request& request, std::size_t total_frames) {
  const Plan& plan = request.plan;
  const KernelKind kind = request.choices.kind;
  const bool knows_status = plan.early_stop || !request.choices.never_wants_status;
  if (kind == KernelKind::unrolled) {
    return with_lighter_kernel(request,
                               required(design_unrolled_decoder(request, knows_status), "unrolled"),
                               knows_status);
  }
  // OpenCL compilers for CPUs take minutes over a kernel with many barriers, and PoCL may then
  // overflow its stack or compile it wrongly (docs/gpu.md).
  if (kind != KernelKind::automatic || !request.limits.is_gpu) {
    return {design_table_decoder(request)};
  }

  std::optional<Design> unrolled = design_unrolled_decoder(request, knows_status);
  if (!unrolled ||
      (is_too_short_to_compile(plan, total_frames) && !device.is_cached(unrolled->source))) {
    return {design_table_decoder(request)};
  }
  return with_lighter_kernel(request, *std::move(unrolled), knows_status);
}

}  // namespace ldpc::gpu
