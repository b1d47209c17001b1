#pragma once

#include <stdexcept>

#include "ldpc/export.h"

namespace ldpc {

/// Base of the library's exceptions. `what()` is one line that names the cause.
class LDPC_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad argument, option or file.
class LDPC_API InputError : public Error {
 public:
  using Error::Error;
};

/// The back end that was asked for is unavailable, or failed.
class LDPC_API BackendError : public Error {
 public:
  using Error::Error;
};

/// There is no room for more work until some has ended. Nothing was taken.
class LDPC_API QueueFull : public Error {
 public:
  using Error::Error;
};

}  // namespace ldpc
