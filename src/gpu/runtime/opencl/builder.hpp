#pragma once

#include <memory>
#include <string>

#include "gpu/runtime/device.hpp"
#include "gpu/runtime/opencl/loader.hpp"

namespace ldpc::opencl {

/// Builds programs for one device, through the disk cache.
class ProgramBuilder {
 public:
  ProgramBuilder(cl_context context, cl_device_id device, bool is_nvidia);

  [[nodiscard]] Owned<cl_program> build(const gpu::Source& source) const;
  [[nodiscard]] bool is_cached(const gpu::Source& source) const;

 private:
  [[nodiscard]] std::string options_for(const gpu::Source& source) const;
  [[nodiscard]] std::string key_of(const gpu::Source& source) const;
  /// Null if the driver refuses it.
  [[nodiscard]] Owned<cl_program> from_binary(const std::string& binary,
                                              const std::string& options) const;

  cl_context context_;
  cl_device_id device_;
  bool is_nvidia_;
  std::string identity_;
};

}  // namespace ldpc::opencl
