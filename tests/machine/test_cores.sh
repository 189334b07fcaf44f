#!/usr/bin/env bash
# The inside of a host: ranks with several cores, hardware threads, kinds of core, and GPUs' CPUs.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"
unset SLURM_JOB_NODELIST SLURMD_NODENAME

# places ARGUMENT...: saves plan.json, which must verify. Warnings are left in the file `warned`.
places() {
    exits 0 place "$@" --json
    mv out plan.json
    mv err warned
    succeeds verify plan.json
}

warns() { grep -q "^toroid: warning: .*$1" warned || fail "no warning has $1"; }
is_quiet() { [[ ! -s warned ]] || fail "a needless warning: $(<warned)"; }

# has_slots LIST: the rankfile has these slots, in any order.
has_slots() {
    succeeds export plan.json --as rankfile
    [[ $(sed -n 's/^rank.*slot=//p' out | sort -n | xargs) == "$1" ]] || fail "the slots are not $1"
}

commands() {
    succeeds export plan.json --as "$1" --command "${@:3}"
    grep -qF -- "$2" out || fail "the command lacks $2"
}

# numa CPUS CPUS: the output of numactl -H for two nodes.
numa() {
    printf 'node 0 cpus: %s\nnode 1 cpus: %s\nnode distances:\nnode 0 1\n0: 10 32\n1: 32 10\n' "$@"
}

places --machine nodes --nodes a,b --slots 2 --cores-per-rank 3 --pattern stencil:4
has_slots '0-2 0-2 3-5 3-5'
commands slurm 'arbitrary -c 3 --threads-per-core=1 PROGRAM'
commands hydra '-bind-to core:3 PROGRAM'
commands cray '--nodelist=a,b -c 3 --threads-per-core=1 PROGRAM'
places --machine mesh:2 --slots 2 --cores-per-rank 3 --pattern summa:2x2
commands blacs '-np 4 --host a:6,b:6 --map-by ppr:2:node:PE=3 --bind-to core PROGRAM' --nodes a,b
printf ',h:0,h:1\nh:0,0,1\nh:1,1,0\n' >probed.csv
fails 2 'its rows are single cores' place --machine probed.csv --cores-per-rank 2 --pattern stencil:1
printf ',h:0,h:2\nh:0,0,1\nh:2,1,0\n' >probed.csv
places --machine probed.csv --pattern summa:1x2
fails 2 'launch with --as rankfile' export plan.json --as blacs --command

# Cray's slots follow the hosts' names, and fill each host.
places --machine nodes --nodes n10,n9,n11 --slots 2 --pattern stencil:5:0
commands cray 'plane=2 -N 3 --ntasks-per-node=2 --nodelist=n9,n10,n11 PROGRAM'
succeeds export plan.json --as cray
[[ $(xargs <out) == '2,3 0,1 4' ]] || fail "the order is not that of the sorted hosts"
places --machine nodes --nodes n2,n3,n1 --slots 2 --pattern stencil:5:0
fails 2 'puts 1 rank on n1 and 2 on another' export plan.json --as cray

# Hardware threads.
numa '0 1 2 6 7 8' '3 4 5 9 10 11' >threads.txt
places --machine threads.txt --pattern stencil:6
has_slots '0 1 2 3 4 5'
warns 'hardware threads'
places --machine threads.txt --cores-per-rank 3 --pattern stencil:4
commands slurm 'arbitrary --cpu-bind=mask_cpu:'
places --machine threads.txt --threads-per-core 2 --pattern stencil:6
holds '.processors == 6' plan.json
is_quiet
places --machine threads.txt --threads-per-core 1 --pattern stencil:6
has_slots '0 1 2 6 7 8'
warns 'NUMA nodes idle.* 1 of 2'
numa '0 1 2 3' '4 5 6 7' >adjacent.txt
places --machine adjacent.txt --threads-per-core 2 --pattern stencil:4
has_slots '0 2 4 6'
fails 2 'cannot be cores of 3 threads' place --machine adjacent.txt --threads-per-core 3 --pattern stencil:2
fails 2 'applies only to the output of numactl' place --machine tree:4 --threads-per-core 2 --pattern stencil:2
numa '0 2 4 6 8 10' '1 3 5 7 9 11' >alternating.txt
places --machine alternating.txt --threads-per-core 1 --cores-per-rank 3 --pattern stencil:4:0
has_slots '0,2,4 1,3,5 6,8,10 7,9,11'
commands slurm '-c 3 --threads-per-core=1 --cpu-bind=mask_cpu:0x15,0x540,0x2a,0xa80 PROGRAM'
commands hydra '-bind-to user:0+2+4,6+8+10,1+3+5,7+9+11 PROGRAM'
jq '.machine.cpus_of_rank[0] = "0 slot=1"' plan.json >edited.json
fails 2 'no list of numbers' export edited.json --as rankfile
exits 1 verify edited.json

# GPUs and their CPUs.
tr ' ' '\t' >gpus.txt <<'END'
 GPU0 GPU1 GPU2 NIC0 CPU_Affinity NUMA_Affinity
