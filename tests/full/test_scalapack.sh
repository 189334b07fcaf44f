#!/usr/bin/env bash
# ScaLAPACK takes the map of a placed grid, and its product is the serial one.
# shellcheck source=tests/examples/ranks.sh
source "$(dirname "$0")/../examples/ranks.sh"

agrees 10000 6 pdgemm order=100 size=16 machine=groups.csv
prints '^Reordered +1$'
agrees 10000 1 pdgemm order=100
# One block, so that two ranks hold nothing.
agrees 100 3 pdgemm order=10
