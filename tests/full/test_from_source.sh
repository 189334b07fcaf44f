#!/usr/bin/env bash
# A new user's commands work in a fresh copy of the source: ./dev, and building and packing by hand.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

needs git ccache dpkg-shlibdeps file
unpack_source source
mkdir tools home

# Nothing is installed outside the scratch folder.
printf '#!/bin/sh\nDESTDIR=%s/root exec "$@"\n' "$scratch" >tools/sudo
ln -s "$(type -P false)" tools/apt-get
chmod +x tools/sudo
export PATH=$scratch/tools:$PATH HOME=$scratch/home CCACHE_DIR=$scratch/cache

# follows PAGE NUMBER [PATTERN]: runs a block of commands in the copy, or its lines that match.
follows() {
    example "$1" sh "$2" | grep -E "${3:-}" >commands.sh
    runs env -C source bash -e "$scratch/commands.sh"
}

# The folder keeps these settings, which save time.
runs cmake -S source -B source/build -DCMAKE_BUILD_TYPE=None -DTOROID_TESTS=OFF \
    -DCMAKE_C_COMPILER_LAUNCHER=ccache

follows ../README.md 1 demo
prints '^Plan +256 boxes'
[[ -s source/build/ocean.png ]] || fail "the demo drew nothing"

follows ../README.md 3 cmake
runs root/usr/local/bin/toroid --version
follows install.md 1
runs home/.local/bin/toroid --version
follows install.md 2
runs ls source/toroid_*.deb source/toroid-*.tar.gz

runs source/dev reference
runs git -C source diff --exit-code
runs source/dev test '^tile_exact$'
prints '0 tests failed out of 1$'
