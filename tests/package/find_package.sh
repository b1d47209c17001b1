source "$(dirname "$0")/common.sh"
run_consumer
