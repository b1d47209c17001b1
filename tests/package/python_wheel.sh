# Builds a wheel over the library as already compiled, and installs it in a clean environment.
source "$(dirname "$0")/common.sh"
python3 -c 'import nanobind, scikit_build_core' || skip "no nanobind or scikit-build-core"

python3 -m pip wheel --quiet --no-build-isolation --no-deps "$SOURCE" \
  --config-settings cmake.define.LDPC_BUILD_DIR="$BUILD" \
  --config-settings cmake.define.CMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG"
python3 -m venv --without-pip "$workspace/venv"
python3 -m pip --python "$workspace/venv/bin/python" install --quiet --no-compile ldpc_minsum-*.whl
python3 -m zipfile --extract ldpc_minsum-*.whl "$workspace/wheel"
