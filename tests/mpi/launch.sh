#!/usr/bin/env bash
# launch.sh RANKS PROGRAM [ARGUMENT...]: starts ranks on this machine only, however few its cores.
# MPIEXEC names the launcher, of Open MPI or of MPICH.
set -euo pipefail

launcher=${MPIEXEC:-mpirun}
if ! command -v "$launcher" >/dev/null; then
    echo "skipped: $launcher is not installed"
    exit 77
fi
TMPDIR=$(mktemp -d)
trap 'rm -rf "$TMPDIR"' EXIT
export TMPDIR HWLOC_COMPONENTS=-gl,-opencl OMP_NUM_THREADS=1
# A rank whose test fails must end the job, or the others would wait for it.
export CMOCKA_TEST_ABORT=1

if [[ $("$launcher" --version 2>&1) == *HYDRA* ]]; then
    UCX_TLS=self,sm "$launcher" -launcher fork -iface lo -hosts localhost -n "$@" </dev/null
else
    "$launcher" --allow-run-as-root --oversubscribe --bind-to none --host "localhost:$1" \
        --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo \
        --mca mpi_yield_when_idle 1 -np "$@" </dev/null
fi
