#!/usr/bin/env bash
# SUMMA and the tiled product give the serial result, wherever their ranks and blocks are.
# shellcheck source=tests/examples/ranks.sh
source "$(dirname "$0")/ranks.sh"

agrees 3600 1 summa order=60
agrees 3600 3 summa order=60 plan=0 broadcast=ring
agrees 3600 5 summa order=60 broadcast=tree machine=probe message-size=1024
for broadcast in flat ring; do
    agrees 3600 6 summa order=60 broadcast=$broadcast machine=groups.csv
    prints '^Communication share +0\.'
done
refuses "the order must be a multiple of 2" 2 summa order=7
refuses "the machine has 6 processors" 2 summa machine=groups.csv

agrees 3136 6 tiled blocks=7 size=8 speeds=2x35,9,3x2
agrees 3136 6 tiled blocks=7 size=8 hosts=4x0,2x1
agrees 3136 2 tiled blocks=7 size=8 plan=0
# The slowest rank gets no block.
agrees 576 3 tiled blocks=3 size=8 speeds=100,20,1 scheme=free
refuses "one speed for each of the 2 ranks" 2 tiled speeds=1,2,3
