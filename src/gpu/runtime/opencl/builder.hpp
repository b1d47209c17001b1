#pragma once

#include <memory>
#include <string>

#include "gpu/runtime/device.hpp"
#include "gpu/runtime/opencl/loader.hpp"

namespace ldpc::opencl {

inline std::shared_ptr<void> owned(void* handle, const Loader::Call<void*>& release) {
  return {handle, [&release](void* done) { release.unchecked(done); }};
}

/// Builds programs for one device, through the disk cache.
class ProgramBuilder {
 public:
  ProgramBuilder(void* context, void* device, bool is_nvidia);

  [[nodiscard]] std::shared_ptr<void> build(const gpu::Source& source) const;
  [[nodiscard]] bool is_cached(const gpu::Source& source) const;

 private:
  [[nodiscard]] std::string options_for(const gpu::Source& source) const;
  [[nodiscard]] std::string key_of(const gpu::Source& source) const;
  /// Null if the driver refuses it.
  [[nodiscard]] std::shared_ptr<void> from_binary(const std::string& binary,
                                                  const std::string& options) const;

  void* context_;
  void* device_;
  bool is_nvidia_;
  std::string identity_;
};

}  // namespace ldpc::opencl
