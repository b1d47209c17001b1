#!/usr/bin/env bash
# Usage: scripts/lint.sh [FILE...]
# Checks the given files, or else the whole project. clang-tidy needs a configured build/.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")

matching() { printf '%s\n' "${files[@]}" | { grep -E "$1" || true; }; }

if (($#)); then
  files=("$@")
  units=$(matching '\.(c|cpp)$')
else
  cd "$root"
  mapfile -t files < <(git ls-files)
  # In a unity build these are few, so heavy headers are parsed once for each folder.
  units=$(sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/compile_commands.json |
    grep -v '/embedded.cpp$' | sort -u)
fi

status=0
matching '\.(c|h|cpp|hpp)$' | xargs -rd '\n' clang-format --dry-run --Werror || status=1
# Highway's code is the same for each instruction set, so one is checked.
printf %s "$units" | xargs -rd '\n' -n 1 -P "$(($# ? 1 : $(nproc)))" \
  clang-tidy -p "$root/build" --quiet --config-file="$root/.clang-tidy" --extra-arg=-w \
  --extra-arg=-fno-caret-diagnostics --extra-arg=-DHWY_COMPILE_ONLY_STATIC || status=1
matching '\.pyi?$' | xargs -rd '\n' ruff check --quiet || status=1
matching '\.pyi?$' | xargs -rd '\n' ruff format --quiet --diff || status=1
if [[ $(matching '\.pyi?$') ]]; then (cd "$root" && mypy --cache-dir build/mypy) || status=1; fi
exit $status
