#include "support/backends.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "ldpc/error.hpp"
#include "opencl/opencl.hpp"

namespace ldpc::test {

void use_emulator() {
  // A library that is loaded already answers to its bare name.
  for (const char* const library : {LDPC_BINARY_DIR "/tests/emulator/libcuda.so.1",
                                    LDPC_BINARY_DIR "/tests/emulator/libnvrtc.so.13"}) {
    if (dlopen(library, RTLD_NOW) == nullptr) throw std::runtime_error(dlerror());
  }
  setenv("LDPC_CACHE_DIR", LDPC_BINARY_DIR "/tests/cache", 0);
}

bool has_real_cuda() {
  if (std::filesystem::exists("/dev/nvidiactl")) return true;
  use_emulator();
  return false;
}

std::vector<TestBackend> gpu_backends() {
  std::vector<TestBackend> all = {{"cuda:0", has_real_cuda() ? "cuda" : "cuda_emulated"}};
  // PoCL would compile each kernel twice.
  setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
  try {
    opencl::list_devices();
    all.push_back({"opencl:0", "opencl"});
  } catch (const BackendError&) {
    all.push_back({"", "opencl"});
  }
  return all;
}

}  // namespace ldpc::test
