#!/usr/bin/env bash
# The NetCDF form, read back with ncdump.
source "$(dirname "$0")/../cli/support.sh"

command -v ncdump >/dev/null || skip "ncdump is not installed"
hill 12 16 >hill.csv
succeeds partition hill.csv --parts 5 --periodic 0,1 -o plan.json
if ! "$TOROID" export plan.json -o plan.nc 2>err; then
    grep -q "has no NetCDF" err || fail "the export failed"
    skip "built without NetCDF"
fi

# stores VARIABLE FILTER: plan.nc has the numbers that a jq filter finds in plan.json.
stores() {
    local numbers
    numbers=$(ncdump -v "$1" plan.nc | sed '1,/^data:/d' | tr -d ' \n' | sed 's/.*=//; s/;}//; s/_/-1/g')
    holds "[$numbers] == [$2]" plan.json
}

stores sides '.problem.sides[]'
stores periodic '.problem.periodic[]'
stores start '.boxes[].start[]'
stores size '.boxes[].size[]'
stores neighbour_count '.parts[].neighbours | length'
for name in cells weight load; do
    stores $name ".parts[].$name"
done
for name in neighbours edges traffic; do
    stores $name ".parts[].${name}[]"
done
succeeds export plan.json --as netcdf -o again
cmp plan.nc again || fail "the same plan gave another file"
fails 2 "needs a file" export plan.json --as netcdf

succeeds partition hill.csv --parts 1 -o plan.json
succeeds export plan.json -o plan.nc
stores neighbour_count 0

succeeds score hill.csv hill.csv --cells above:1 -o plan.json
succeeds export plan.json -o plan.nc
stores owner '.owners | [.values, .lengths] | transpose[] | .[0] + 0 * range(.[1])'
succeeds score hill.csv plan.nc --owner-variable owner --cells above:1 --json
holds ".owners == $(jq -c .owners plan.json)"

# A file's longitudes do not show a fold, on which a mask table rests.
globe=("$TOROID_SOURCE/examples/ocean.nc" --cells below:0 --weight 1 --grid 2x4 --drop-land
    --tiles fms)
fails 2 'say --fold none, F or T' partition "${globe[@]}"
succeeds partition "${globe[@]}" --fold none --effort fast --json
holds '.problem.periodic == [0,1]'
