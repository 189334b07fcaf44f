#!/usr/bin/env bash
# The shared library exports what the public headers declare, and nothing else.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"

library=$(dirname "$TOROID")/libtoroid.so
command -v nm >/dev/null || skip "nm is not installed"
[[ $(uname) == Linux ]] || skip "the test reads an ELF library"

nm -D --defined-only "$library" | awk '{print $NF}' | sort >exported
cat "$TOROID_SOURCE"/include/toroid/*.h | grep -v '^#' | tr '\n' ' ' |
    grep -oE 'TOROID_API [^(;]*\(' | grep -oE 'toroid_[a-z0-9_]+\($' | tr -d '(' | sort >declared
grep -qx toroid_partition declared || fail "the headers were not read"
diff declared exported >out || fail "the exported symbols (>) are not those declared (<)"
