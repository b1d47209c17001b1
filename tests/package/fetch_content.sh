source "$(dirname "$0")/common.sh"
make_repository
run_consumer -DLDPC_URL="file://$PWD/repository" -DCMAKE_UNITY_BUILD=ON
