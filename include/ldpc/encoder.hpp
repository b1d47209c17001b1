#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "ldpc/code.hpp"

namespace ldpc {

/// A systematic encoder. Immutable, cheap to copy and safe to share between threads.
class LDPC_API Encoder {
 public:
  explicit Encoder(const Code& code);

  /// Encodes frames of `packed_size(k)` bytes into the bits to send, `packed_size(sent)` each.
  void encode(std::span<const std::uint8_t> messages, std::span<std::uint8_t> sent) const;
  /// As `encode`, but gives whole codewords, `packed_size(n)` bytes each.
  void encode_codewords(std::span<const std::uint8_t> messages,
                        std::span<std::uint8_t> codewords) const;

 private:
  struct Impl;
  std::shared_ptr<const Impl> impl_;
};

}  // namespace ldpc
