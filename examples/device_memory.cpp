// Decodes LLRs that are in GPU memory, on the caller's CUDA stream. The driver is loaded at run
// time, so that this builds without the CUDA toolkit; with it, use cudaMalloc and a cudaStream_t.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ldpc/ldpc.hpp>
#include <random>
#include <vector>

namespace {

/// Calls the driver. Handles and device addresses are both the size of a pointer.
template <typename... Arguments>
void cuda(const char* function, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto call = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, function));
  if (call == nullptr || call(arguments...) != 0) {
    std::fprintf(stderr, "%s failed\n", function);
    std::exit(1);
  }
}

bool has_cuda() {
  return std::ranges::any_of(ldpc::devices(), [](const ldpc::DeviceInfo& device) {
    return device.backend == "cuda:0" && device.available;
  });
}

}  // namespace

int main() {
  if (!has_cuda()) {
    std::puts("skipped: there is no CUDA device");
    return 77;
  }
  const auto code = ldpc::Code::named("nr:bg2:z16");
  const std::size_t frames = 8;
  ldpc::Decoder decoder(code, {}, {.backend = "cuda:0", .total_frames = frames});

  std::mt19937 random;
  std::vector<std::uint8_t> messages(frames * ldpc::packed_size(code.k()));
  std::ranges::generate(messages, std::ref(random));
  std::vector<std::uint8_t> sent(frames * ldpc::packed_size(code.sent()));
  ldpc::Encoder(code).encode(messages, sent);
  std::normal_distribution<float> noise(0, 1);
  std::vector<float> llrs(frames * code.sent());
  for (std::size_t i = 0; i < llrs.size(); ++i) {
    llrs[i] = ((sent[i / 8] << i % 8 & 0x80) != 0 ? -1.0F : 1.0F) + noise(random);
  }

  // The decoder works in the device's primary context, as the CUDA runtime and PyTorch do.
  int device = 0;
  void* context = nullptr;
  void* stream = nullptr;
  float* device_llrs = nullptr;
  void* device_bits = nullptr;
  cuda("cuDeviceGet", &device, 0);
  cuda("cuDevicePrimaryCtxRetain", &context, device);
  cuda("cuCtxPushCurrent_v2", context);
  cuda("cuStreamCreate", &stream, 0U);
  cuda("cuMemAlloc_v2", &device_llrs, llrs.size() * sizeof(float));
  cuda("cuMemAlloc_v2", &device_bits, messages.size());

  // The first copy stands for a demodulator's kernel. Nothing waits until the last line.
  std::vector<std::uint8_t> decoded(messages.size());
  cuda("cuMemcpyHtoDAsync_v2", device_llrs, llrs.data(), llrs.size() * sizeof(float), stream);
  decoder.decode_device({device_llrs, llrs.size()}, device_bits, nullptr, stream);
  cuda("cuMemcpyDtoHAsync_v2", decoded.data(), device_bits, decoded.size(), stream);
  cuda("cuStreamSynchronize", stream);

  cuda("cuMemFree_v2", device_llrs);
  cuda("cuMemFree_v2", device_bits);
  cuda("cuStreamDestroy_v2", stream);
  cuda("cuCtxPopCurrent_v2", &context);

  std::printf("%zu frames decoded %s\n", frames, decoded == messages ? "correctly" : "wrongly");
  return decoded == messages ? 0 : 1;
}
