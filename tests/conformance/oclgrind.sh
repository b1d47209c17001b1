#!/usr/bin/env bash
# Usage: oclgrind.sh OCLGRIND CONFORMANCE_TEST
# Runs the small cases on Oclgrind's simulated device, and fails on any race or stray access.
set -euo pipefail
[[ -x $1 ]] || exit 77
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
LDPC_CACHE_DIR=$folder "$1" --data-races --uniform-writes --log "$folder/log" \
  "$2" --gtest_filter='SmallConformance.*/opencl' | tee "$folder/output"
cat "$folder/log"
[[ ! -s $folder/log ]] && grep -q ' OK ' "$folder/output" && ! grep -q SKIPPED "$folder/output"
