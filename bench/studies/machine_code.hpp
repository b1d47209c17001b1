#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace ldpc::bench {

/// What the disassembly of a decoder shows. Its iteration is taken to be the longest loop that
/// holds no other.
struct MachineCode {
  std::size_t loop_instructions = 0;
  /// The loop's own aside.
  std::size_t loop_branches = 0;
  /// Loads and stores of local memory in the loop.
  std::size_t loop_spills = 0;
  std::size_t registers = 0;
};

/// Empty where cuobjdump is not installed.
std::optional<MachineCode> inspect_cubin(const std::string& cubin);

}  // namespace ldpc::bench
