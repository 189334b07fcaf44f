#!/usr/bin/env bash
# From a placement to the files of launchers, the summary's commands and the picture.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"
unset SLURM_JOB_NODELIST

# gives TEXT ARGUMENT...: the export is TEXT, with | for each line's end.
gives() {
    succeeds export "${@:2}"
    [[ $(tr '\n' '|' <out) == "$1|" ]] || fail "toroid export ${*:2}: expected $1"
}

# ordered LIST ARGUMENT...: saves as plan.json a placement whose processors are LIST, for a machine
# whose hosts are named later.
ordered() {
    succeeds place "${@:2}" --effort fast --json
    jq ".processor_of_rank = $1" out >plan.json
}

# hosted HOSTS UNITS ARGUMENT...: the same for a machine that names its hosts.
hosted() {
    succeeds place "${@:3}" --effort fast --json
    jq ".machine.host_of_rank = $1 | .machine.unit_of_rank = $2" out >plan.json
}

ordered '[4,5,0,2,3,1]' --machine mesh:3 --slots 2 --pattern summa:2x3
hosts=(--nodes 'n[1-3]')
gives 'rank 0=n3 slot=0|rank 1=n3 slot=1|rank 2=n1 slot=0|rank 3=n2 slot=0|rank 4=n2 slot=1|rank 5=n1 slot=1' \
    plan.json --as rankfile "${hosts[@]}"
gives 'n3|n3|n1|n2|n2|n1' plan.json --as slurm "${hosts[@]}"
gives 'n3:2|n1:1|n2:2|n1:1' plan.json --as hydra "${hosts[@]}"
gives '2,5|3,4|0,1' plan.json --as cray "${hosts[@]}"
gives '2,5,3,4,0,1' plan.json --as cray
gives '2 3|4 2|5 3|0 1' plan.json --as blacs
gives 'mpiexec -f machinefile -n 6 PROGRAM' plan.json --as hydra --command "${hosts[@]}"
succeeds export plan.json --as cray --command "${hosts[@]}"
prints '^MPICH_RANK_REORDER_METHOD=3 srun -n 6 .*--ntasks-per-node=2 --nodelist=n1,n2,n3 PROGRAM$'
gives 'MPICH_RANK_REORDER_METHOD=3 srun -n 6 --distribution=plane=2 -N 3 --ntasks-per-node=2 PROGRAM' \
    plan.json --as cray --command
succeeds place --machine tree:2x3 --pattern stencil:6 -o even.json
gives 'MPICH_RANK_REORDER_METHOD=3 srun -n 6 --distribution=block:block PROGRAM' even.json --as cray --command
succeeds place --machine tree:2x3 --pattern stencil:4:0 -o spare.json
fails 2 'how many ranks a host gets' export spare.json --as cray --command
# With -o, the file gets the form, and the command names that file.
gives 'mpirun -np 6 --rankfile my.ranks PROGRAM  # Open MPI 5: --map-by rankfile:file=my.ranks' \
    plan.json --as rankfile --command -o my.ranks "${hosts[@]}"
[[ $(head -n 1 my.ranks) == 'rank 0=n3 slot=0' ]] || fail "the rankfile was not written"
gives 'mpiexec -f a/b -n 6 PROGRAM' plan.json --as hydra --command --form-file a/b "${hosts[@]}"
fails 2 'cannot name the file' export plan.json --as slurm --command -o 'a;b' "${hosts[@]}"
[[ ! -e 'a;b' ]] || fail "a refusal left a file"
SLURM_JOB_NODELIST='j[7-9]' gives 'j9|j9|j7|j8|j8|j7' plan.json --as slurm
SLURM_JOB_NODELIST='j[7-9]' gives 'n3|n3|n1|n2|n2|n1' plan.json --as slurm "${hosts[@]}"
SLURM_JOB_NODELIST=a,b gives '2 3|4 2|5 3|0 1' plan.json --as blacs
SLURM_JOB_NODELIST=a,b fails 2 'the list is SLURM_JOB_NODELIST' export plan.json --as slurm
fails 2 'list them with --nodes' export plan.json --as slurm
fails 2 'equal shares' export plan.json --as slurm --nodes a,b
fails 2 'is no host name' export plan.json --as slurm --nodes 'a,b,c#d'
fails 2 'as a keyword' export plan.json --as rankfile --nodes a,b,slot
fails 2 'are not GPUs' export plan.json --as cuda "${hosts[@]}"
jq '.processor_of_rank[0] = 5' plan.json >twice.json
fails 2 'two ranks on processor 5' export twice.json --as blacs

