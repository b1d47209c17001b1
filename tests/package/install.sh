# Installs, and then moves the install: every other test uses it where it was not made.
mktemp -d >"$BUILD/package-workspace"
source "$(dirname "$0")/common.sh"

cmake --install "$BUILD" --prefix "$workspace/first" >/dev/null
mv "$workspace/first" "$prefix"

! grep -rIF -e "$SOURCE/" -e "$BUILD/" -e "$workspace/first" "$prefix" ||
  fail "an installed file names a folder that users don't have"
! readelf --dynamic "$prefix"/bin/* $(find "$prefix" -name libldpc-minsum.so) | grep -F "$BUILD" ||
  fail "an installed binary looks for libraries in the build folder"
[[ $("$prefix/bin/ldpc" codes | wc -l) == 337 ]]
