#!/usr/bin/env bash
# toroid shape, toroid info, and toroid verify on a shape plan.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

succeeds info torus:8x8x4:1,1,0
prints '^Edges +704$'
prints '^Degree +5 to 6$'
prints '^Bisection +64 edges \(exact\)'
prints '^Axis 2 +4 copies of torus:8x8, joined in a line by 192 edges'
succeeds info torus:101x101x101:1,1,0
prints '^Bisection .* to .*not known exactly'
succeeds info mesh:67108863x134217727
prints '^Edges +18,014,397,905,502,212$'
succeeds info hypercube:6 --json
holds '.job == "info" and .diameter == 6 and .bisection.least == 32'
fails 2 'topology "ring:4"' info ring:4

succeeds shape torus:8x8 --size 49 -o plan.json
prints '^Edges +16 external, 90 internal'
prints 'proven optimal'
holds '.cost == 16 and (.cells | length) == 49 and .problem.sides == [8, 8]' plan.json
succeeds shape torus:8x8 --size 49 --method flat
prints '^Gap +at most 12.5%'
succeeds shape mesh:8x8 --size 32 --most-internal -o internal.json
prints 'no set of this size has more internal edges'
succeeds shape torus:8x8 --size 5 --count-only -o boxes.json
holds 'has("cells") | not' boxes.json
succeeds shape torus:6x6 --size 6 --busy 0,7,14,7 -o busy.json
prints '36 nodes, 3 busy'
succeeds shape torus:6x6 --size 6 --busy '0-2, 9,34-35,7-7' --json
holds '.options.busy == [0, 1, 2, 9, 34, 35, 7]'
for list in 5-3 3- 1-2-3 1.5-3 3x5; do
    fails 2 "cannot read \"$list\"" shape torus:6x6 --size 6 --busy "$list"
done
fails 2 'passes the limit' shape torus:6x6 --size 6 --busy 0-9223372036854775807
succeeds shape torus:16x4x4 --size 64 --box -o box.json
prints '^Box +4x4x4 at \(0, 0, 0\)'
prints '^Bisection +16 edges'

fails 2 'either --size M, or --profile' shape torus:8x8
fails 2 'either --size M, or --profile' shape torus:8x8 --size 3 --profile
fails 2 'only 64 nodes' shape torus:8x8 --size 65
fails 2 'no such file, and host names need --nodes' shape torus:4x4 --size 4 --busy n03
fails 2 'only 62 free nodes' shape torus:8x8 --size 63 --busy 1,2
fails 2 'item 1 is node 64' shape torus:8x8 --size 3 --busy 1,64
fails 2 'at most 1048576 nodes' shape torus:2000x2000 --size 3 --busy 1
fails 2 'no cuboid of exactly 11 nodes' shape torus:8x8 --size 11 --box
fails 2 'different objectives' shape torus:8x8 --size 4 --box --most-internal
fails 2 'cannot go with --busy' shape torus:8x8 --size 4 --method flat --busy 3
fails 2 '--complement needs --method' shape torus:8x8 --size 4 --complement
fails 2 '--csv needs --profile' shape torus:8x8 --size 4 --csv table.csv
fails 2 'too large to search' shape torus:1000x1000x1000 --size 12345678 --exact
fails 2 '--step of at least 954' shape torus:1000x1000x1000 --profile
fails 2 '--step is 65, but torus:8x8 has only 64 nodes' shape torus:8x8 --profile --step 65
fails 2 'takes no --method, --box or --busy' shape torus:8x8 --profile --busy 3

succeeds shape torus:3x3 --profile --csv table.csv --picture profile.svg
prints 'proven optimal at every size'
[[ $(head -n 1 table.csv) == size,external_edges,lower_bound,optimal ]] || fail "the header"
[[ $(cut -d, -f2 table.csv | tail -n +2 | xargs) == "0 4 6 6 8 8 6 6 4 0" ]] || fail "the counts"
grep -q 'Proven optimal at 10 of 10 sizes' profile.svg || fail "the plot lacks its heading"

# draws WORDS ARGUMENT...: the picture is whole, and holds WORDS.
draws() {
    succeeds shape "${@:2}" --picture shape.svg
    grep -q '</svg>' shape.svg || fail "the picture is cut short"
    grep -qF -- "$1" shape.svg || fail "the picture lacks \"$1\""
}
draws '1 node' torus:1 --size 1
draws '2 external edges' torus:1x9 --size 4
draws '>busy<' torus:6x6 --size 6 --busy 0,7,14
draws 'axis 3' torus:4x1x4x5 --size 30
draws 'Axis 3 runs down' hypercube:5 --size 11
draws 'Only the first 1252x1252x1252' torus:100000x100000x100000 --size 1000000000
draws 'upper bound' mesh:1000000x1000000 --size 777777777777 --most-internal
exits 2 shape hypercube:14 --size 5 --picture many.svg
grep -q '4096 slices' err || fail "a picture of too many slices was not refused"

for plan in plan internal boxes busy box; do
    succeeds verify $plan.json
    prints '^Bound .*worked out again'
done
fails 2 'holds its whole problem' verify plan.json torus:8x8

# rejects PLAN CHANGE WORDS
rejects() {
    jq "$2" "$1.json" >changed.json
    fails 1 "$3" verify changed.json
}
rejects plan '.cost = 14' '"cost" is 14, but it comes to 16'
rejects plan '.internal_edges = 91' 'it comes to 90'
rejects plan '.cells[0] = 1' 'node 1 is listed twice'
rejects plan '.cells[0] = 64' 'node 64 is not in the topology'
rejects plan '.cells[0] = 63' 'hold different nodes'
rejects plan 'del(.cells, .boxes)' 'must list 49 nodes'
rejects plan '.problem.sides[0] = 9' '"problem" does not match'
rejects plan '.problem.topology = "torus:4x4"' 'only 16 nodes'
rejects plan '.lower_bound = 18' 'cannot be'
rejects plan '.lower_bound = 14' '"optimal" must be true just where'
rejects plan '.gap = 0.5' '"gap" does not follow'
rejects boxes '.boxes[1].start = [0, 0]' 'overlap'
rejects boxes '.boxes[0].size[0] = 9' 'leaves the topology'
rejects busy '.cells[0] = 7' 'node 7 is busy'
rejects box '.bisection = 17 | .bisection_at_most = 17 | .upper_bound = 17' 'which is false'
rejects box '.box.start[0] = 1' 'hold different nodes'

succeeds shape torus:8x8 --size 49 --method flat -o flat.json
rejects flat '.lower_bound = 18 | .gap = 0 | .optimal = true | .options.exact = true' \
    'which is false: 16 can be reached'
succeeds shape torus:1000x1000x1000 --size 12345678 -o large.json
rejects large '.lower_bound = .cost | .gap = 0 | .optimal = true' 'can be proven'

succeeds shape torus:20x20x20 --size 1234 --effort fast --exact -o exact.json
holds '.optimal' exact.json
succeeds verify exact.json
prints 'rests on a search'
