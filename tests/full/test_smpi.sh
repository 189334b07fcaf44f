#!/usr/bin/env bash
# libtoroid_mpi builds with SimGrid's smpicc, and partitions a grid on 1,024 simulated ranks.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"

command -v smpicc >/dev/null || skip "SimGrid is not installed"
sources=("$TOROID_SOURCE"/mpi/*.c "$TOROID_SOURCE"/mpi/distributed/*.c)

# compile PROGRAM SOURCE...
compile() {
    smpicc -O1 -Wall -Werror -I"$TOROID_SOURCE"/{include,src,mpi} "${sources[@]}" "${@:2}" \
        "$(dirname "$TOROID")/libtoroid.a" -ljansson -lz -lpng -fopenmp -o "$1" >out 2>err ||
        fail "smpicc failed on $1"
}

compile spread "$TOROID_SOURCE/bench/mpi/spread.c"
compile probe "$TOROID_SOURCE/mpi/program/probe.c"
compile heat "$TOROID_SOURCE"/examples/mpi/{heat,ocean,example}.c

# simulate RANKS PROGRAM ARGUMENT...
simulate() {
    TMPDIR=$PWD smpirun -np "$1" -platform "$TOROID_SOURCE/bench/mpi/cluster.xml" \
        --cfg=smpi/privatization:no --cfg=smpi/simulate-computation:no --cfg=smpi/host-speed:1Gf \
        --cfg=network/model:CM02 --log=root.thres:error "${@:2}" >out 2>err || fail "${*:2} failed"
}

simulate 1 ./spread serial 640 960 64 effort=fast
read -r serial _ <out
simulate 1024 ./spread verified 640 960 64 effort=fast
read -r cost bound _ <out
((bound <= serial && 100 * cost <= 103 * serial)) || fail "the serial plan costs $serial"

# The exchange and the move have code of their own for SimGrid. A wrong cell fails the run.
hill 24 40 | sed -E 's/[0-9]+/-&0/g' >sea.csv
simulate 5 ./heat ocean=sea.csv radius=6 drift=40 effort=fast
prints '^Cells moved +[1-9]'

# A route has two links of 1 microsecond and 10 Gb/s each.
simulate 7 ./probe links.csv
awk -F, 'NR > 1 && $3 > 1.9e-6 && $3 < 2.1e-6 && $4 > 1.1e9 && $4 < 1.3e9 { right++ }
    END { exit right != 21 }' links.csv || fail "the probe measured: $(<links.csv)"
succeeds place --machine links.csv --slots 2 --pattern summa:2x7
