#!/usr/bin/env bash
# toroid-probe writes a machine that `toroid place` reads, and whose plans can be exported.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"

program=$(dirname "$TOROID")/toroid-probe
[[ -x $program ]] || skip "toroid was built without MPI"
MPIEXEC=$(sed -n 's/^MPIEXEC_EXECUTABLE:[A-Z]*=//p' "$(dirname "$TOROID")/CMakeCache.txt")
command -v "$MPIEXEC" >/dev/null || skip "MPI's launcher is not installed"
export MPIEXEC

# probes STATUS RANKS ARGUMENT...; MPI itself leaks.
probes() {
    local status=0
    ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 bash "$TOROID_SOURCE/tests/mpi/launch.sh" \
        "$2" "$program" "${@:3}" >out 2>err || status=$?
    ((status == $1)) || fail "toroid-probe ${*:3}: exit status $status, not $1"
}

probes 0 4 links.csv --message-size 4096
[[ $(wc -l <links.csv) == 7 ]] || fail "links.csv does not list the six pairs"
succeeds place --machine links.csv --message-size 4096 --pattern summa:2x2 -o plan.json
holds '.processors == 4 and .cost > 0' plan.json
succeeds export plan.json --as rankfile -o rankfile
[[ $(grep -c '^rank [0-3]=.* slot=[0-3]$' rankfile) == 4 ]] || fail "the rankfile lacks a rank"

probes 2 2 other.csv --message-size=many
[[ $(grep -c '^toroid-probe: .*many' err) == 1 && ! -e other.csv ]] || fail "expected one message"
probes 0 1 alone.csv
succeeds place --machine alone.csv --slots 4 --pattern summa:2x2
probes 0 1 --help
prints '^Usage'

nm -D --defined-only "$(dirname "$TOROID")/libtoroid_mpi.so" | awk '{print $NF}' | sort >exported
cat "$TOROID_SOURCE"/include/toroid/*.h | grep -v '^#' | tr '\n' ' ' |
    grep -oE 'TOROID_(MPI_)?API [^(;]*\(' | grep -oE 'toroid_[a-z0-9_]+\($' | tr -d '(' | sort >declared
diff declared exported >out || fail "the exported symbols (>) are not those declared (<)"
