#!/usr/bin/env bash
# Usage: scripts/test-neon.sh [GOOGLETEST FLAG...]
# Cross-compiles the CPU back end for 64-bit Arm and tests it under qemu-user. It calls the compiler
# itself and uses the dependencies as headers or sources, so that it needs no Arm packages.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
install_packages g++-aarch64-linux-gnu qemu-user cmake libhwy-dev libfmt-dev opencl-c-headers googletest

out=build-neon
gtest=/usr/src/googletest/googletest
compiler=(${CMAKE_CXX_COMPILER_LAUNCHER:-} aarch64-linux-gnu-g++ -std=c++20 -ffp-contract=off
  -DNDEBUG -DFMT_HEADER_ONLY -Iinclude -Isrc -Itests -isystem "$gtest/include" -isystem "$gtest")
mkdir -p $out
rm -f $out/*.o

# Usage: unit NAME FLAGS FILE...
# Starts to compile the files as one, once a core is free.
unit() {
  local name=$1 flags=$2
  shift 2
  printf '#include "%s"\n' "$@" >"$out/$name.cpp"
  while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n; done
  "${compiler[@]}" -I. $flags -c "$out/$name.cpp" -o "$out/$name.o" &
}

mapfile -t kernels < <(grep -l HWY_TARGET_INCLUDE src/cpu/*.cpp)
for kernel in "${kernels[@]}"; do
  unit "$(basename "$kernel" .cpp)" "-O2 -Wall -Wextra -Wshadow -Werror" "$kernel"
done
unit cpu -O1 $(grep -L HWY_TARGET_INCLUDE src/cpu/*.cpp)
for folder in code plan reference gpu; do
  unit $folder "-O1 -Wno-subobject-linkage" $(find src/$folder -name '*.cpp' -not -path '*/io/*')
done
# oneTBB is no header, so here the tasks take turns on the caller's thread.
cat >$out/one_thread.h <<'END'
#include "support/thread_pool.hpp"
struct ldpc::ThreadPool::Arena {};
ldpc::ThreadPool::ThreadPool(std::size_t) {}
ldpc::ThreadPool::~ThreadPool() = default;
void ldpc::ThreadPool::run(std::size_t count, Task task, void* state) {
  while (count-- > 0) task(state, count);
}
std::size_t ldpc::ThreadPool::cores() { return 1; }
END
unit threads -O0 $out/one_thread.h
unit api -O0 src/api/{automatic,backends,retry}.cpp
cmake -DROOT=. -DFILES="$(find codes -name '*.txt' | sort | paste -sd ';')" -DOUTPUT=$out/tables.cpp \
  -P cmake/embed.cmake
unit embedded -O0 $out/tables.cpp
unit support -O1 tests/support/{decoded,frames,hard_cases}.cpp
unit cpu_tests -O0 tests/cpu/*.cpp
# There is no GPU here, and the emulated one is built for the host.
echo 'auto ldpc::test::gpu_backends() -> std::vector<TestBackend> { return {{"", "gpu"}}; }' \
  >$out/no_gpu.h
unit conformance -O0 tests/conformance/{conformance,random_test}.cpp $out/no_gpu.h
unit gtest -O0 src/gtest-all.cc src/gtest_main.cc
for job in $(jobs -p); do wait "$job"; done

aarch64-linux-gnu-g++ $out/*.o -o $out/cpu_test
qemu-aarch64 -L /usr/aarch64-linux-gnu $out/cpu_test --gtest_filter='CpuEngine.*:RandomCases.*' "$@"
