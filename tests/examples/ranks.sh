# shellcheck shell=bash
# Starts the MPI examples on this machine, with Open MPI.
# shellcheck source=tests/cli/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/support.sh"

programs=$(dirname "$TOROID")/examples/mpi
mpirun=$(command -v mpirun.openmpi) || skip "Open MPI is not installed"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_odls_base_sigkill_timeout=0
export HWLOC_COMPONENTS=-gl,-opencl OPENBLAS_NUM_THREADS=1 TMPDIR=$PWD
# Open MPI does not free all that it takes.
ASAN_OPTIONS+=:detect_leaks=0

# launch RANKS PROGRAM ARGUMENT...
launch() {
    [[ -x $programs/$2 ]] || skip "the example $2 was not built"
    "$mpirun" --oversubscribe -np "$1" "$programs/$2" "${@:3}" >out 2>err
}

# agrees VALUES RANKS PROGRAM ARGUMENT...: so many values are compared with the serial result.
agrees() {
    launch "${@:2}" || fail "${*:3} failed on $2 ranks"
    prints "^Wrong values +0 of $1\$"
}

# refuses WORDS RANKS PROGRAM ARGUMENT...
refuses() {
    ! launch "${@:2}" || fail "${*:3} succeeded on $2 ranks"
    grep -qF -- "$1" err || fail "${*:3}: the message lacks \"$1\""
}

# Six processors in two groups, which are neither the rows nor the columns of a grid.
awk 'BEGIN {
    for (a = 0; a < 6; a++)
        for (b = 0; b < 6; b++)
            printf "%d%s", a == b ? 0 : (a < 2 || a == 5) == (b < 2 || b == 5) ? 1 : 50, b < 5 ? "," : "\n"
}' >groups.csv
