#!/usr/bin/env bash
# toroid place, and toroid verify on its plans. The launchers' files are in tests/machine.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"
unset SLURM_JOB_NODELIST

# places CONDITION MACHINE PATTERN ARGUMENT...: plan.json meets the condition, and verifies.
places() {
    succeeds place --machine "$2" --pattern "$3" --effort fast "${@:4}" -o plan.json
    holds "$1" plan.json
    "$TOROID" verify plan.json >verified 2>err || fail "the plan for $3 is rejected"
}

places '.cost == 1536 and .optimal and .default_costs.sum == 1792' torus:4x4x4 summa:8x8 \
    --picture plan.svg
prints '^Gain +14.3% below the default order \(1,792\)$'
prints 'proven optimal'
omits '^Warning'
grep -q 'The default order costs 1,792' plan.svg || fail "the picture lacks the default order"
places '.default_order and .processor_of_rank == [range(16)]' tree:4x4:10,1 summa:4x4
prints '^Plan +keep the default order.*none is better$'
places '.grid == [3, 4] and .cost == 60' tree:12:1 summa:12
places '.lower_bound > .cost / 2' tree:8x32 summa:4096 --slots 16 --broadcast tree
for objective in max congestion; do
    places '.lower_bound > .cost / 2' tree:8x32 summa:4096 --slots 16 --broadcast tree \
        --objective "$objective"
done
# The ranks of a node take its slots in order.
for machine in tree:2x3 mesh:2x3; do
    places '(.default_order | not) and (.processor_of_rank | group_by(. / 7 | floor) |
        all(map(. % 7) == [range(length)]))' "$machine" stencil:6x6 --slots 7
done
places '.cost == 56 and .costs.flat_sum == 96' torus:2x4 summa:1x8 --broadcast ring
places '.cost == 8 and .objective == "max"' torus:2x4 summa:1x8 --broadcast ring --objective max
places '.cost == 8 and .default_costs.congestion == 16 and .optimal' nodes stencil:8x8:0,0 \
    --nodes 'n[1-4]' --slots 16 --objective congestion
prints '^Launch +toroid export plan.json --as slurm'

# Sends are cheap only from 0 to 3 and from 3 to 2, so processor 1 is left out.
printf '0,9,9,1\n9,0,9,9\n9,9,0,9\n9,9,2,0\n' >machine.csv
printf '0,5,0\n0,0,3\n0,0,0\n' >traffic.csv
printf '%%%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 5\n2 3 3\n' >traffic.mtx
mkdir run
printf '# POINT TO POINT\nE\t0\t1\t4 bytes\t1 msgs sent\nI\t0\t1\t1 bytes\t1 msgs sent\n' >run/a.0.prof
printf 'E\t1\t2\t3 bytes\t1 msgs sent\n# COLLECTIVES\nC\t1\t0\t99 bytes\t1 msgs sent\n' >run/a.1.prof
printf '# POINT TO POINT\n' >run/a.2.prof
for pattern in traffic.csv traffic.mtx run run/a run/a.1.prof; do
    places '.cost == 11 and .processor_of_rank == [0, 3, 2]' machine.csv "$pattern" --exact
done
prints '4 processors, 1 to spare'
printf '3\n\n0 1 7\n1 0 2\n7 2 0\n\n0 0 5\n0 0 1\n5 1 0\n' >small.dat
places '.cost == 14 and .optimal' small.dat small.dat

# A ring is shortest as a square, which needs the slow axis.
places '.cost == 8 and .worse == ["congestion"]' mesh:2x4 stencil:4 --bandwidths 1,10
prints '^Warning +congestion is worse .* --objective congestion$'

# With blocks of 25 entries and 250 multiply-adds each, 8 sends of cost 1 and 4 steps.
places '.time.plan == {serial: 700, parallel: 600} and .time.uniform == .time.plan' tree:4:1 \
    summa:2x2 --matrix-order 10 --compute-cost 2
prints '^Time +600 with sends in parallel, 700 one at a time: this plan$'

# From a grid to a host file.
hill 24 24 >hill.csv
succeeds partition hill.csv --parts 12 --effort fast -o parts.json
printf 'SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n3\nSwitchName=top Switches=a,b\n' >topology.conf
places '.ranks == 12 and .lower_bound > .cost / 2 and .cost <= .default_costs.sum' topology.conf parts.json --slots 4
succeeds export plan.json --as slurm
[[ $(sort out | uniq -c | xargs) == "4 n1 4 n2 4 n3" ]] || fail "each node should have four ranks"

# Large parts stay on the fast processors, though mixing them with the small ones would send less.
succeeds partition mesh:40x40 --parts 8 --speeds 4x20,4x1 --effort fast -o unequal.json
hosts=(--nodes 'n[1-6]' --slots 2)
places '(.processor_of_rank[:4] | sort) == [0, 1, 2, 3] and (.processor_of_rank | max) == 7 and
    .optimal and .speed_of_rank == [20, 20, 20, 20, 1, 1, 1, 1]' nodes unequal.json "${hosts[@]}"
prints '^Speeds +each rank stays'
prints '4 processors of unknown speed left free'
prints 'no placement at these speeds costs less'
omits 'not the cores'
jq '.processor_of_rank[0] = 11' plan.json >forged.json
fails 1 'processor 11, which has another speed' verify forged.json
jq 'del(.speed_of_rank)' plan.json >forged.json
fails 1 'other traffic or speeds' verify forged.json
# A plan that names no speeds, as those of the first release, is among all placements.
jq 'del(.options.speeds)' unequal.json >equal.json
places '.optimal and (has("speed_of_rank") | not)' nodes equal.json "${hosts[@]}"
succeeds verify plan.json unequal.json
places '(.processor_of_rank[:4] | sort) == [8, 9, 10, 11] and (.default_order | not) and
    .default_processor_of_rank == [8, 9, 10, 11, 0, 1, 2, 3]' nodes unequal.json "${hosts[@]}" \
    --speeds 8x1,4x20 --objective congestion --picture plan.svg
