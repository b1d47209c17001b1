#include <fmt/format.h>

#include <filesystem>
#include <optional>

#include "code/io/matrix_formats.hpp"
#include "ldpc/error.hpp"

namespace ldpc {

Code Code::open(const std::string& name_or_file, const LoadOptions& options) {
  return open_code(name_or_file, options, nullptr);
}

Code open_code(const std::string& name_or_file, const LoadOptions& options,
               const ArrayReader& read_arrays) {
  const std::string& text = name_or_file;
  std::error_code ignored;
  std::optional<Code> code;
  try {
    code = Code::named(text);
  } catch (const InputError&) {
    // No name has a dot, and only those with a colon have a slash.
    const bool is_path = text.find('.') != std::string::npos || text.find('/') < text.find(':');
    if (!is_path && !std::filesystem::exists(text, ignored)) throw;
    return load_code(text, options, read_arrays);
  }
  if (options.circulant_size != 0 || options.transposed) {
    throw InputError(
        fmt::format("a circulant size and transposing are for matrix files, not for {}", text));
  }
  if (options.warn && std::filesystem::is_regular_file(text, ignored)) {
    options.warn(fmt::format("using the standard code {0}; write ./{0} for the file", text));
  }
  return *code;
}

}  // namespace ldpc
