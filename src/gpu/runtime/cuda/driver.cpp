#include "gpu/runtime/cuda/driver.hpp"

namespace ldpc::cuda {

const Driver& driver() {
  // Never destroyed, for decoders that outlive `main`.
  static const Driver* const loaded = new Driver;
  return *loaded;
}

std::string describe_driver_status(int status) {
  const char* text = nullptr;
  driver().error_string.unchecked(status, &text);
  return text != nullptr ? text : "error " + std::to_string(status);
}

}  // namespace ldpc::cuda
