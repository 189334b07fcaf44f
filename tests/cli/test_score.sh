#!/usr/bin/env bash
# toroid score.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

printf '1,2,3\n4,5,6\n' >grid.csv
printf '0,0,1\n0,1,1\n' >owners.csv
succeeds score grid.csv owners.csv --halo 2 -o score.json --picture score.svg
prints '^Scored +2 parts of any shape$'
prints '^Cost +20, the load of part 1, the heaviest: 70.0% compute, 30.0% halo$'
grep -q '</svg>' score.svg || fail "the picture is not whole"
succeeds verify score.json
succeeds score grid.csv --cuts 0/0,2 --halo 2 -o cuts.json
prints '^Scored +2 tiles, rectilinear, on a process grid of 1x2$'
prints '^Cost +16,'
succeeds verify cuts.json
succeeds partition grid.csv --from cuts.json --method boxes --json
holds '.rebalance.earlier_cost == 16'

# The mask is the grid's alone: a part file lists only the cells that it leaves.
printf '1,1,0\n1,1,1\n' >mask.csv
printf '0\n0\n0\n1\n1\n' >grid.part
succeeds score grid.csv grid.part --mask mask.csv --edge-weights grid.csv,grid.csv --json
holds '[.parts[].load] == [13, 17]'
printf '1\n1\n2\n1\n2\n2\n' >from_one.part
succeeds score grid.csv from_one.part
prints '3 parts of any shape; 1 holds no cell'

hill 20 30 >hill.csv
succeeds partition hill.csv --cells above:1 --parts 5 --effort fast --owners owners.npy -o plan.json
succeeds score hill.csv owners.npy --cells above:1 --json
holds ".parts == $(jq -c .parts plan.json)"
fails 2 'if the cell is a hole' score hill.csv owners.npy

fails 2 'either a file of owners' score grid.csv
fails 2 'either a file of owners' score grid.csv owners.csv --cuts 0/0
fails 2 "the grid's shape, 2x3" score grid.csv grid.part
fails 2 'the owners: ' score grid.csv absent.part
fails 2 '--cuts: the cuts of axis 1' score grid.csv --cuts 0/0,3
fails 2 'needs a file of owners' score grid.csv --cuts 0/0 --owner-variable owner
fails 2 'would be overwritten' score grid.csv owners.csv -o owners.csv