GPU0 X NV4 NV4 SYS 4-7,12-15 1
GPU1 NV4 X NV4 SYS 4-7,12-15 1
GPU2 NV4 NV4 X PIX 0-3,8-11 0
NIC0 SYS SYS PIX X
END
sed -i 's/_/ /g' gpus.txt
places --machine gpus.txt --pattern stencil:3
holds '.machine.cpus_of_rank == ["4-7,12-15", "4-7,12-15", "0-3,8-11"]' plan.json
commands cuda "rmaps_rank_file_physical 1 --rankfile rankfile sh -c '. ./cuda.sh"
commands slurm '--cpu-bind=mask_cpu:0xf0f0,0xf0f0,0xf0f sh -c'
jq 'del(.machine.cpus_of_rank)' plan.json >released.json
succeeds verify released.json
places --machine gpus.txt --ranks-per-gpu 2 --cores-per-rank 1 --threads-per-core 2 --pattern stencil:6
has_slots '0 1 4 5 6 7'
succeeds export plan.json --as cuda
prints 'DEVICES=0,0,1,1,2,2$'
fails 2 'GPU1 has 4 cores near it' place --machine gpus.txt --cores-per-rank 3 --threads-per-core 2 --pattern stencil:2
sed 's/4-7,12-15/8-15/; s/0-3,8-11/0-7/' gpus.txt >adjacent.txt
places --machine adjacent.txt --cores-per-rank 2 --threads-per-core 2 --pattern stencil:3
has_slots '0,2 8,10 12,14'
is_quiet
sed 's/8-15/0-7/' adjacent.txt >unclear.txt
places --machine unclear.txt --threads-per-core 2 --pattern stencil:3
warns 'side by side'
sed 's/0-3,8-11//' gpus.txt >blank.txt
places --machine blank.txt --pattern stencil:3
holds '.machine | has("cpus_of_rank") | not' plan.json
warns 'no rank is bound'

# Two NUMA nodes of four cores. The arguments are further elements of the XML.
host() {
    local sets='cpuset="%s" complete_cpuset="%s" nodeset="%s" complete_nodeset="%s"'
    # shellcheck disable=SC2059
    object() { printf "<object type=\"$1\" os_index=\"$2\" $sets>\n" "$3" "$3" "$4" "$4"; }
    echo '<?xml version="1.0" encoding="UTF-8"?>'
    echo '<topology version="2.0">'
    object Machine 0 0xff 0x3
    for node in 0 1; do
        object Package $node "$(printf 0x%x $((15 << 4 * node)))" 0x$((node + 1))
        object NUMANode $node "$(printf 0x%x $((15 << 4 * node)))" 0x$((node + 1))
        echo '</object>'
        for core in $(seq $((4 * node)) $((4 * node + 3))); do
            object Core "$core" "$(printf 0x%x $((1 << core)))" 0x$((node + 1))
            object PU "$core" "$(printf 0x%x $((1 << core)))" 0x$((node + 1))
            echo '</object></object>'
        done
        echo '</object>'
    done
    printf '%s\n' '</object>' "$@" '</topology>'
}
host >even.xml
if ! "$TOROID" place --machine even.xml --pattern stencil:2 >out 2>err; then
    grep -q 'has no hwloc' err && exit 0
fi
prints '^Warning +the ranks leave NUMA nodes idle'
places --machine even.xml --cores-per-rank 2 --pattern stencil:4
has_slots '0-1 2-3 4-5 6-7'
holds '.cost == 2 * (2 * 10 + 2 * 20)' plan.json
is_quiet
places --machine even.xml --cores-per-rank 3 --pattern stencil:2
has_slots '0-2 4-6'
commands slurm 'arbitrary --cpu-bind=mask_cpu:0x7,0x70 PROGRAM'
jq '.machine.spare_cores = false' plan.json >edited.json
exits 1 verify edited.json
fails 2 'no 9 cores in a row' place --machine even.xml --cores-per-rank 9 --pattern stencil:1
succeeds partition mesh:16x16 --machine even.xml --cores-per-rank 4 --effort fast -o plan.json
has_slots '0-3 4-7'
succeeds verify plan.json
SLURM_JOB_NODELIST='j[1-2]' SLURMD_NODENAME=j2 places --machine local --pattern stencil:1
holds '.machine.hosts == ["j2"]' plan.json

# The first six cores are slow, and the last two fast.
host '<cpukind cpuset="0x3f" forced_efficiency="0"/>' '<cpukind cpuset="0xc0" forced_efficiency="1"/>' >hybrid.xml
places --machine hybrid.xml --pattern summa:2
has_slots '6 7'
holds '.fastest_processors == 2 and .optimal' plan.json
jq '.processor_of_rank = [4, 5] | .machine |= (.unit_of_rank = [4, 5] | .cpu_of_rank = [4, 5])' plan.json >edited.json
exits 1 verify edited.json
places --machine hybrid.xml --pattern stencil:8
warns '6 of the ranks run on slower cores'
places --machine hybrid.xml --pattern stencil:2 --speeds 8x1
has_slots '0 1'
succeeds partition mesh:16x16 --machine hybrid.xml --parts 2 -o plan.json
has_slots '6 7'
succeeds verify plan.json
places --machine hybrid.xml --slots 2 --pattern stencil:2
warns 'leaves faster ones idle'

# The two fast cores are further from each other than the first two are.
host '<cpukind cpuset="0x77" forced_efficiency="0"/>' '<cpukind cpuset="0x88" forced_efficiency="1"/>' >apart.xml
for method in boxes rectilinear free; do
    succeeds partition mesh:16x16 --machine apart.xml --parts 2 --method $method --effort fast -o plan.json
    holds '.cost <= .equal_split.cost' plan.json
    has_slots '3 7'
    succeeds verify plan.json
done

# A rank is as slow as its slowest core.
host '<cpukind cpuset="0x1e" forced_efficiency="0"/>' '<cpukind cpuset="0xe1" forced_efficiency="1"/>' >mixed.xml
places --machine mixed.xml --cores-per-rank 4 --pattern stencil:1
holds 'has("fastest_processors") | not' plan.json
