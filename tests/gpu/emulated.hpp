#pragma once

#include <dlfcn.h>
#include <gtest/gtest.h>

#include "ldpc/ldpc.hpp"
#include "support/backends.hpp"
#include "support/hard_cases.hpp"

namespace ldpc::test {

/// Runs on the CUDA emulator, even where there is a GPU.
class Emulated : public testing::Test {
 protected:
  Emulated() { use_emulator(); }

  /// Calls one of the `emulator_` functions of tests/emulator/driver.cpp.
  template <typename... Arguments>
  static long emulator(const char* name, Arguments... arguments) {
    void* const function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    return reinterpret_cast<long (*)(Arguments...)>(function)(arguments...);
  }

  [[nodiscard]] std::vector<std::uint8_t> decode_with(Decoder& decoder) const {
    std::vector<std::uint8_t> bits(frames * packed_size(code.k()));
    decoder.decode(llrs, bits);
    return bits;
  }

  [[nodiscard]] std::vector<std::uint8_t> decode_on(const std::string& backend) const {
    Decoder decoder(code, options, {.backend = backend, .batch = 4});
    return decode_with(decoder);
  }

  static constexpr std::size_t frames = 10;
  Code code = tangled_code(5, 0);
  std::vector<float> llrs = uneven_frames(code, frames);
  DecoderOptions options = {.iterations = 3};
};

}  // namespace ldpc::test
