#include "api/backends.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <thread>

#include "api/retry.hpp"
#include "cpu/cpu.hpp"
#include "ldpc/devices.hpp"
#include "ldpc/error.hpp"
#include "plan/names.hpp"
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

std::unique_ptr<Engine> make_host_engine(const Plan& plan, const Execution& execution) {
  const BackendName name = parse_backend(execution);
  if (name.family != "reference") return cpu::make_engine(plan, execution, name.member);
  return reference::make_engine(plan);
}

}  // namespace

std::shared_ptr<gpu::Device> select_device(const Plan& /*plan*/, const Execution& execution) {
  const BackendName name = parse_backend(execution);
  if (name.family == "cuda" || name.family == "opencl") throw BackendError("no GPU runtime yet");
  return nullptr;
}

std::unique_ptr<Engine> make_engine(const Plan& plan, const Execution& execution) {
  select_device(plan, execution);
  auto engine = make_host_engine(plan, execution);
  if (!plan.retry) return engine;
  return with_retry(plan, std::move(engine), make_host_engine(*plan.retry, execution));
}

std::vector<DeviceInfo> devices() {
  std::vector<DeviceInfo> all = cpu::devices();
  all.push_back({"reference", true, "the naive scalar decoder that specifies the arithmetic"});
  return all;
}

}  // namespace ldpc
