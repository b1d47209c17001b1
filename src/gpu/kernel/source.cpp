#include "gpu/kernel/source.hpp"

#include <set>
#include <sstream>

#include "support/embedded.hpp"

namespace ldpc::gpu {
namespace {

void append_file(const std::string& name, std::set<std::string>& included, std::string& source) {
  if (!included.insert(name).second) return;
  constexpr std::string_view directive = "#include \"";
  std::istringstream lines{std::string(embedded_file("kernels/" + name))};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(directive)) {
      append_file(line.substr(directive.size(), line.rfind('"') - directive.size()), included,
                  source);
    } else if (line != "#pragma once") {
      source += line + '\n';
    }
  }
}

}  // namespace

Source assemble(std::string_view file, std::string_view definitions) {
  Source source{.source = std::string(definitions) + '\n'};
  std::set<std::string> included;
  append_file(std::string(file), included, source.text);
  return program;
}

}  // namespace ldpc::gpu
