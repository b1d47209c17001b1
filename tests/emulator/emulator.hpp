#pragma once

#include <string>

namespace emulator {

using Entry = void (*)(void** arguments);

/// Compiles the source with the host's compiler, or finds it compiled. Null if that fails.
Entry load_kernel(const std::string& source, const std::string& name);

/// Returns false if the threads of a block part ways at a barrier, or overrun its shared memory.
bool run_grid(Entry entry, void** arguments, unsigned blocks, unsigned threads,
              unsigned shared_bytes);

}  // namespace emulator
