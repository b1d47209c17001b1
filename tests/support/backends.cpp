#include "support/backends.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "gpu/runtime/opencl/opencl.hpp"
#include "ldpc/error.hpp"

namespace ldpc::test {
namespace {

/// PoCL keeps the registers of a whole block on one thread's stack. The unrolled kernels that
/// tests force on it need more than the usual 8 MB.
void enlarge_thread_stacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{128} << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace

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
  enlarge_thread_stacks();
  try {
    opencl::list_devices();
    all.push_back({"opencl:0", "opencl"});
  } catch (const BackendError&) {
    all.push_back({"", "opencl"});
  }
  return all;
}

}  // namespace ldpc::test
