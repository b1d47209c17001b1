#include "api/backends.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>

#include "api/automatic.hpp"
#include "api/retry.hpp"
#include "cpu/cpu.hpp"
#include "gpu/engine.hpp"
#include "gpu/runtime/cuda/cuda.hpp"
#include "gpu/runtime/opencl/opencl.hpp"
#include "ldpc/devices.hpp"
#include "ldpc/error.hpp"
#include "reference/reference.hpp"

namespace ldpc {
namespace {

/// "cuda:1" has the family "cuda" and the member "1".
struct BackendName {
  std::string_view family;
  std::string_view member;
};

BackendName parse_backend(const Execution& execution) {
  if (execution.threads < 0 || execution.threads > 4096) {
    throw InputError(fmt::format("threads must be from 0 to 4096, not {}", execution.threads));
  }
  const std::string_view text = execution.backend;
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    if (text == "auto" || text == "reference") return {text, ""};
  }
  const BackendName name{text.substr(0, colon),
                         colon == std::string_view::npos ? "" : text.substr(colon + 1)};
  if (name.family != "cuda" && name.family != "opencl" && name.family != "cpu") {
    throw InputError(fmt::format(
        "unknown back end '{}': choose auto, cuda[:N], opencl[:N], cpu[:ISA] or reference", text));
  }
  return name;
}

struct Runtime {
  std::string_view family;
  std::vector<gpu::Limits> (*list)();
  std::shared_ptr<gpu::Device> (*open)(std::size_t);
};

constexpr std::array runtimes = {Runtime{"cuda", cuda::list_devices, cuda::open_device},
                                 Runtime{"opencl", opencl::list_devices, opencl::open_device}};

std::shared_ptr<gpu::Device> open_named(const Runtime& runtime, std::string_view number) {
  std::size_t index = 0;
  const char* const end = number.data() + number.size();
  const auto parsed = std::from_chars(number.data(), end, index);
  if (!number.empty() && (parsed.ec != std::errc() || parsed.ptr != end)) {
    throw InputError(fmt::format("a {} device is a number, not '{}'", runtime.family, number));
  }
  const std::size_t count = runtime.list().size();
  if (index >= count) {
    throw BackendError(fmt::format("there is no {0}:{1}; the last device is {0}:{2}",
                                   runtime.family, index, count - 1));
  }
  return runtime.open(index);
}

/// Calls `attempt`, and tells whether the back end stood it.
template <typename Attempt>
bool succeeds(const Attempt& attempt) {
  try {
    attempt();
    return true;
  } catch (const BackendError&) {
    return false;
  }
}

std::unique_ptr<Engine> make_host_engine(const Plan& plan, const Execution& execution) {
  const BackendName name = parse_backend(execution);
  auto engine = name.family == "reference" ? reference::make_engine(plan)
                                           : cpu::make_engine(plan, execution, name.member);
  if (!plan.retry) return engine;
  return with_retry(plan, std::move(engine), make_host_engine(*plan.retry, execution));
}

}  // namespace

bool use_device(const Plan& plan, const Execution& execution,
                const std::function<void(const std::shared_ptr<gpu::Device>&)>& use) {
  const BackendName name = parse_backend(execution);
  for (const Runtime& runtime : runtimes) {
    if (name.family != runtime.family) continue;
    use(open_named(runtime, name.member));
    return true;
  }
  if (name.family != "auto" || !is_worth_a_gpu(plan, execution)) return false;
  for (const Runtime& runtime : runtimes) {
    std::vector<gpu::Limits> all;
    succeeds([&] { all = runtime.list(); });
    for (std::size_t index = 0; index < all.size(); ++index) {
      // A device that is the CPU, or shares its memory through OpenCL, seldom beats the SIMD
      // engine.
      const bool is_fast =
          all[index].is_gpu && (all[index].is_discrete || runtime.family == "cuda");
      if (is_fast && succeeds([&] { use(runtime.open(index)); })) return true;
    }
  }
  return false;
}

std::shared_ptr<gpu::Device> first_device(const Plan& plan, const Execution& execution) {
  std::shared_ptr<gpu::Device> first;
  use_device(plan, execution, [&](const std::shared_ptr<gpu::Device>& device) { first = device; });
  return first;
}

Execution on_host(Execution execution) {
  if (execution.backend == "auto") execution.backend = "cpu";
  return execution;
}

std::unique_ptr<Engine> make_engine(const Plan& plan, const Execution& execution,
                                    const gpu::Choices& choices) {
  std::unique_ptr<Engine> on_device;
  use_device(plan, execution, [&](const std::shared_ptr<gpu::Device>& device) {
    on_device = gpu::make_engine(device, plan, execution, choices);
  });
  if (!on_device) return make_host_engine(plan, execution);
  if (execution.backend != "auto") return on_device;
  return by_call_size(plan, execution, make_host_engine(plan, execution), std::move(on_device));
}

std::unique_ptr<NrEngine> make_nr_engine(const NrFamily& family, const Execution& execution) {
  const BackendName name = parse_backend(execution);
  return name.family == "reference" ? reference::make_nr_engine(family)
                                    : cpu::make_nr_engine(family, execution, name.member);
}

std::vector<DeviceInfo> devices() {
  std::vector<DeviceInfo> all;
  for (const Runtime& runtime : runtimes) {
    try {
      std::size_t index = 0;
      for (const gpu::Limits& limits : runtime.list()) {
        all.push_back({fmt::format("{}:{}", runtime.family, index++), true,
                       fmt::format("{}, {} compute units", limits.name, limits.units),
                       limits.is_gpu});
      }
    } catch (const BackendError& error) {
      all.push_back({std::string(runtime.family), false, error.what()});
    }
  }
  for (const DeviceInfo& info : cpu::devices()) all.push_back(info);
  all.push_back({"reference", true, "the naive scalar decoder that specifies the arithmetic"});
  return all;
}

}  // namespace ldpc
