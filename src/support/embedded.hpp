#pragma once

#include <string_view>

namespace ldpc {

/// A file of codes/ or kernels/, by its path from the project's root, as it was at build time.
/// Throws std::out_of_range for any other path.
std::string_view embedded_file(std::string_view path);

}  // namespace ldpc
