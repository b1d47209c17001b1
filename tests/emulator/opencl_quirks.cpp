// An OpenCL layer (OPENCL_LAYERS) that gives any device the limits of another maker's GPU. With
// OPENCL_QUIRK=amd it reports 256 threads, but runs 1024 if a kernel requires them. Otherwise no
// kernel runs more than 128, which only the kernel itself tells.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <CL/cl_layer.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace {

const cl_icd_dispatch* beneath = nullptr;

bool acts_as_amd() {
  const char* const quirk = std::getenv("OPENCL_QUIRK");
  return quirk != nullptr && std::string_view(quirk) == "amd";
}

template <typename Value>
cl_int reply(const Value& value, void* place, std::size_t* size) {
  if (place != nullptr) std::memcpy(place, &value, sizeof(value));
  if (size != nullptr) *size = sizeof(value);
  return CL_SUCCESS;
}

std::size_t reported_threads() { return acts_as_amd() ? 256 : 128; }

cl_int device_info(cl_device_id device, cl_device_info what, std::size_t room, void* place,
                   std::size_t* size) {
  if (what == CL_DEVICE_NAME) return reply("quirky", place, size);
  if (acts_as_amd()) {
    if (what == CL_DEVICE_TYPE) return reply<cl_device_type>(CL_DEVICE_TYPE_GPU, place, size);
    if (what == CL_DEVICE_EXTENSIONS) return reply("cl_amd_device_attribute_query", place, size);
    if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE) return reply(reported_threads(), place, size);
    if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD) return reply<std::size_t>(1024, place, size);
  }
  return beneath->clGetDeviceInfo(device, what, room, place, size);
}

cl_int kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                   std::size_t room, void* place, std::size_t* size) {
  if (what == CL_KERNEL_WORK_GROUP_SIZE) return reply(reported_threads(), place, size);
  return beneath->clGetKernelWorkGroupInfo(kernel, device, what, room, place, size);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
              const std::size_t* total, const std::size_t* threads, cl_uint count,
              const cl_event* after, cl_event* event) {
  std::array<std::size_t, 3> required = {};
  beneath->clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                    sizeof(required), required.data(), nullptr);
  if (*threads > (acts_as_amd() && required[0] != 0 ? 1024 : reported_threads())) {
    return CL_INVALID_WORK_GROUP_SIZE;
  }
  std::fprintf(stderr, "launch of %zu threads\n", *threads);
  return beneath->clEnqueueNDRangeKernel(queue, kernel, axes, offset, total, threads, count, after,
                                         event);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetLayerInfo(cl_layer_info what, std::size_t /*room*/, void* place, std::size_t* size) {
  if (what != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return reply<cl_layer_api_version>(CL_LAYER_API_VERSION_100, place, size);
}

cl_int clInitLayer(cl_uint /*entries*/, const cl_icd_dispatch* next, cl_uint* own_entries,
                   const cl_icd_dispatch** own) {
  static cl_icd_dispatch table = {};
  beneath = next;
  table.clGetDeviceInfo = device_info;
  table.clGetKernelWorkGroupInfo = kernel_info;
  table.clEnqueueNDRangeKernel = launch;
  *own_entries = sizeof(table) / sizeof(void*);
  *own = &table;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
