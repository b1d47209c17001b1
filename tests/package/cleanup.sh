source "$(dirname "$0")/common.sh"
rm -r "$workspace" "$BUILD/package-workspace"
