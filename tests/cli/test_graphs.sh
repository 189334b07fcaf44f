#!/usr/bin/env bash
# Graphs through the program: the summary, part files, pictures and MPAS meshes.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

lattice 12 16 >mesh.graph
succeeds partition mesh.graph --parts 4 -o plan.json --owners owners.txt --picture loads.svg
prints '^Graph +mesh.graph: METIS graph$'
prints '192 vertices of total weight 192, and 356 edges'
holds '.method == "free" and .cost == 48 + 14 and .baseline.cost == 48 + 32' plan.json
succeeds verify plan.json
succeeds export plan.json --as metis -o mesh.graph.part.4
cmp owners.txt mesh.graph.part.4 || fail "the export is not the owners"
if ! grep -q 'Load of each part' loads.svg || grep -q '<image' loads.svg; then
    fail "without positions, the picture has the loads alone"
fi
awk 'BEGIN { for (v = 0; v < 192; v++) print v % 16, int(v / 16) }' >mesh.xy
succeeds score mesh.graph mesh.graph.part.4 --positions mesh.xy --picture map.svg --json
holds '.cost == 62'
grep -qE '<image|crispEdges" transform' map.svg || fail "the picture has no map"
succeeds sweep mesh.graph --parts 2,4 --json
holds '[.rows[].cost] == [96 + 12, 62]'

# A part file of the user's, in stripes, is improved.
awk 'BEGIN { for (v = 0; v < 192; v++) print int(v / 48) }' >stripes
succeeds partition mesh.graph --from stripes --move-cost 0 --json
holds '.rebalance.earlier_cost == 80 and .cost < 68'
fails 2 "leave out --parts" partition mesh.graph --from stripes --parts 5

# A part that fills a bay, behind a strait of one edge, gives some of it up.
awk 'BEGIN { for (v = 0; v < 4176; v++) {
                 side = v < 3600 ? 60 : 24; at = v < 3600 ? v : v - 3600
                 if (at % side < side - 1) print v, v + 1
                 if (at < side * side - side) print v, v + side }
             print 3599, 3600 }' >bay.txt
awk 'BEGIN { for (v = 0; v < 4176; v++) print (v < 3600 ? int(v / 720) * 5 + int(v % 60 / 12) : 25) }' >bay
succeeds partition bay.txt --format edges --halo 6 --from bay --move-cost 0 --effort fast --json
holds '.rebalance.earlier_cost == 576 + 6 and .cost < 470'

# The same vertices with another edge are another input.
sed '1s/356/357/; 2s/$/ 192/; $s/$/ 1/' mesh.graph >other.graph
fails 1 "hash" verify plan.json other.graph

# A part file without a line for some vertex would shift all the later ones.
printf '3 2 10\n1 2\n0 1 3\n1 2\n' >gap.graph
succeeds partition gap.graph --parts 2 --holes -o gap.json
fails 2 "leaves vertices out" export gap.json --as metis

# The format carries over to verify and to rebalancing.
printf '0 1 5\n1 2 1\n2 3 5\n' >edges.txt
succeeds partition edges.txt --format edges --parts 2 -o edges.json
holds '.cost == 3 and .optimal' edges.json
succeeds verify edges.json
succeeds partition edges.txt --from edges.json --json
holds '.problem.graph.edges == 3'

printf '(2 0\n((0,0) (3,3) (0,0))\n((4,0) (5,3) (0,0))\n)\n' >boxes
succeeds partition boxes --parts 2 --periodic 1,0 -o boxes.json --picture boxes.svg
prints 'the same cost as a Morton curve \(24\)'
prints 'the same cost as a knapsack \(24\)'
succeeds verify boxes.json

command -v ncgen >/dev/null || skip "ncgen is not installed"
cat >mesh.cdl <<'CDL'
netcdf mesh {
dimensions: nCells = 4; maxEdges = 3;
variables: int cellsOnCell(nCells, maxEdges), nEdgesOnCell(nCells), maxLevelCell(nCells);
    double xCell(nCells), yCell(nCells);
data: cellsOnCell = 2,0,4, 1,3,5, 2,4,0, 0,3,3; nEdgesOnCell = 2,3,3,2; maxLevelCell = 9,1,2,3;
    xCell = 0,1,2,3; yCell = 0,1,0,1;
}
CDL
ncgen -o mesh.nc mesh.cdl
if ! "$TOROID" partition mesh.nc --parts 2 >out 2>err; then
    grep -q "has no NetCDF" err || fail "the mesh was refused"
    skip "built without NetCDF"
fi
prints '4 vertices of total weight 4, and 3 edges'
succeeds partition mesh.nc --variable maxLevelCell --parts 2 --halo 1 -o mpas.json --picture mpas.svg
holds '.cost == 10 and .optimal' mpas.json
grep -q '<image' mpas.svg || fail "the mesh has no map"
succeeds verify mpas.json
sed 's/nEdgesOnCell = 2/nEdgesOnCell = 3/' mesh.cdl | ncgen -o bad.nc
fails 2 "vertex 1 lists 4, but 4 does not list 1" partition bad.nc --parts 2

# A plan that took a variable of such a file for a grid, without a word, keeps its meaning.
succeeds partition mesh.nc --format grid --variable maxLevelCell --parts 2 --json
jq 'del(.options.format)' out >old.json
succeeds verify old.json
