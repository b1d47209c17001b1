#!/usr/bin/env bash
# Usage: oclgrind.sh OCLGRIND_DRIVER CONFORMANCE_TEST
# Runs the small cases on Oclgrind's simulated device, and fails on any race or stray access.
set -euo pipefail
[[ -f $1 ]] || exit 77
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
# The library opens the loader itself, past what `oclgrind` would preload, so Oclgrind is its driver.
OCL_ICD_VENDORS=$1 OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_LOG=$folder/log \
  LDPC_CACHE_DIR=$folder \
  "$2" --gtest_filter='Small*/opencl' | tee "$folder/output"
cat "$folder/log"
[[ ! -s $folder/log ]] && grep -q ' OK ' "$folder/output" && ! grep -q SKIPPED "$folder/output"
