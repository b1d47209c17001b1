#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ldpc::app {

/// The columns of a CSV file that a plot can use, by name. Empty cells are left out.
struct Curve {
  std::string label;
  /// The names of its Eb/N0, Es/N0 or p columns, in the file's order.
  std::vector<std::string> axes = {};
  std::vector<std::map<std::string, double>> rows = {};
};

/// Reads ldpc_sim's CSV, or any other with an axis and `fer` or `ber`. Intervals that are missing
/// come from `frames` and `frame_errors`. Errors name `path` and the line.
Curve parse_curve(std::string_view text, const std::string& path);

}  // namespace ldpc::app
