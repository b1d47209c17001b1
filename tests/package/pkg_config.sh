source "$(dirname "$0")/common.sh"
use_library_in "$prefix"
cp "$SOURCE/examples/decode.c" .

$CC -std=c99 -Wall -Wpedantic -Werror decode.c $(pkg-config --cflags --libs ldpc) -o shared
./shared

static_flags=$(pkg-config --cflags --libs --static ldpc)
$CC decode.c ${static_flags/-lldpc-minsum/-l:libldpc-minsum.a} -o static
./static
! readelf --dynamic static | grep libldpc || fail "the static program needs the shared library"
