#!/usr/bin/env bash
# Usage: packaging/wheel.sh [PYTHON [PIP OPTION...]]
# Builds a self-contained manylinux wheel for that interpreter into dist/, on Debian or Ubuntu. It runs
# on systems as old as the one that built it.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
install_packages "${build_packages[@]}" python3-dev python3-venv

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${1:-python3}" -m venv "$work/tools"
PATH=$work/tools/bin:$PATH
pip install --quiet auditwheel patchelf wheel
pip wheel --quiet --no-deps --wheel-dir "$work/plain" . "${@:2}"
auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl

# The libraries that went in need their licences beside them.
wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl
for package in libfmt-dev libhwy-dev libtbb-dev; do
  cp "/usr/share/doc/$package/copyright" "$(echo "$work"/unpacked/*/*.dist-info)/licenses/${package%-dev}"
done
cp /usr/share/common-licenses/Apache-2.0 "$work"/unpacked/*/*.dist-info/licenses
mkdir -p dist
wheel pack --dest-dir dist "$work"/unpacked/*
