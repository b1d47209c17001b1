#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ldpc::test {

/// A parser under test. The first byte of an input picks the options.
struct FuzzTarget {
  std::string_view name;
  /// Returns whether the input was accepted. Throws only if the parser is at fault.
  bool (*run)(std::string_view input);
  /// Inputs that it accepts.
  std::vector<std::string> seeds;
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace ldpc::test
