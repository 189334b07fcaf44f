#!/usr/bin/env bash
# toroid decycle, and verify on its plans.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

succeeds decycle torus:3x3x3
prints '^Removed +14 vertices'
prints 'proven optimal'
prints "fewer than the 18 of Bossard"

succeeds decycle torus:6x6x6 --method bossard --json
holds '.cost == 98 and (.vertices | length) == 98 and .lower_bound == 87 and .optimal == false'
succeeds decycle torus:5x5x5 --method random --runs 30 --json
holds '.random.runs == 30 and .random.least == .cost and .random.mean > .cost'
fails 2 'only a torus:KxKxK' decycle torus:4x4x5 --method bossard
fails 2 'only a torus:KxKxK' decycle mesh:4x4x4 --method bossard
fails 2 'cannot go with' decycle torus:4x4x4 --method random --exact
fails 2 'needs --method random' decycle torus:4x4 --runs 3
fails 2 '2^29 vertices' decycle torus:1000x1000x1000

# These arcs have no directed cycle, so the summary and the help must say why a vertex goes.
printf 'a b\na c\nb c\n' >arcs.txt
succeeds decycle arcs.txt
prints '^Removed +1 vertex'
prints 'undirected.*deadlock graph.*another problem'
succeeds decycle --help
prints 'graph is undirected.*deadlock'

# Failures, and vertices that must stay.
echo '0 1' >links.txt
succeeds decycle torus:5 --failed-links links.txt --json
holds '.cost == 0 and .optimal and .problem.edges == 4'
succeeds decycle torus:5 --failed-links links.txt --picture links.svg
grep -q 'failed link' links.svg || fail "the picture does not explain the failed link"
: >none.txt
succeeds decycle torus:5 --failed none.txt --keep 0,1,2,4 --json
holds '.vertices == [3] and .optimal'
succeeds decycle torus:4x4 --failed 5,6 --keep 0,1 --exact -o failed.json --picture failed.svg
holds '.optimal and .problem.vertices == 14 and (.vertices - [0, 1, 5, 6]) == .vertices' failed.json
grep -q 'must be kept' failed.svg || fail "the picture has no key"
succeeds verify failed.json
jq '.vertices[0] = 0' failed.json >wrong.json
fails 1 'vertex 0 must be kept' verify wrong.json
fails 2 'hold the cycle' decycle torus:4x4 --keep 0,1,4,5
fails 2 'no vertex "16"' decycle torus:4x4 --failed 16
fails 2 'no link joins 0 to 5' decycle torus:4x4 --failed-links 0,5
fails 2 'two vertices for each link' decycle torus:4x4 --failed-links 0
fails 2 'both have failed and be kept' decycle torus:4x4 --failed 3 --keep 3

# Names stay as the file has them.
printf '# two triangles\nann bob\nbob hub\nhub ann\nhub cy\ncy di\ndi hub\n' >bow.txt
succeeds decycle bow.txt -o bow.json --picture bow.svg
prints '^Vertices +hub$'
holds '.vertices == ["hub"] and .optimal and .trees == 2' bow.json
grep -q '>hub<' bow.svg || fail "the picture does not name the vertex"
succeeds decycle bow.txt --keep-names hub --json
holds '.cost == 2 and .optimal'
succeeds decycle bow.txt --failed-names ann,di -o named.json
holds '.cost == 0 and .problem.failed == 2' named.json
succeeds verify named.json
fails 2 'failed-names: the graph has no vertex "eve"' decycle bow.txt --failed-names eve
gzip <bow.txt | succeeds decycle - -o piped.json
fails 2 'give its graph too' verify piped.json
tac bow.txt >reordered.txt
succeeds verify piped.json reordered.txt
fails 2 'would be overwritten' decycle bow.txt -o bow.txt

succeeds verify bow.json
prints 'worked out again'
jq '.vertices = ["ann"]' bow.json >wrong.json
fails 1 'a cycle is left: ' verify wrong.json
grep -qE 'left: ((hub|cy|di) - ){3}(hub|cy|di)$' err || fail "the cycle is not shown"
jq '.vertices = ["hub", "hub"]' bow.json >wrong.json
fails 1 'listed twice' verify wrong.json
jq '.vertices = ["hub", "ann"]' bow.json >wrong.json
fails 1 'cost' verify wrong.json
jq '.vertices = ["hub", "ann"] | .cost = 2 | .lower_bound = 2' bow.json >wrong.json
fails 1 'which is false: 1 can be reached' verify wrong.json
echo 'ann cy' >>bow.txt
fails 1 'not the one that the plan was made from' verify bow.json

# A search that is cut short keeps a valid plan.
succeeds decycle torus:7x7x7 --exact --time-limit 0 -o stopped.json --picture layers.svg
prints 'ended early'
grep -q 'layer 6' layers.svg || fail "the picture lacks a layer"
succeeds verify stopped.json
succeeds decycle torus:30x30x30 --exact --effort fast
prints 'too large for the exact search'