places '(.processor_of_rank[:4] | sort) == [1, 3, 5, 7]' nodes unequal.json "${hosts[@]}" \
    --speeds 1,20,1,20,1,20,1,20,4x3
prints 'sets the hosts but not the cores'
jq '.options.speeds = [range(9) | 1]' unequal.json >unused.json
places 'has("speed_of_rank") | not' mesh:8 unused.json
jq '.options.speeds |= .[1:]' unequal.json >short.json
fails 2 'do not cover its 8 parts' place --machine mesh:8 --pattern short.json
fails 2 'part 3, which was made for speed 20: "speeds" lists 3' place --machine torus:8 \
    --pattern unequal.json --speeds 3x20,5x1
fails 2 'lists 6 speeds, but the machine has 12' place --machine nodes "${hosts[@]}" \
    --pattern unequal.json --speeds 2x20,4x1
fails 2 "give the grid's shape" place --machine torus:4 --pattern summa:4 --speeds 1,1,2,2
places '.default_order and .optimal' torus:5x6 stencil:6x5 --speeds "$(seq -s, 30)" \
    --objective congestion

# A part stays on a device with its own cap, though the parts 0 and 2 would rather be side by side.
succeeds partition mesh:12 --parts 4 --max-cells 5,1,5,1 --effort fast -o capped.json
jq '.parts |= [.[] | .neighbours = [] | .edges = [] | .traffic = []] |
    .parts[0] += {neighbours: [2], edges: [1], traffic: [1]}' capped.json >pair.json
places '.cost == 2 and .optimal and .cap_of_rank == [5, 1, 5, 1] and
    [.processor_of_rank[] % 2] == [0, 1, 0, 1] and (.processor_of_rank | max) == 3' mesh:6 pair.json
prints '2 processors of unknown cap left free'
jq '.processor_of_rank = [0, 2, 1, 3]' plan.json >forged.json
fails 1 'processor 2, which has another speed or cap' verify forged.json
places '.cost == 2 and (.processor_of_rank | min) == 2' mesh:6 pair.json --speeds 2x3,4x1
places '.optimal' nodes pair.json --nodes 'n[1-2]' --slots 2
prints 'sets the hosts but not the cores'
jq '.options["max-cells"] = [5, 5, 5, 5]' pair.json >alike.json
places '.cost == 1 and (has("cap_of_rank") | not)' mesh:6 alike.json

# The inputs are found beside the plan, and a stand-in must be the same traffic.
places '.cost == 11' machine.csv traffic.csv
mkdir moved
mv plan.json machine.csv traffic.csv moved
succeeds verify moved/plan.json --json
holds '.job == "verify" and .cost == 11'
succeeds verify moved/plan.json traffic.mtx
printf '0,5,0\n0,0,4\n0,0,0\n' >other.csv
fails 1 'the hashes differ' verify moved/plan.json other.csv
fails 2 'only a partition has a grid' export moved/plan.json other.csv --as cray
printf '9,0,1\n0,0,5\n1,3,0\n' >labelled.csv
places '.ranks == 2' mesh:3 labelled.csv --header both
succeeds verify plan.json labelled.csv

# rejected EDIT WORDS
rejected() {
    jq "$1" plan.json >forged.json
    fails 1 "$2" verify forged.json
}

places '.optimal | not' torus:3x9 summa:3x7
rejected '.cost -= 1' '"cost"'
rejected '.optimal = true' '"optimal"'
rejected '.lower_bound += 1 | del(.gap)' 'claims a lower bound'
rejected '.default_costs.sum += 1' '"default_costs.sum"'
rejected '.worse += ["sum"]' '"worse"'
rejected '.processor_of_rank[1] = .processor_of_rank[0]' 'which an earlier rank has'
rejected '.processor_of_rank[0] = 27' 'which does not exist'
rejected '.processor_of_rank |= .[1:]' 'must list 21 processors'

fails 2 'give --machine and --pattern' place --machine torus:4x4
fails 2 '25 ranks, but the machine only 16' place --machine torus:4x4 --pattern summa:5x5
fails 2 'write summa:8x8' place --machine torus:4x4 --pattern summa:2x2x2
fails 2 'is a machine' place --machine torus:4x4 --pattern torus:4x4
fails 2 'a partition plan is a --pattern' place --machine parts.json --pattern topology.conf
fails 2 'max needs a pattern such as summa' place --machine torus:4 --pattern stencil:4 --objective max
fails 2 '"broadcast" needs a pattern' place --machine torus:4 --pattern stencil:4 --broadcast ring
fails 2 'needs a machine with links' place --machine moved/machine.csv --pattern summa:2x2 \
    --objective congestion
fails 2 'needs "matrix-order"' place --machine torus:4 --pattern summa:2x2 --compute-cost 1
printf '0,1\n-2,0\n' >bad.csv
fails 2 'bad.csv' place --machine torus:4 --pattern bad.csv
grep -q 'from rank 1 to rank 0 is -2' err || fail "the message does not name the pair"
printf '0,4,2\n1,0,2\n' >bad.csv
fails 2 'the matrix must be square' place --machine torus:4 --pattern bad.csv
printf 'E\t2\t0\tmany bytes\n' >run/a.2.prof
fails 2 'a.2.prof: line 1' place --machine torus:4 --pattern run
rm run/a.1.prof
fails 2 'a.1.prof' place --machine torus:4 --pattern run
