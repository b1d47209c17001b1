#!/usr/bin/env bash
# Usage: scripts/test-sanitizers.sh [asan] [tsan]
# Runs the host's tests under ASan with UBSan, and those with threads under TSan. The presets choose
# the tests. It needs the packages that scripts/test.sh installs.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- asan tsan
for preset; do
  cmake --preset "$preset" --log-level=WARNING
  cmake --build --preset "$preset" --parallel "$(nproc)"
  # Older sanitizers crash where the kernel randomises more address bits than they expect.
  setarch -R ctest --preset "$preset" --parallel "$(nproc)"
done
