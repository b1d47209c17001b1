source "$(dirname "$0")/common.sh"
[[ -d $workspace/wheel ]] || skip "the Python package was not built"
python3 -c 'import pytest' || skip "no pytest"

export PYTHONPATH=$workspace/wheel
python3 -m pytest -ra -p no:cacheprovider "$SOURCE/python/tests"
