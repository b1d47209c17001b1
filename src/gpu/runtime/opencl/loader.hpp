#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "gpu/runtime/entry_point.hpp"

namespace ldpc::opencl {

std::string describe_status(int status);

/// The part of OpenCL 1.2 that is used, declared here so that the build needs no headers. Handles
/// are all `void*`, and so are the arguments that are always null.
struct Loader {
  template <typename... Parameters>
  using Call = gpu::EntryPoint<describe_status, Parameters...>;
  /// Returns a handle, and its status through a last argument.
  template <typename... Parameters>
  using Create = void* (*)(Parameters..., int*);
  using Size = std::size_t;
  using Flags = std::uint64_t;
  using Query = Call<void*, unsigned, Size, void*, Size*>;
  using DeviceQuery = Call<void*, void*, unsigned, Size, void*, Size*>;

  gpu::Library library{"the OpenCL loader", {"libOpenCL.so.1"}};
  Call<unsigned, void**, unsigned*> platforms{library, "clGetPlatformIDs"};
  Call<void*, Flags, unsigned, void**, unsigned*> devices{library, "clGetDeviceIDs"};
  Query device_info{library, "clGetDeviceInfo"};
  Create<void*, unsigned, void* const*, void*, void*> create_context = library["clCreateContext"];

  Create<void*, Flags, Size, void*> create_buffer = library["clCreateBuffer"];
  Call<void*> release_buffer{library, "clReleaseMemObject"};
  Create<void*, void*, unsigned, Flags, Size, Size, unsigned, void*, void*> map =
      library["clEnqueueMapBuffer"];
  Call<void*, void*, void*, unsigned, void*, void*> unmap{library, "clEnqueueUnmapMemObject"};
  Call<void*, void*, unsigned, Size, Size, const void*, unsigned, void*, void*> upload{
      library, "clEnqueueWriteBuffer"};
  Call<void*, void*, unsigned, Size, Size, void*, unsigned, void*, void*> download{
      library, "clEnqueueReadBuffer"};
  Call<void*, void*, const void*, Size, Size, Size, unsigned, void*, void*> fill{
      library, "clEnqueueFillBuffer"};

  Create<void*, unsigned, const char**, const Size*> program_from_source =
      library["clCreateProgramWithSource"];
  Create<void*, unsigned, void* const*, const Size*, const char**, int*> program_from_binary =
      library["clCreateProgramWithBinary"];
  Call<void*> release_program{library, "clReleaseProgram"};
  Call<void*, unsigned, void* const*, const char*, void*, void*> build{library, "clBuildProgram"};
  Query program_info{library, "clGetProgramInfo"};
  DeviceQuery build_info{library, "clGetProgramBuildInfo"};
  Create<void*, const char*> create_kernel = library["clCreateKernel"];
  Call<void*> release_kernel{library, "clReleaseKernel"};
  DeviceQuery kernel_info{library, "clGetKernelWorkGroupInfo"};
  Call<void*, unsigned, Size, const void*> set_argument{library, "clSetKernelArg"};
  Call<void*, void*, unsigned, void*, const Size*, const Size*, unsigned, void*, void*> launch{
      library, "clEnqueueNDRangeKernel"};

  Create<void*, void*, Flags> create_queue = library["clCreateCommandQueue"];
  Call<void*> release_queue{library, "clReleaseCommandQueue"};
  Call<void*, unsigned, void*, void**> mark{library, "clEnqueueMarkerWithWaitList"};
  Call<void*, unsigned, void* const*, void*> follow{library, "clEnqueueBarrierWithWaitList"};
  Call<void*> release_event{library, "clReleaseEvent"};
  Call<void*> flush{library, "clFlush"};
  Call<void*> finish{library, "clFinish"};
};

/// Throws BackendError where there is none.
const Loader& loader();

/// Calls one of the loader's `Create` functions, and throws if it fails.
template <typename Function, typename... Arguments>
void* create(const char* what, Function function, Arguments... arguments) {
  int status = 0;
  void* const handle = function(arguments..., &status);
  if (status != 0) {
    throw BackendError(std::string("OpenCL made no ") + what + ": " + describe_status(status));
  }
  return handle;
}

/// The answer of a query whose last arguments are a size, a place and the size found.
template <typename Value, typename Query, typename... Arguments>
Value ask(const Query& query, Arguments... arguments) {
  Value value = {};
  if constexpr (std::is_same_v<Value, std::string>) {
    std::size_t size = 0;
    query(arguments..., 0, nullptr, &size);
    value.resize(size);
    query(arguments..., size, value.data(), nullptr);
    return value.substr(0, value.find('\0'));
  } else {
    query(arguments..., sizeof(value), &value, nullptr);
    return value;
  }
}

// OpenCL's enumerators.
inline constexpr Loader::Flags type_gpu = 4;
inline constexpr Loader::Flags type_cpu = 2;
inline constexpr Loader::Flags type_all = 0xffffffff;
inline constexpr Loader::Flags memory_read_write = 1;
inline constexpr Loader::Flags memory_on_host = 16;
inline constexpr Loader::Flags map_read_write = 3;
inline constexpr unsigned device_type = 0x1000;
inline constexpr unsigned device_compute_units = 0x1002;
inline constexpr unsigned device_max_work_group = 0x1004;
inline constexpr unsigned device_max_allocation = 0x1010;
inline constexpr unsigned device_local_memory = 0x1023;
inline constexpr unsigned device_name = 0x102b;
inline constexpr unsigned device_driver_version = 0x102d;
inline constexpr unsigned device_version = 0x102f;
inline constexpr unsigned device_extensions = 0x1030;
inline constexpr unsigned device_shares_host_memory = 0x1035;
inline constexpr unsigned device_nvidia_major = 0x4000;
inline constexpr unsigned device_nvidia_minor = 0x4001;
inline constexpr unsigned program_binary_sizes = 0x1165;
inline constexpr unsigned program_binaries = 0x1166;
inline constexpr unsigned program_build_log = 0x1183;
inline constexpr unsigned kernel_max_work_group = 0x11b0;
inline constexpr unsigned kernel_required_work_group = 0x11b1;

}  // namespace ldpc::opencl
