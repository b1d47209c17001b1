# Usage: python_example.sh FILE SIZE MODULE...
source "$(dirname "$0")/common.sh"
[[ -d $workspace/wheel ]] || skip "the Python package was not built"
for module in "${@:3}"; do python3 -c "import $module" || skip "no $module"; done

PYTHONPATH=$workspace/wheel python3 "$SOURCE/examples/$1" "$2"