# With processors to spare.
ordered '[5,0,4]' --machine mesh:3 --slots 2 --pattern stencil:3
fails 2 'puts 1 rank on n1 and 2 on another' export plan.json --as cray "${hosts[@]}"
fails 2 'leaves processors out' export plan.json --as cray
fails 2 'no grid of two axes' export plan.json --as blacs

# A matrix of one host is in the system's CPU numbers.
printf '0,1,2\n1,0,3\n2,3,0\n' >cpus.csv
ordered '[2,0,1]' --machine cpus.csv --pattern stencil:3
gives 'SLURM_HOSTFILE=hostfile srun -n 3 --distribution=arbitrary --cpu-bind=map_cpu:2,0,1 PROGRAM' \
    plan.json --as slurm --command --nodes h
gives 'mpiexec -f machinefile -n 3 -bind-to user:2,0,1 PROGRAM' plan.json --as hydra --command --nodes h
succeeds export plan.json --as rankfile --command --nodes h
prints 'rmaps_rank_file_physical 1'
hosted '[0,1,0,1]' '[0,1,1,0]' --machine cpus.csv --units cpu --nodes a,b --pattern stencil:4
succeeds export plan.json --as slurm --command
prints 'sets the hosts but not the cores'
fails 2 'place again with --nodes' export plan.json --as slurm --nodes c,d
SLURM_JOB_NODELIST=c,b,a gives 'a|b|a|b' plan.json --as slurm
SLURM_JOB_NODELIST=a,c fails 2 'rank 1 on b, which is not among' export plan.json --as slurm
SLURM_JOB_NODELIST=a,c gives 'a|b|a|b' plan.json --as slurm --nodes all
jq '.machine.hosts[0] = "a slot=9"' plan.json >edited.json
fails 2 'is no host name' export edited.json --as rankfile

# GPUs, in the order of the local ranks.
printf '\tGPU0\tGPU1\tGPU2\nGPU0\tX\tSYS\tNV2\nGPU1\tSYS\tX\tSYS\nGPU2\tNV2\tSYS\tX\n' >gpus.txt
hosted '[0,0]' '[2,0]' --machine gpus.txt --pattern stencil:2
gives 'export CUDA_DEVICE_ORDER=PCI_BUS_ID|export CUDA_VISIBLE_DEVICES=2,0' plan.json --as cuda
SLURM_JOB_NODELIST=j1 gives 'j1|j1' plan.json --as slurm
SLURM_JOB_NODELIST='j[1-2]' gives 'localhost|localhost' plan.json --as slurm
fails 2 'use --as cuda' export plan.json --as rankfile
hosted '[0,1,0,1]' '[2,1,0,2]' --machine gpus.txt --nodes a,b --pattern stencil:4
succeeds export plan.json --as cuda -o cuda.sh
devices_on() { SLURMD_NODENAME=$1 sh -c '. ./cuda.sh && printenv CUDA_VISIBLE_DEVICES' 2>err; }
[[ $(devices_on a) == 2,0 && $(devices_on b.cluster) == 1,2 ]] || fail "wrong GPUs"
! devices_on c || fail "a host that is not in the plan got GPUs"

# The pipeline, from a grid to a host file.
cat >topology.conf <<'END'
SwitchName=s0 Nodes=left[01-03]
SwitchName=s1 Nodes=right[01-02]
SwitchName=top Switches=s[0-1]
END
hill 40 60 >weights.csv
succeeds partition weights.csv --parts 20 --effort fast -o parts.json
succeeds place --machine topology.conf --slots 4 --pattern parts.json --effort fast -o "it's mine.json" \
    --picture picture.svg
prints '^ +SLURM_HOSTFILE=hostfile srun -n 20 --distribution=arbitrary PROGRAM$'
toroid() { "$TOROID" "$@"; }
eval "$(sed -n 's/^Launch *//p' out)" >/dev/null
[[ $(sort hostfile | uniq -c | awk '{printf "%s:%s ", $2, $1}') == \
"left01:4 left02:4 left03:4 right01:4 right02:4 " ]] || fail "the host file is not four ranks a node"
for words in 'Default order: cost' 'Plan: the processors' 'near left01' '>19<'; do
    grep -qF "$words" picture.svg || fail "the picture lacks $words"
done

# Inside a Slurm job.
export SLURM_JOB_NODELIST='right02,left[02-03]'
succeeds place --machine topology.conf --pattern stencil:3 --json
holds '.machine.hosts == ["right02", "left02", "left03"]'
fails 2 'the list is SLURM_JOB_NODELIST' place --machine torus:4x4 --pattern stencil:3
succeeds place --machine topology.conf --pattern stencil:3 --nodes all --json
holds '.processors == 5'
