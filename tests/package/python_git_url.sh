source "$(dirname "$0")/common.sh"
make_repository

python3 -m venv venv
venv/bin/pip install --quiet "git+file://$PWD/repository"
first_block docs/python.md python | venv/bin/python
