#!/usr/bin/env bash
# toroid sweep.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

hill 12 16 >hill.csv
succeeds sweep hill.csv --parts 1:8:x2,500 --effort fast --picture sweep.svg
prints '^ +Parts +Cost +Bound +Gap +Speedup +Efficiency +Equal split$'
prints '^ +1 +([0-9,]+) +\1 +none +1 +100.0% +\1$'
prints '^ +500 +more parts than cells'
prints '^Fastest +8 parts$'
prints '^Efficient +[12] parts?: the most that reach 90%$'
grep -q '</svg>' sweep.svg || fail "the plot is not whole"

succeeds sweep hill.csv --parts 9,2:4,3:12:4,5:20:x3 --effort fast --json
holds '[.rows[].parts] == [2, 3, 4, 5, 7, 9, 11, 15]'
succeeds sweep hill.csv --cells above:5 --parts 3,4 --drop-land --effort fast --json
holds 'all(.rows[]; .parts_used <= .parts and (.grid | length) == 2)'
succeeds sweep mesh:8x8 --parts 4 --method rectilinear
prints '^ +4 +24 .* 2x2$'

for list in 0 4:2 2:8:0 2:8:x1 2: '2,' 2x4 -3 2.5 1:2:3:4 9999999999; do
    fails 2 '--parts: cannot read' sweep hill.csv --parts="$list"
done
fails 2 'give --parts' sweep hill.csv
fails 2 'take larger steps' sweep hill.csv --parts 1:5000
fails 2 'more parts than cells' sweep hill.csv --parts 500,600
fails 2 'belongs to partition' sweep hill.csv --parts 4 --grid 2x2
