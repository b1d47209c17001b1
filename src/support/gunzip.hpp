#pragma once

#include <memory>
#include <string_view>

namespace ldpc {

/// With the byte that names the method, so that raw numbers seldom start the same.
inline constexpr std::string_view gzip_magic = "\x1f\x8b\x08";

/// Unpacks gzip or zlib data that comes in pieces. Faults throw InputError.
class Gunzip {
 public:
  Gunzip();
  ~Gunzip();

  /// The bytes must stay until `next` comes back empty.
  void feed(std::string_view packed);
  /// A bounded piece, valid until the next call. Empty when it needs feeding.
  std::string_view next();
  /// Throws if the data was cut short.
  void finish() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ldpc
