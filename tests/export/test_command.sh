#!/usr/bin/env bash
# toroid export, on plans that the program made.
source "$(dirname "$0")/../cli/support.sh"

# An ocean of 36 by 48 cells round a continent.
awk 'BEGIN {
    for (i = 0; i < 36; i++)
        for (j = 0; j < 48; j++)
            printf "%d%s", (i > 9 && j > 5 && j < 38) ? 0 : 1 + (i + j) % 3, j < 47 ? "," : "\n"
}' >sea.csv
sea=(sea.csv --holes --periodic "0,1")

succeeds partition "${sea[@]}" --parts 7 -o boxes.json
fails 2 "--as: csv, exchanges, netcdf" export boxes.json
fails 2 "--method rectilinear" export boxes.json --as lammps -o refused
[[ ! -e refused ]] || fail "a refusal left a file"
fails 2 "would be overwritten" export boxes.json --as csv -o sea.csv
fails 2 "would be overwritten" export boxes.json --as csv -o boxes.json

fails 2 "only a placement has a command" export boxes.json --as csv --command

# Boxes that overlap, though their areas add up; and boxes that leave cells out, with no grid at hand.
succeeds partition mesh:2x4 --parts 2 -o halves.json
jq '.boxes[1] = .boxes[0]' halves.json >overlap.json
jq '.boxes[0].size[0] = 1 | .inputs = []' halves.json >gap.json
for form in csv netcdf metis lammps petsc mask_table nemo; do
    fails 2 "overlap" export overlap.json --as $form -o refused
    fails 2 "for 8 cells, but its parts hold only 6" export gap.json --as $form -o refused
done

succeeds export boxes.json -o boxes.csv
jq -r '[.boxes, .parts] | transpose | to_entries[] | .key as $part | .value | add |
    [$part, .start[], .size[], .cells, .weight, .load, (.neighbours | length),
     (.neighbours, .edges, .traffic | join(" "))] | join(",")' boxes.json >expected
tail -n +2 boxes.csv | diff expected - >out || fail "the table is not the plan"

# A part file, scored, is the same partition.
hill 36 48 >owners.csv
succeeds score "${sea[@]}" owners.csv -o free.json
for plan in boxes.json free.json; do
    succeeds export "$plan" --as metis -o sea.part
    holds ".problem.cells == $(wc -l <sea.part)" "$plan"
    succeeds score "${sea[@]}" sea.part --json
    holds ".parts == $(jq -c .parts "$plan")"
done

succeeds partition "${sea[@]}" --parts 30 --drop-land --tiles nemo -o nemo.json
succeeds export nemo.json --as nemo
prints "jpni = $(jq '.grid[1]' nemo.json)$"
prints "jpnj = $(jq '.grid[0]' nemo.json)$"
prints "jpnij = $(jq '.boxes | length' nemo.json),"

succeeds partition "${sea[@]}" --grid 6x8 --drop-land --tiles fms --fold none -o fms.json
succeeds export fms.json --as mask_table
[[ $(xargs <out) == "9 8,6 3,4 4,4 5,4 3,5 4,5 5,5 3,6 4,6 5,6" ]] || fail "the wrong tiles are masked"

# The grid has moved, and then a lake has been dug in a dropped tile.
mv sea.csv moved.csv
fails 2 "the grid is needed" export fms.json --as mask_table
succeeds export fms.json moved.csv --as mask_table
succeeds export boxes.json --as csv
awk -F, -v OFS=, 'NR == 31 {$21 = 1} 1' moved.csv >sea.csv
fails 2 "cell (30, 20) is in no part" export fms.json --as mask_table
fails 2 "cell (30, 20) is in no part" export fms.json --as csv
