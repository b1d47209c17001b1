#include "cpu/cpu.hpp"

#include <fmt/core.h>

#include <array>
#include <string>

#include "cpu/engine.hpp"
#include "ldpc/error.hpp"
// After the choice of targets.
#include <hwy/targets.h>

namespace ldpc::cpu {
namespace {

struct InstructionSet {
  Isa isa;
  std::int64_t target;
  std::string_view name;
  std::string_view description;

  [[nodiscard]] bool is_built() const { return (target & HWY_TARGETS) != 0; }
  [[nodiscard]] bool is_available() const {
    return is_built() && (target & (HWY_SUPPORTED_TARGETS | HWY_STATIC_TARGET)) != 0;
  }
  [[nodiscard]] std::string backend() const { return fmt::format("cpu:{}", name); }
  [[nodiscard]] std::string why_unavailable() const {
    return fmt::format("this {} lacks {}", is_built() ? "processor" : "build", description);
  }
};

constexpr std::array<InstructionSet, 5> instruction_sets = {{
    {Isa::avx512, HWY_AVX3, "avx512", "AVX-512"},
    {Isa::avx2, HWY_AVX2, "avx2", "AVX2"},
    {Isa::sse4, HWY_SSE4, "sse4", "SSE4"},
    {Isa::neon, HWY_NEON, "neon", "NEON"},
    {Isa::portable, HWY_EMU128, "portable", "portable C++"},
}};

}  // namespace

std::vector<DeviceInfo> devices() {
  std::vector<DeviceInfo> found;
  for (const InstructionSet& set : instruction_sets) {
    if (!set.is_built()) continue;
    const bool available = set.is_available();
    found.push_back({set.backend(), available,
                     available ? std::string(set.description) : set.why_unavailable()});
  }
  return found;
}

std::unique_ptr<Engine> make_engine(const Plan& plan, const Execution& execution,
                                    std::string_view isa) {
  std::string known;
  for (const InstructionSet& set : instruction_sets) {
    if (set.name == isa && !set.is_available()) {
      throw BackendError(fmt::format("{}: {}", set.backend(), set.why_unavailable()));
    }
    if (set.name == isa || (isa.empty() && set.is_available())) {
      return make_simd_engine(plan, execution, set.isa, set.backend());
    }
    known += fmt::format("{}{}", known.empty() ? "" : ", ", set.name);
  }
  throw InputError(fmt::format("unknown instruction set '{}'; choose from {}", isa, known));
}

}  // namespace ldpc::cpu
