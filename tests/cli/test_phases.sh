#!/usr/bin/env bash
# Several phases, and a cap for each part.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

printf '4,4,0,0\n4,4,0,0\n' >a.csv
printf '0,0,3,3\n0,0,3,0\n' >b.csv
printf '0,0,0,0\n1,1,1,1\n' >rows.csv
both=(a.csv --phases b.csv --holes --halo 1)

# A cell exists where either phase has one, and each phase pays for the three cut edges.
succeeds score "${both[@]}" rows.csv -o plan.json --picture plan.svg
prints '^Cost +20, the sum of the phases'
prints '^Phase 1 +9, the load of part 0, the heaviest: 66.7% compute, 33.3% halo$'
holds '.problem.cells == 7 and [.phases[].loads] == [[11, 11], [9, 6]]' plan.json
holds '[.parts[].load] == [20, 17] and .inputs[1].role == "phase 1"' plan.json
grep -q 'Loads in phase 1' plan.svg || fail "the picture lacks a phase"
succeeds verify plan.json
succeeds score "${both[@]}" rows.csv --combine max --json
holds '.cost == 11'
succeeds sweep "${both[@]}" --parts 1,2 --combine max --json
holds '.rows[0].cost == 16 and .rows[0].speedup == 1'

# The mask removes a cell from every phase, whatever it holds there.
printf '1,1,1,0\n1,1,1,1\n' >mask.csv
printf '0,0,3,-5\n0,0,3,0\n' >negative.csv
succeeds partition a.csv --phases negative.csv --mask mask.csv --parts 1 --json
holds '.problem.cells == 7 and .cost == 22'
fails 2 'phase 1: cell (0, 3) holds -5' partition a.csv --phases negative.csv --parts 1

succeeds partition a.csv --from plan.json --json
holds '.rebalance.earlier_cost == 20 and (.phases | length) == 2'
succeeds partition a.csv --from plan.json --phases= --json
holds '.phases == null'
jq '.phases[1].loads[1] = 5' plan.json >changed.json
fails 1 'phases' verify changed.json
cp b.csv kept.csv
cp rows.csv b.csv
fails 1 'the weights of phase 1 are not what the plan was made from' verify plan.json
cp kept.csv b.csv

fails 2 '--combine has no meaning without --phases' partition a.csv --parts 2 --combine max
fails 2 '--exact has no proof for --method boxes with --phases' partition "${both[@]}" --parts 2 --exact
fails 2 'none empty' partition a.csv --parts 2 --phases b.csv,
fails 2 'no meaning for particles' partition a.csv --parts 2 --phases b.csv --bins 2x2x2x2 \
    --domain 0:9,0:9,0:9,0:9
fails 2 'would be overwritten' partition "${both[@]}" --parts 2 --owners b.csv

# Boxes are never costlier than those made for one phase, or for the sum.
hill 18 24 >west.csv
hill 18 24 12 >east.csv
paste -d, west.csv east.csv |
    awk -F, '{ for (j = 1; j <= 24; j++) printf "%d%s", $j + $(j + 24), j < 24 ? "," : "\n" }' >sum.csv
for method in boxes jagged rectilinear; do
    asked=(--parts 6 --halo 3 --method "$method" --effort fast)
    succeeds partition west.csv --phases east.csv "${asked[@]}" -o phased.json
    for single in west east sum; do
        succeeds partition $single.csv "${asked[@]}" --owners owners.csv
        succeeds score west.csv owners.csv --phases east.csv --halo 3 --json
        holds ".cost >= $(jq .cost phased.json)"
    done
done

# Where the phases lie apart, each free part needs a piece of both.
awk 'BEGIN { for (i = 0; i < 48; i++) for (j = 0; j < 16; j++) {
    printf "%d%s", 20 * (i < 16), j < 15 ? "," : "\n" >"north.csv"
    printf "%d%s", 20 * (i >= 32), j < 15 ? "," : "\n" >"south.csv" } }'
# Boxes can only be balanced in both by running from north to south.
for method in boxes jagged; do
    succeeds partition north.csv --phases south.csv --parts 8 --halo 1 --method $method --json
    holds '.cost == 2 * (640 + 2 * 48)'
done
for threads in 1 3; do
    succeeds partition north.csv --phases south.csv --parts 8 --halo 1 --method free --effort fast \
        --threads $threads -o free$threads.json
done
holds '.cost <= 1.15 * 2 * 640' free1.json
holds ".owners == $(jq -c .owners free3.json)" free1.json

echo 70 16 12 >caps.txt
for method in boxes jagged rectilinear free; do
    succeeds partition mesh:94 --parts 3 --speeds 5,3,8 --halo 0 --max-cells caps.txt --method $method \
        -o caps.json
    holds '[.parts[].cells] == [66, 16, 12] and .optimal' caps.json
    succeeds verify caps.json
done
jq '.options["max-cells"] = [70, 12, 16]' caps.json >changed.json
fails 1 'part 1 holds 16 cells' verify changed.json
fails 2 '--max-cells lists 2 caps for 3 parts' partition mesh:9 --parts 3 --max-cells 2x5
fails 2 '3 parts cannot hold 9 cells' partition mesh:9 --parts 3 --max-cells 2x1,6
fails 2 'takes whole numbers' partition mesh:9 --parts 3 --max-cells 4.5
fails 2 'cannot go with --drop-land' partition mesh:9 --parts 2 --max-cells 5,6 --drop-land
