#!/usr/bin/env bash
# Cross-builds the library for 64-bit Arm into build-neon/, and runs its CPU tests under qemu-user.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
install_packages g++-aarch64-linux-gnu qemu-user cmake ninja-build

# Unpacked, not installed, so the machine needs no second architecture.
root=$PWD/build-neon/root
if [[ ! -d $root/usr ]]; then
  mkdir -p "$root/lists/partial"
  apt=(apt-get -qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 -oDir::State::Lists="$root/lists"
    -oDir::Cache="$root/lists" -oDir::State::Status=/dev/null)
  "${apt[@]}" update
  (cd "$root" && "${apt[@]}" download '^libhwy(1.*|-dev)$' '^libfmt([0-9]+|-dev)$' \
    '^libtbb(12|malloc2|bind-2-5|-dev)$' zlib1g zlib1g-dev libgtest-dev libgmock-dev libeigen3-dev librandom123-dev opencl-c-headers \
    '^libboost[0-9.]+-dev$')
  for package in "$root"/*.deb; do dpkg -x "$package" "$root"; done
  # Links such as libz.so name their target from the root.
  find "$root/usr" -type l -lname '/*' -printf '%l\0%p\0' | xargs -0rn2 sh -c 'ln -sf "$0$1" "$2"' "$root"
fi

cmake --preset test -B build-neon --log-level=WARNING --toolchain "$PWD/cmake/aarch64-linux-gnu.cmake" \
  -DCMAKE_FIND_ROOT_PATH="$root" -DLDPC_BUILD_PROGRAMS=OFF -DLDPC_INSTALL=OFF
suites=(c code cpu decoder link stream)
cmake --build build-neon --parallel "$(nproc)" --target ldpc_shared "${suites[@]/%/_test}"
for suite in "${suites[@]}"; do
  LD_LIBRARY_PATH=$root/usr/lib/aarch64-linux-gnu:$root/lib/aarch64-linux-gnu \
    qemu-aarch64 -L /usr/aarch64-linux-gnu "build-neon/tests/bin/${suite}_test" --gtest_brief=1 \
    --gtest_filter='-*Slow*:*/cuda*:*/opencl*:*Emulated*'
done
