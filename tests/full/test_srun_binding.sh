#!/usr/bin/env bash
# srun binds each rank as the exported command says.
# shellcheck source=tests/full/slurm_cluster.sh
source "$(dirname "$0")/slurm_cluster.sh"
# shellcheck source=tests/machine/binding.sh
source "$(dirname "$0")/../machine/binding.sh"

[[ $(env -u OMP_NUM_THREADS nproc) == $(nproc --all) ]] || skip "Slurm needs all of the CPUs"
succeeds export plan.json --as slurm
start_slurm "$(head -n 1 out)" "$(slurmd -C | grep -o 'CPUs=.*ThreadsPerCore=[0-9]*')" \
    TaskPlugin=task/affinity

# launch CHECK PLAN
launch() {
    succeeds export "$2" --as slurm -o hostfile --command
    read -ra words < <(sed 's/ PROGRAM.*//' out)
    "$1" salloc --quiet --exclusive --nodes 1 env "${words[@]}"
}

launch binds_as_planned plan.json
((ranks == 1)) || launch binds_both_cores wide.json
