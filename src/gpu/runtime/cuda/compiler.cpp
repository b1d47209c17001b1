#include "gpu/runtime/cuda/compiler.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <vector>

#include "gpu/runtime/cuda/driver.hpp"
#include "gpu/runtime/kernel_cache.hpp"

namespace ldpc::cuda {
namespace {

std::string describe_compiler_status(int status);

/// A driver loads no code from a later major version of the compiler.
bool driver_predates_13() {
  try {
    int version = 0;
    driver().version(&version);
    return version < 13000;
  } catch (const BackendError&) {
    return false;
  }
}

std::vector<std::string> compiler_names() {
  const char* const home = std::getenv("CUDA_HOME");
  const std::string toolkit = std::string(home != nullptr ? home : "/usr/local/cuda") + "/lib64/";
  std::vector<std::string> names;
  for (int major = driver_predates_13() ? 12 : 13; major >= 12; --major) {
    names.push_back(fmt::format("libnvrtc.so.{}", major));
    names.push_back(toolkit + names.back());
  }
  return names;
}

struct Compiler {
  template <typename... Parameters>
  using Call = gpu::EntryPoint<describe_compiler_status, int(Parameters...)>;

  Compiler() {
    int major = 0;
    int minor = 0;
    Call<int*, int*>{library, "nvrtcVersion"}(&major, &minor);
    version = fmt::format("{}.{}", major, minor);
    // NVRTC opens this by its bare name, which finds it outside the loader's path only if loaded.
    std::filesystem::path builtins = library.name();
    if (builtins.has_parent_path()) {
      const gpu::Library loaded("NVRTC's builtins",
                                {builtins.replace_filename("libnvrtc-builtins.so." + version)});
    }
  }

  gpu::Library library{"NVRTC, the CUDA toolkit's run-time compiler,", compiler_names()};
  const char* (*error_string)(int) = library["nvrtcGetErrorString"];
  Call<void**, const char*, const char*, int, const char**, const char**> create{
      library, "nvrtcCreateProgram"};
  Call<void**> destroy{library, "nvrtcDestroyProgram"};
  Call<void*, int, const char* const*> compile{library, "nvrtcCompileProgram"};
  Call<void*, std::size_t*> log_size{library, "nvrtcGetProgramLogSize"};
  Call<void*, char*> log{library, "nvrtcGetProgramLog"};
  Call<void*, std::size_t*> cubin_size{library, "nvrtcGetCUBINSize"};
  Call<void*, char*> cubin{library, "nvrtcGetCUBIN"};
  std::string version;
};

const Compiler& compiler() {
  static const Compiler* const loaded = new Compiler;
  return *loaded;
}

std::string describe_compiler_status(int status) { return "error " + std::to_string(status); }

std::vector<std::string> options_for(int architecture) {
  return {fmt::format("--gpu-architecture=sm_{}", architecture), "--fmad=false", "--std=c++17"};
}

std::string key_of(const gpu::Source& source, int architecture) {
  return fmt::format("NVRTC {} {}\n{}", compiler().version,
                     fmt::join(options_for(architecture), " "), source.text);
}

std::string run_compiler(const gpu::Source& source, int architecture) {
  const Compiler& nvrtc = compiler();
  void* handle = nullptr;
  nvrtc.create(&handle, source.text.c_str(), "kernel.cu", 0, nullptr, nullptr);
  const std::shared_ptr<void> owner(handle, [&](void* done) { nvrtc.destroy.unchecked(&done); });
  const auto fetch = [&](const auto& get_size, const auto& get) {
    std::size_t size = 0;
    get_size(handle, &size);
    std::string bytes(size, '\0');
    get(handle, bytes.data());
    return bytes;
  };

  const std::vector<std::string> options = options_for(architecture);
  std::vector<const char*> texts;
  for (const std::string& option : options) texts.push_back(option.c_str());
  const int status = nvrtc.compile.unchecked(handle, static_cast<int>(texts.size()), texts.data());
  if (status != 0) {
    throw BackendError(fmt::format("NVRTC {} failed with {}: {}", nvrtc.version,
                                   nvrtc.error_string(status),
                                   gpu::first_error_in(fetch(nvrtc.log_size, nvrtc.log))));
  }
  return fetch(nvrtc.cubin_size, nvrtc.cubin);
}

}  // namespace

std::string compiler_version() { return compiler().version; }

std::string compile(const gpu::Source& source, int architecture) {
  const std::string key = key_of(source, architecture);
  if (auto cached = gpu::read_cached(key)) return *std::move(cached);
  std::string cubin = run_compiler(source, architecture);
  gpu::write_cached(key, cubin);
  return cubin;
}

bool is_cached(const gpu::Source& source, int architecture) {
  return gpu::read_cached(key_of(source, architecture)).has_value();
}

}  // namespace ldpc::cuda
