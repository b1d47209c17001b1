# Sourced by each test. CTest gives SOURCE and BUILD; install.sh makes the workspace.
set -euo pipefail

workspace=$(<"$BUILD/package-workspace")
prefix=$workspace/moved
export CMAKE_PREFIX_PATH=$prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
cd "$(mktemp -d -p "$workspace")"

skip() {
  echo "skipped: $*"
  exit 77
}

fail() {
  echo "$*" >&2
  exit 1
}

need() { command -v "$1" >/dev/null || skip "no $1"; }

# Lets pkg-config and the loader find the library under a prefix.
use_library_in() {
  need pkg-config
  local library
  library=$(find "$1" -name libldpc-minsum.so -printf %h)
  export PKG_CONFIG_PATH=$library/pkgconfig
  export LD_LIBRARY_PATH=$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Builds the example programs as a project of their own, with the given CMake flags, and runs them.
run_consumer() {
  cp "$SOURCE"/tests/package/consumer/CMakeLists.txt "$SOURCE"/examples/decode.{c,cpp} .
  cmake -S . -B consumer --log-level=WARNING "$@"
  cmake --build consumer --parallel "$(nproc)"
  local program
  for program in consumer/decode_*; do "$program"; done
}

# Makes ./repository, a git repository of the sources as they are now, committed or not.
make_repository() {
  need git
  git -C "$SOURCE" rev-parse --git-dir >/dev/null || skip "not a git checkout"
  git init --quiet --initial-branch=main repository
  git --git-dir=repository/.git --work-tree="$SOURCE" add --all
  git -C repository -c user.name=test -c user.email= commit --quiet --message=snapshot
}

# Prints the first fenced block of a language from a page.
first_block() { sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/{p;/^\`\`\`\$/q}" "$SOURCE/$1" | sed '1d;$d'; }

use_gnuradio_module() {
  [[ -d $workspace/gnuradio ]] || skip "the GNU Radio module was not built"
  use_library_in "$prefix"
  export PYTHONPATH=$workspace/gnuradio/python HOME=$PWD
  export GRC_BLOCKS_PATH=$workspace/gnuradio/share/gnuradio/grc/blocks
}
