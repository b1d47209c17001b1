# The shared library exports every function of the C headers, and nothing that no public header names.
source "$(dirname "$0")/common.sh"

nm --dynamic --defined-only --demangle --just-symbols "$(find "$prefix" -name libldpc-minsum.so)" >symbols
diff <(grep '^ldpc_' symbols | sort) \
  <(grep -hoP '^LDPC_API .*?\Kldpc_\w+(?=\()' "$prefix"/include/ldpc/*.h | sort)

! grep -vP '^(ldpc_|((vtable|typeinfo|typeinfo name) for )?ldpc::)' symbols ||
  fail "foreign symbols are exported"
for name in $(grep -oP '^[\w ]*ldpc::\K[\w:]+' symbols | tr -s : '\n' | sort -u); do
  grep -rqw "$name" "$prefix/include" || fail "$name is exported, but is in no public header"
done
