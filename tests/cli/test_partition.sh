#!/usr/bin/env bash
# toroid partition, afresh and from an earlier plan, and toroid verify on its plans.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

hill 24 32 >hill.csv
succeeds partition hill.csv --parts 6 -o plan.json --owners owners.npy --picture plan.svg
prints '^Grid +hill.csv'
prints '^ +24x32: 768 cells of total weight [0-9,]+$'
prints '^Halo +6 per cut edge \(the mean cell weight'
prints '^Plan +6 boxes$'
prints '^Cost +[0-9,]+, the load of part [0-5], the heaviest: [0-9.]+% compute, [0-9.]+% halo$'
prints '^Bound +[0-9]'
prints '^Gap '
prints '^Gain +[0-9.]+% lighter than the equal split into 2x3'
prints '^Wrote +owners.npy'
omits 'Hint|ended early'
holds '.cost == ([.parts[].load] | max) and .lower_bound <= .cost and (.boxes | length) == 6' plan.json
grep -q '</svg>' plan.svg || fail "the picture is not whole"
for threads in 1 3; do
    succeeds partition hill.csv --parts 6 --json --threads $threads
    cmp out plan.json || fail "$threads threads gave another plan"
done

succeeds partition hill.csv --method jagged --parts 5 --effort fast
prints '^Plan +5 boxes, jagged$'
succeeds partition hill.csv --parts 3 --min-width 2 --effort fast -o wide.json
succeeds partition hill.csv --from wide.json --method free --connected --effort fast
prints '^Plan +3 parts of any shape$'
succeeds partition mesh:3x4 --method free --parts 3 --exact
prints 'proven optimal'
succeeds partition hill.csv --grid 2x3 --effort fast
prints '^Plan +6 tiles, rectilinear, on a process grid of 2x3$'
prints 'rectilinear plan on this process grid'
printf '1,1,0,0\n1,1,1,1\n' >coast.csv
succeeds partition coast.csv --holes --grid 2x2 --drop-land --tiles fms --land-halo 0
prints '^Plan +3 tiles, .*; 1 land tile dropped$'
prints 'no plan of equal tiles on this process grid costs less'
omits 'Hint'
succeeds partition coast.csv --grid 2x2 --drop-land --wrap --max-cells 4
prints '^Hint +--drop-land found no land'
prints '^Hint +--wrap does nothing'
prints 'under these constraints'
fails 2 'under --min-width the grid has room for 1 part, not 2' partition hill.csv --parts 2 --min-width 20
hill 100 3 >points.csv
succeeds partition points.csv --parts 2 --effort fast
prints '^Hint .*--bins'
echo '1,-2,3' >>points.csv
fails 2 'particles, give --bins' partition points.csv --parts 2
printf '%%%%MatrixMarket matrix coordinate pattern general\n4 4 3\n1 1\n2 4\n4 3\n' >matrix.mtx
succeeds partition matrix.mtx --grid 2x2 -o matrix.json
prints '4x4: 3 entries$'
prints '^Halo +0 per cut edge'
succeeds verify matrix.json

succeeds partition torus:4x4 --parts 1
prints '16 cells of total weight 16; periodic along axis 0 and axis 1'
prints 'proven optimal'
succeeds partition hill.csv --parts 6 --halo 1,2.5 --neighbour-cost 9 --time-limit 0 -o stopped.json
prints '^Halo +1, 2.5 per cut edge, by axis, and 9 per neighbour$'
prints '% latency$'
succeeds verify stopped.json

# Weights from values: 2 + 8 x |value|, under a mask.
printf '0,0.5,9\n-1,0.25,0\n' >ice.csv
printf '1,1,0\n1,1,1\n' >mask.csv
succeeds partition ice.csv --mask mask.csv --weight 2,8 --parts 1 -o ice.json
prints '5 cells of total weight 24, and 1 hole$'
fails 2 '--cells' partition ice.csv --parts 1

printf '0,4,0,0\n0,0,1,2\n0,0,0,0\n0,0,0,0\n' >thin.csv
succeeds partition thin.csv --holes --weight 1,1 --parts 2 -o thin.json
holds '.problem.cells == 3 and .problem.total_weight == 10' thin.json
succeeds verify thin.json
succeeds partition thin.csv --parts 2 -o thin.json
holds '.problem.halo == [7 / 16, 7 / 16]' thin.json
succeeds verify thin.json
# In the first release --weight undid --holes, and that halo was 0.
succeeds partition thin.csv --weight 1,1 --parts 2 --json
jq '.options.holes = true' out >first.json
succeeds verify first.json
succeeds partition thin.csv --halo 0 --parts 2 --json
jq 'del(.options.halo)' out >first.json
succeeds verify first.json

fails 2 '--variable was not applied' partition hill.csv --parts 2 --variable depth
fails 2 '--time was not applied' sweep hill.csv --parts 2,3 --time 0
fails 2 '--bins was not applied' score mesh:4x4 --cuts 0,2/0 --bins 4x4
fails 2 '--header was not applied' partition owners.npy --parts 2 --header row
succeeds partition owners.npy --parts 2 --mask hill.csv --header none --effort fast

succeeds partition mesh:8x8 --grid 2x2 --speeds 4,1,1,4 --exact -o seated.json
prints 'on this process grid with the processors in this order costs less'
holds '.bound_method | endswith("with the processors in this order")' seated.json
succeeds partition mesh:8x8 --parts 4 --speeds 4,1,1,4 --effort fast
omits 'in this order'

