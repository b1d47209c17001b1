#!/usr/bin/env bash
# Installs what is missing, builds into build/, and measures an error-rate curve.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_packages "${build_packages[@]}"
cmake --preset release --log-level=WARNING
cmake --build --preset release --parallel "$(nproc)"

plot=()
if command -v gnuplot >/dev/null; then plot=(--plot build/curve.png); fi
build/bin/ldpc devices
echo
build/bin/ldpc_sim wifi:1944:1/2 --ebn0 1:0.25:2.25 --max-seconds 3 --csv build/curve.csv "${plot[@]}"
echo
echo "The programs are in build/bin, and the curve is in" build/curve.*
