#include "gpu/runtime/opencl/loader.hpp"

namespace ldpc::opencl {

const Loader& loader() {
  // Never destroyed, for decoders that outlive `main`.
  static const Loader* const loaded = new Loader;
  return *loaded;
}

std::string describe_status(cl_int status) {
  switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
      return "out of device memory";
    case CL_OUT_OF_RESOURCES:
      return "out of resources";
    case CL_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    default:
      return "error " + std::to_string(status);
  }
}

}  // namespace ldpc::opencl
