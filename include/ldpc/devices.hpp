#pragma once

#include <string>
#include <vector>

#include "ldpc/export.h"

namespace ldpc {

struct DeviceInfo {
  /// The name that Execution::backend takes.
  std::string backend;
  bool available = false;
  /// What the device is, or why it is unavailable.
  std::string description;
  /// False also for a processor that is reached through OpenCL.
  bool is_gpu = false;
};

/// Every back end and device, with the missing ones.
LDPC_API std::vector<DeviceInfo> devices();

}  // namespace ldpc