succeeds verify plan.json
prints 'is a valid partition plan'
succeeds verify plan.json --json
holds ".cost == $(jq .cost plan.json)"
for change in '.cost -= 1' '.lower_bound = .cost + 1' '.boxes[0].size[0] -= 1' '.options.halo = [1]' \
    '.parts[2].neighbours[0] += 1' '.options["max-cells"] = 128' '.options["min-width"] = [12]'; do
    jq "$change" plan.json >changed.json
    fails 1 'changed.json is rejected' verify changed.json
done
hill 24 32 12 >moved.csv
fails 1 'not what the plan was made from' verify plan.json moved.csv
mkdir elsewhere
mv ice.csv mask.csv ice.json elsewhere
succeeds verify elsewhere/ice.json

succeeds partition moved.csv --from plan.json --move-cost 0 -o next.json
prints '^Rebalanced +[0-9.]+% lighter than the earlier plan'
prints '^Moves +[0-9]+ cells with [0-9.]+% of the weight, in [0-9]+ transfers'
holds '.rebalance | .moved_cells == ([.moves[].cells] | add)' next.json
succeeds verify next.json
fails 2 "keeps the earlier plan's 6 parts" partition moved.csv --from plan.json --parts 7
fails 2 'for a 24x32 grid' partition torus:8x8 --from plan.json
fails 2 'needs --from' partition moved.csv --parts 6 --move-cost 1
succeeds info torus:4x4 -o info.json
fails 2 'no partition plan' partition moved.csv --from info.json
# The new grid is read as the old one was, unless that is taken back.
succeeds partition elsewhere/ice.csv --from elsewhere/ice.json -o ice.json
holds '.problem.total_weight == 24' ice.json
succeeds verify ice.json
succeeds partition elsewhere/ice.csv --from elsewhere/ice.json --mask= --json
holds '.problem.total_weight == 98'
printf '0.1,0.1\n0.9,0.2\n2.5,0.7\n' >points.csv
succeeds partition points.csv --bins 2x2 --domain 0:2,0:1 --periodic 1,0 --parts 2 -o points.json
succeeds partition points.csv --from points.json -o again.json
succeeds verify again.json

head -c 1000 owners.npy >short.npy
fails 2 'short.npy' partition short.npy --parts 2
fails 2 'more parts than cells' partition hill.csv --parts 769
fails 2 'did you mean --periodic?' partition hill.csv --parts 2 --perodic 0,1
fails 3 'cannot write missing/plan.json' partition hill.csv --parts 2 -o missing/plan.json
fails 2 'give --parts P' partition hill.csv
fails 2 'makes 6 parts, not the 5' partition hill.csv --grid 2x3 --parts 5
fails 2 'absent.csv' partition absent.csv --parts 2

echo 1 2 >speeds.txt
cp hill.csv hill.svg
masked=(partition elsewhere/ice.csv --weight 1 --parts 2)
fails 2 'would be overwritten' partition hill.csv --parts 2 --owners ./hill.csv
fails 2 'would be overwritten' partition hill.svg --parts 2 --picture hill.svg
fails 2 'would be overwritten' partition hill.csv --parts 2 --speeds speeds.txt -o speeds.txt
fails 2 'would be overwritten' partition hill.csv --parts 2 --edge-weights ,moved.csv -o moved.csv
fails 2 'would be overwritten' partition hill.csv --parts 2 --edge-weights moved.csv:x, -o moved.csv
fails 2 'would be overwritten' "${masked[@]}" --mask mask.csv -o elsewhere/mask.csv
fails 2 'would be overwritten' partition elsewhere/ice.csv --from ice.json --owners elsewhere/mask.csv
fails 2 'would be overwritten' export ice.json -o elsewhere/mask.csv
succeeds partition hill.csv --parts 2 --speeds speeds.txt --json
holds '.options.speeds == [1, 2]'

ocean=(partition "$TOROID_SOURCE/examples/ocean.nc" --cells below:0 --weight "1,0.01" --parts 16 --effort fast)
if ! "$TOROID" "${ocean[@]}" >out 2>err; then
    grep -q 'has no NetCDF' err || fail "the shipped grid was refused"
    exit 0
fi
prints '42,754 cells .* 22,046 holes; periodic along longitude, as the file says$'
succeeds "${ocean[@]}" -o wraps.json
holds '.problem.periodic == [0, 1] and .options.periodic == [0, 1]' wraps.json
succeeds verify wraps.json
succeeds "${ocean[@]}" --periodic 0,0 -o open.json
omits periodic
# The first release cut such a file as open, and recorded no option.
jq 'del(.options.periodic)' open.json >first.json
succeeds verify first.json
succeeds partition "${ocean[1]}" --from first.json --effort fast -o next.json
holds '.problem.periodic == [0, 0]' next.json
succeeds verify next.json
fails 2 '--header was not applied' "${ocean[@]}" --header row
jq '.options.variable = "depth"' plan.json >named.json
succeeds partition moved.csv --from named.json --effort fast
head -c 50000 "$TOROID_SOURCE/examples/ocean.nc" >short.nc
fails 2 'short.nc' partition short.nc --cells below:0 --weight 1 --parts 2

# Trying every set of cuts must end, though some of them break --max-size and none meets the caps.
printf '1,0,1,0\n0,0,1,1\n0,0,0,1\n' >islands.csv
narrow=(islands.csv --parts 4 --periodic '0,1' --holes --fold T --halo 0.5 --land-weight 0
    --max-cells '1,2,5,2' --max-size 2 --effort fast)
succeeds partition "${narrow[@]}" --exact --json
holds '.cost == 5 and .optimal'
fails 2 'there is no rectilinear plan' partition "${narrow[@]}" --method rectilinear
