#include "gpu/runtime/opencl/loader.hpp"

namespace ldpc::opencl {

const Loader& loader() {
  // Never destroyed, for decoders that outlive `main`.
  static const Loader* const loaded = new Loader;
  return *loaded;
}

std::string describe_status(int status) {
  switch (status) {
    case -4:
    case -61:
      return "out of device memory";
    case -5:
      return "out of resources";
    case -6:
      return "out of host memory";
    default:
      return "error " + std::to_string(status);
  }
}

}  // namespace ldpc::opencl
