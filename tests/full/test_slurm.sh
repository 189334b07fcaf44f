#!/usr/bin/env bash
# A real Slurm reads the exports, and starts each rank on the host that the plan names.
# shellcheck source=tests/full/slurm_cluster.sh
source "$(dirname "$0")/slurm_cluster.sh"
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

printf '%s\n' 'SwitchName=s0 Nodes=n[01-05]' 'SwitchName=s1 Nodes=n[06-10],node[1-4]' \
    'SwitchName=top Switches=s[0-1]' >topology.conf
start_slurm 'n[01-10],node[1-4]' CPUs=20 TopologyPlugin=topology/tree
PATH=$build:$PATH
ln -s "$TOROID_SOURCE/examples" examples
cat >model <<'END'
#!/bin/sh
echo "${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID} $SLURMD_NODENAME"
END
chmod +x model

# in_job HOSTS SCRIPT [FLAG...]. salloc outlives any other signal while srun waits for CPUs.
in_job() {
    local flags=("${@:3}")
    runs timeout -s KILL 300 salloc --quiet --nodelist "$1" "${flags[@]:---exclusive}" \
        bash -e "$2" </dev/null
}

# ran_as_planned PLAN: `out` holds each rank and its host.
ran_as_planned() {
    jq -r '.machine | .hosts as $hosts | .host_of_rank | to_entries[] | "\(.key) \($hosts[.value])"' \
        "$1" >expected
    grep -E '^[0-9]+ n' out | sort -n | cmp -s - expected || fail "the ranks are not on their hosts"
}

# The manual's way from a grid to srun. Inside the job, toroid takes the job's nodes.
{ example place.md sh | grep -B2 'as slurm' && example export.md sh | grep srun; } >job.sh
in_job 'n[01-10]' job.sh
ran_as_planned plan.json

# A plan that fills its hosts unevenly and leaves some out, on the topology that Slurm prints.
scontrol show topology >shown.txt
succeeds partition examples/ocean.nc --cells below:0 --weight 1 --parts 70 --effort fast -o parts.json
succeeds place --machine shown.txt --slots 20 --pattern parts.json --effort fast -o plan.json
succeeds export plan.json --as slurm -o hostfile --command
sed 's|PROGRAM|./model|' out >job.sh
in_job 'n[01-10],node[1-4]' job.sh
ran_as_planned plan.json

# Cray MPICH gives slot s the rank that its file lists at s, so srun must fill the hosts in turn.
# fills_in_turn CORES [FLAG...]
fills_in_turn() {
    succeeds place --machine nodes --nodes 'n[08-10]' --slots 4 --cores-per-rank "$1" \
        --pattern stencil:5x2 -o plan.json
    succeeds export plan.json --as cray -o order --command
    sed 's|PROGRAM|./model|' out >job.sh
    in_job 'n[08-10]' job.sh "${@:2}"
    sort -n out | cut -d ' ' -f 2 >slots
    tr , '\n' <order | paste -d ' ' - slots >out
    ran_as_planned plan.json
}
fills_in_turn 1
fills_in_turn 3
fills_in_turn 1 --nodes 3 --ntasks-per-node 4

# The tutorial's rankfile. Open MPI is shown 16 cores on each node, and binds to none of them.
if command -v mpirun.openmpi >/dev/null; then
    succeeds partition examples/ocean.nc --cells below:0 --weight 1 --machine nodes \
        --nodes 'node[1-4]' --slots 16 --effort fast -o parts.json
    example tutorial.md sh | grep -E 'parts.json --as rankfile|mpirun .* ./model' >job.sh
    allow_many_ranks
    export OMPI_MCA_oob_tcp_if_include=lo HWLOC_SYNTHETIC='package:1 core:16 pu:1' TMPDIR=$PWD
    in_job 'node[1-4]' job.sh
    ran_as_planned parts.json
fi

# A shape avoids the nodes that sinfo lists, and sbatch takes its node list.
runs salloc --immediate=60 --no-shell --nodelist 'n[01-02]' --nodes 2
runs scontrol update NodeName=n04 State=drain Reason=test
example shape.md sh 1 >job.sh
runs bash -e job.sh
holds '.problem.busy == 3' shape.json
succeeds export shape.json --as nodelist
runs timeout -s KILL 300 sbatch --wait --nodelist "$(<out)" --nodes 4 --output hosts --wrap 'scontrol show hostnames'
jq -r '.cells[] | "n0\(. + 1)"' shape.json | cmp -s - hosts || fail "the job ran on $(xargs <hosts)"
