#!/usr/bin/env bash
# CPack's .deb names its dependencies, and what it holds runs.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

needs dpkg-deb dpkg-shlibdeps file
runs cpack --config "$build/CPackConfig.cmake" -B packages
runs dpkg-deb --field packages/toroid_*.deb
prints "^Version: $("$TOROID" --version | cut -d ' ' -f 2)$"
prints '^Depends: .*libjansson'
omits '^Depends: .*toroid'
runs dpkg-deb --extract packages/toroid_*.deb root

TOROID=root/usr/bin/toroid
succeeds partition torus:8x8 --parts 4 --json
holds '.cost == 32'
[[ -f root/usr/include/toroid/toroid.h ]] || fail "the headers are missing"
[[ -f root/usr/lib/python3/dist-packages/toroid/libtoroid.so ]] || fail "Python has no library"
