#!/usr/bin/env bash
# The manual's commands record a program, and toroid reads what they write.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

needs mpicc mpirun.openmpi
[[ -e $build/libtoroid_record.so ]] || skip "toroid was built without MPI"
install_toroid
allow_many_ranks
export PATH=$prefix/bin:$PATH OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-gl,-opencl TMPDIR=$PWD

# Each rank computes for 20 ms, and sends 1000 bytes to the next.
cat >solver.c <<'END'
#include <mpi.h>
#include <time.h>
int main(int argc, char **argv)
{
    int rank, ranks;
    char halo[1000] = "";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 50;) {
    }
    MPI_Sendrecv_replace(halo, 1000, MPI_CHAR, (rank + 1) % ranks, 0, (rank + ranks - 1) % ranks, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
END
runs mpicc solver.c -o solver
ln -s solver model

hill 80 90 >weights.csv
example fit.md sh 1 | sed "s|/usr/local/lib|$libraries|" >fit.sh
runs bash -e fit.sh
[[ $(grep -c '^to [0-9]* bytes 1000 messages 1$' own.record) == 12 ]] || fail "a message is missing"
succeeds verify next.json

example place.md sh | grep -E '^mkdir|pml_monitoring' | sed 's/^mpirun/& -np 2/' >monitor.sh
runs bash -e monitor.sh
succeeds place --machine mesh:2 --pattern run --json
holds '.cost >= 2000'
