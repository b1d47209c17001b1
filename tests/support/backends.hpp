#pragma once

#include <string>
#include <vector>

#include "gpu/runtime/device.hpp"

namespace ldpc::test {

/// From now on this process's "cuda" back end is the emulator of tests/emulator, whose kernels run
/// on the CPU. Call it before anything uses CUDA.
void use_emulator();

/// Whether an NVIDIA device is present. Where none is, calls use_emulator().
bool has_real_cuda();

struct TestBackend {
  /// For Execution::backend; empty if the back end is missing, and its tests must skip.
  std::string name;
  /// For a test's name. It says "emulated" where that is so.
  std::string label;
};

/// CUDA, real or emulated, then the first OpenCL device.
std::vector<TestBackend> gpu_backends();

}  // namespace ldpc::test
