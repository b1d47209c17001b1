#pragma once

#include <optional>
#include <string>

// Compiled kernels on disk, in $LDPC_CACHE_DIR, $XDG_CACHE_HOME/ldpc or ~/.cache/ldpc. A key holds
// all that decides the binary: the compiler's version, the device, the options and the source.
namespace ldpc::gpu {

/// A missing or damaged entry is a miss.
std::optional<std::string> read_cached(const std::string& key);

/// Other processes see the whole entry or none. A cache that cannot be written is no error.
void write_cached(const std::string& key, const std::string& binary);

/// The line of a compiler's log that names the first error.
std::string first_error_in(const std::string& log);

}  // namespace ldpc::gpu
