#!/usr/bin/env bash
# Usage: scripts/test-sanitizers.sh [--all]
# Runs a few test programs, or all of them, under ASan with UBSan and under TSan. It needs the
# packages that scripts/test.sh installs.
set -euo pipefail
cd "$(dirname "$0")/.."

case "$*" in
  "") asan=(code c) tsan=(stream) ;;
  --all) asan=() tsan=() ;;
  *) echo "usage: scripts/test-sanitizers.sh [--all]" >&2 && exit 2 ;;
esac

# Usage: run PRESET [FOLDER OF tests/...]
run() {
  local preset=$1 targets=() filter=()
  shift
  if (($#)); then
    targets=(--target "${@/%/_test}")
    filter=(--tests-regex "^($(IFS='|' && echo "$*"))\.")
  fi
  cmake --preset "$preset" --log-level=WARNING
  cmake --build --preset "$preset" --parallel "$(nproc)" "${targets[@]}"
  # Older sanitizers crash where the kernel randomises more address bits than they expect.
  setarch -R ctest --preset "$preset" --parallel "$(nproc)" "${filter[@]}"
}

run asan "${asan[@]}"
run tsan "${tsan[@]}"
