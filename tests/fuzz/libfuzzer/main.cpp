// Gives libFuzzer the target that LDPC_FUZZ_TARGET names, and seeds the folder of that name.

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fuzz/targets.hpp"

namespace {

const ldpc::test::FuzzTarget* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("LDPC_FUZZ_TARGET");
  for (const auto& target : ldpc::test::fuzz_targets()) {
    if (name != nullptr && target.name == name) chosen = &target;
  }
  if (chosen == nullptr) std::exit(2);
  const std::filesystem::path folder = chosen->name;
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < chosen->seeds.size(); ++i) {
    std::ofstream(folder / std::to_string(i), std::ios::binary) << chosen->seeds[i];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
