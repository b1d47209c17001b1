#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "measure/trial.hpp"

namespace ldpc::bench {

/// One JSON object, with its keys in order.
using Record =
    std::vector<std::pair<std::string, std::variant<std::string, double, std::uint64_t, bool>>>;

Record record_of(const Measurement& measurement);

/// On standard output.
void print_json(const Record& record);
void print_json(const std::vector<Record>& records);

/// A line of a table on standard output, shown at once.
void print_line(const std::string& line);
void print_heading();
void print_measurement(const Measurement& measurement);

}  // namespace ldpc::bench
