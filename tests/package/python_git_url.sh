source "$(dirname "$0")/common.sh"
make_repository

python3 -m venv venv
venv/bin/pip install --quiet --no-compile "git+file://$PWD/repository" \
  --config-settings cmake.define.CMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG"
first_block docs/python.md python | venv/bin/python
