#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "ldpc/export.h"

namespace ldpc {

/// Memory on a decoder's CUDA or OpenCL device, from Decoder::allocate_device. Copies of it share
/// the memory, which may outlive the decoder. Use it from the decoder's thread.
class LDPC_API DeviceMemory {
 public:
  [[nodiscard]] std::size_t size() const;
  /// The CUDA device address, or the `cl_mem`.
  [[nodiscard]] void* address() const;

  /// Both come after the decoding that is under way, and return when they are done. Bytes past the
  /// end throw InputError.
  void write(std::span<const std::byte> from, std::size_t offset = 0);
  void read(std::span<std::byte> to, std::size_t offset = 0) const;

 private:
  friend struct DeviceMemoryAccess;
  struct Impl;
  explicit DeviceMemory(std::shared_ptr<const Impl> impl);
  std::shared_ptr<const Impl> impl_;
};

}  // namespace ldpc
