#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ldpc::app {

/// The parts between separators, less the spaces and quotes around them. A separator between
/// double quotes is text.
std::vector<std::string> split_fields(std::string_view text, char separator);

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// A whole file, or standard input for "-". Throws InputError, also for one over 64 MiB.
std::string read_text(const std::string& path);
std::string read_text(std::FILE* file, const std::string& name);

/// The values of a list such as "1,1.5,2:0.25:3", where a range is first:step:last.
std::vector<double> parse_values(std::string_view text);

}  // namespace ldpc::app
