#!/usr/bin/env bash
# libtoroid_record records programs in C, Fortran and Python, and fails none.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"

build=$(dirname "$TOROID")
library=$build/libtoroid_record.so
[[ -f $library ]] || skip "toroid was built without MPI"
[[ $(readelf -d "$library") != *asan* ]] || skip "a sanitized library cannot be preloaded"
MPIEXEC=$(sed -n 's/^MPIEXEC_EXECUTABLE:[A-Z]*=//p' "$build/CMakeCache.txt")
compiler=$(sed -n 's/^MPI_C_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
command -v "$MPIEXEC" >/dev/null || skip "MPI's launcher is not installed"
export MPIEXEC
sources=$TOROID_SOURCE/tests/mpi

# records RANKS [NAME=VALUE...] PROGRAM...
records() {
    last_run=("$@")
    bash "$sources/launch.sh" "$1" env "LD_PRELOAD=$library" "${@:2}" >out 2>err ||
        fail "the program failed: ${*:2}"
}

# has RANK LINE...: these are all the rank's partners.
has() {
    awk -v rank="$1" '$1 == "rank" { own = $2 == rank; next } own' toroid.record | sort >found
    printf '%s\n' "${@:2}" | sort | diff - found >out || fail "rank $1 has other partners"
}

# took SECONDS: rank r worked for that and 0.02 x (r + 1) by its CPU clock, besides waiting. In a
# virtual machine that clock also counts a stall of the host, so a run that misses is repeated.
took() {
    for _ in 1 2 3 4 5; do
        awk -v more="$1" '$1 == "rank" { miss = $4 - more - 0.02 * ($2 + 1); good += miss > -0.005 && miss < 0.015 }
            END { exit good != 4 }' toroid.record && return
        records "${last_run[@]}"
    done
    cp toroid.record out
    fail "wrong times"
}

"$compiler" "$sources/recorded.c" -o recorded 2>err || fail "the program does not compile"
records 4 ./recorded
[[ ! -s err ]] || fail "the recorder complained"
prints 'reorder 1: 0 1 2 3'
has 1 'to 2 bytes 1687 messages 10' 'to 0 bytes 2007 messages 2' 'to 3 bytes 7 messages 1' \
    'from 3 bytes 16 messages 1'
took 0.1
grep -qE "^rank 0 .* collectives 24 host $(uname -n) cpus [0-9][-,0-9]*$" toroid.record ||
    fail "rank 0 lacks its host or its CPUs"
succeeds place --machine torus:4 --pattern toroid.record --json
holds ".cost == 4 * (1687 + 2007 + 2 * (7 + 16))"

later=('to 2 bytes 1347 messages 6' 'to 0 bytes 2007 messages 2' 'to 3 bytes 7 messages 1'
    'from 3 bytes 16 messages 1')
records 4 TOROID_RECORD_SKIP=1 ./recorded
has 1 "${later[@]}"
took 0

# On this machine, only ranks 0 and 2, 2 and 1, and 1 and 3 are near each other.
printf '%s\n' 0,9,1,9 9,0,1,1 1,1,0,9 9,1,9,0 >machine.csv
records 4 TOROID_REORDER=machine.csv ./recorded control
prints 'reorder 0: 0 1 2 3'
prints 'reorder 1: (0 2 1 3|3 1 2 0)'
has 1 "${later[@]}"

# Whatever goes wrong, the program runs and no other file is touched.
cp machine.csv kept.csv
records 4 TOROID_RECORD=kept.csv TOROID_REORDER=absent.csv ./recorded
cmp kept.csv machine.csv || fail "a file was overwritten"
{ grep -q 'holds something else' err && grep -q "keeps MPI's order" err; } || fail "no warning"
prints 'reorder 1: 0 1 2 3'
records 1 ./recorded : -n 3 ./recorded
fails 2 'rank 1 of 4 is missing' place --machine torus:4 --pattern toroid.record

for binding in CLASSIC MODERN; do
    command -v "${compiler/mpicc/mpifort}" >/dev/null || break
    "${compiler/mpicc/mpifort}" "-D$binding" "$sources/recorded.F90" -o fortran 2>err ||
        fail "the Fortran program does not compile"
    rm toroid.record
    records 2 ./fortran
    has 1 'to 0 bytes 240 messages 3'
    grep -q '^rank 0 .* collectives 1 ' toroid.record || fail "the barrier was not seen"
done

# Python loads MPI late, and locally. Debian's has Open MPI, so under MPICH it only has to run.
if /usr/bin/python3 -c 'import mpi4py' 2>/dev/null && command -v mpirun.openmpi >/dev/null; then
    rm toroid.record
    MPIEXEC=mpirun.openmpi records 2 /usr/bin/python3 -c 'from mpi4py import MPI
other = 1 - MPI.COMM_WORLD.rank
MPI.COMM_WORLD.Sendrecv_replace(bytearray(50), other, source=other)'
    if [[ $(ldd "$build/libtoroid_mpi.so") == *libmpich* ]]; then
        grep -q 'another MPI' err || fail "no warning of the other MPI"
    else
        has 1 'to 0 bytes 50 messages 1'
    fi
fi
