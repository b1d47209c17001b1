source "$(dirname "$0")/common.sh"
need dpkg-shlibdeps
need file
dpkg-query --show libhwy-dev libfmt-dev || skip "the dependencies are not installed packages"

cpack --config "$BUILD/CPackConfig.cmake" -B .
[[ $(dpkg-deb --field ldpc_*.deb Depends) == *libhwy* ]]
dpkg-deb --extract ldpc_*.deb unpacked
unpacked/usr/bin/ldpc info ft8

use_library_in "$PWD/unpacked"
$CC "$SOURCE/examples/decode.c" $(pkg-config --cflags --libs ldpc) -o decode
./decode
