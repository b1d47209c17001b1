#!/usr/bin/env bash
# Usage: scripts/test.sh [--all]
# Installs what is missing, builds into build/ and runs the tests. --all adds the slow suites, the
# sanitizers, and NEON under emulation.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

case "$*" in
  "") suite=test ;;
  --all) suite=all ;;
  *) echo "usage: scripts/test.sh [--all]" >&2 && exit 2 ;;
esac

install_packages "${build_packages[@]}" "${test_packages[@]}"
use_tools
cmake --preset test --log-level=WARNING
cmake --build --preset test --parallel "$(nproc)"
ctest --preset "$suite" --parallel "$(nproc)"

if [[ $suite == all ]]; then
  scripts/test-sanitizers.sh
  scripts/test-neon.sh
fi
