#!/usr/bin/env bash
# toroid tile, and toroid verify and toroid export on a tile plan.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

succeeds tile --speeds 2x35,4x1 -o plan.json --picture plan.svg
prints '^Processors +6, of speed 1 to 35$'
prints '^Default +block-cyclic on 2x3 takes 12.3 times as long, with a sum of 5$'
holds '.job == "tile" and (.zones | length) == 6 and .lower_bound <= .cost' plan.json
[[ $(grep -c '>speed 35<' plan.svg) == 3 ]] || fail "two zones and the legend should name the speed"
grep -q '>5<' plan.svg || fail "the last zone has no label"
succeeds verify plan.json
prints 'valid tile plan'

printf '# Gflop/s\ngpu0 15\ncpu0 1\n' >speeds.txt
succeeds tile --speeds speeds.txt --scheme free --json --picture corner.svg
holds '.cost == 2.5 and .optimal and .zones[1] == [[0, 0, 0.25, 0.25]] and (.zones[0] | length) == 2'
succeeds tile --speeds 1,2,3,6 --scheme grid -o grid.json
prints 'a grid of 2x2'
prints 'proven optimal'

# Whole blocks, and Chameleon's file.
succeeds tile --speeds 40,24,15 --scheme strips --lu --blocks 2x10 -o lu.json --owners lu.npy \
    --picture lu.svg
prints '^Time +1.09722 times that of a perfect balance; no owners take less than 1.09722$'
prints 'before rounding to whole blocks'
head -c 100 lu.npy | grep -qa "'shape': (2, 10, )" || fail "the owners have the wrong shape"
[[ $(tail -c 80 lu.npy | od -An -v -td4 -N40 | xargs) == "2 1 0 0 1 0 2 0 1 0" ]] ||
    fail "the owners are wrong"
exits 0 export lu.json --as chameleon
[[ $(<err) == 'This layout of 2x10 blocks was made for LU and QR.' ]] || fail "no kernel is named"
[[ $(<out) == $'2 10\n2 1 0 0 1 0 2 0 1 0\n2 1 0 0 1 0 2 0 1 0' ]] || fail "not Chameleon's form"
fails 2 'make it with --blocks' export plan.json --as chameleon
fails 2 'with --as: chameleon' export lu.json --as metis
succeeds tile --speeds 1000,1 --blocks 4
prints '1 processor left without a block'
succeeds tile --speeds 3,1 --blocks 4 --straight -o straight.json
holds '.blocks | .time == 1 and .moved == 4 and .counts == [12, 4] and (.boxes | length) == 2' \
    straight.json

succeeds export straight.json --as chameleon -o layout.txt
prints 'made for a matrix product, and is slow in a factorisation'

# Factorisations.
succeeds tile --speeds 6x1 --blocks 24 --cholesky --effort fast -o cholesky.json --picture cholesky.svg
prints '^Scheme +free \(symmetric pattern\)$'
prints '^Sent +[0-9]+ blocks; no owners as fast send fewer than [0-9]+$'
prints '^Default +block-cyclic on 2x3 takes 1.[0-9]+ times as long, and sends [0-9]+ blocks$'
holds '.problem.kernel == "cholesky" and .cost == .factorisation.time' cholesky.json
grep -q '24x24 blocks for Cholesky' cholesky.svg || fail "the picture does not name the kernel"
succeeds verify cholesky.json --recompute
succeeds export cholesky.json --as chameleon -o layout.txt
prints 'made for Cholesky'
succeeds tile --speeds 2x3,2x1 --blocks 8 --lu --scheme columns -o columns.json

# Nodes.
succeeds tile --speeds 9,1,9,1,9,1,9,1 --slots 2 --blocks 20 -o nodes.json --picture nodes.svg
prints '^Cost +4, the sum of width \+ height of the nodes$'
prints '^Moved +40 blocks between nodes'
prints '^Imbalance +0% '
grep -q '8 processors on 4 nodes' nodes.svg || fail "the picture does not count the nodes"

# nodes_of TEXT NODES [ARGUMENT...]: a file of speeds gives these nodes, and its plan keeps them.
nodes_of() {
    printf '%b' "$1" >hosts.txt
    succeeds tile --speeds hosts.txt --effort fast -o hosts.json "${@:3}"
    holds ".nodes.of_processor == $2" hosts.json
    rm hosts.txt
    succeeds verify hosts.json
}
nodes_of 'a 9\nb 9\na 1\nb 2\nb 2\n' '[0, 1, 0, 1, 1]'
nodes_of 'n[1-2] 2x9\nn[1-3] 1\n' '[0, 0, 1, 1, 0, 1, 2]'
nodes_of 'a 2x9\nb 2x1\n' '[0, 0, 1, 1]'
nodes_of 'host,device,speed\na,gpu,9\na,cpu,1\nb,gpu,9\n' '[0, 0, 1]'
nodes_of 'rank,host,speed\n2,a,9\n0,a,1\n1,b,9\n' '[0, 1, 0]'
nodes_of 'node,speed\n7,9\n7,1\n8,9\n' '[0, 0, 1]'
nodes_of 'a 9\nb 9\na 1\nb 1\n' '[0, 0, 1, 1]' --slots 2
nodes_of 'a 9\nb 9\na 1\nb 1\n' null --slots 1
nodes_of 'a 9\na 1\n' null
nodes_of 'gpu 9\ngpu 9\ncpu 1\ncpu 1\n' null
nodes_of 'device,speed\nA100,9\nA100,9\nEPYC,1\n' null

# As a pattern: the fast ranks stay on the fast processors, and the ranks of a node together.
succeeds place --machine tree:4x2:10,1 --pattern nodes.json --speeds 1,9,1,9,1,9,1,9 --json
holds '[.processor_of_rank[] % 2] == [1, 0, 1, 0, 1, 0, 1, 0]'

fails 2 'no speeds were given' tile
fails 2 'item 1: 0 is below' tile --speeds 1,0
fails 2 'item 2: -3 is below' tile --speeds 1,2,-3
fails 2 'cannot read "1,,2"' tile --speeds 1,,2
fails 2 'item 1: nan is not a finite' tile --speeds 1,nan
fails 2 'absent.txt' tile --speeds absent.txt
fails 2 'more processors (10) than blocks (3x3)' tile --speeds 10x1 --blocks 3
fails 2 'more processors (4) than columns of blocks (3)' tile --speeds 4x1 --blocks 3 --scheme strips
fails 2 'does not fit 3x3 blocks' tile --speeds 5x1 --blocks 3 --scheme grid
fails 2 'more than the limit' tile --speeds 1,2 --blocks 5000
fails 2 '--blocks takes ROWSxCOLUMNS' tile --speeds 1,2 --blocks 2x2x2
fails 2 'product is the 6 processors' tile --speeds 6x1 --scheme grid --grid 2x2
fails 2 '--grid needs --scheme grid' tile --speeds 4x1 --grid 2x2
fails 2 '--owners needs --blocks' tile --speeds 1,2 --owners owners.npy
fails 2 '--lu takes --scheme strips, grid, columns or free' tile --speeds 1,2 --blocks 4 --lu \
    --scheme rectangles
fails 2 '--cholesky needs --blocks' tile --speeds 1,2 --cholesky
fails 2 'square matrix, not 4x5' tile --speeds 1,2 --blocks 4x5 --cholesky
fails 2 'not both' tile --speeds 1,2 --blocks 4 --cholesky --lu
fails 2 'cost of zones' tile --speeds 1,2 --blocks 4 --lu --objective max
fails 2 'no search covers all owners' tile --speeds 7x1 --blocks 20 --lu --exact --effort fast
succeeds tile --speeds 4x1 --hosts 2x0,2x1 -o repeated.json
holds '.nodes.of_processor == [0, 0, 1, 1]' repeated.json
fails 2 'not both' tile --speeds 4x1 --slots 2 --hosts 0,0,1,1
fails 2 'each of the 4 processors, but lists 3' tile --speeds 4x1 --hosts 0,0,1
fails 2 'product is the 4 nodes' tile --speeds 8x1 --slots 2 --scheme grid --grid 2x4
fails 2 '--straight needs --blocks' tile --speeds 1,2 --straight
fails 2 'not rectangles' tile --speeds 1,2 --blocks 4 --straight --scheme free
fails 2 'tile takes sum|max' tile --speeds 1,2 --objective congestion
fails 2 'take --scheme recursive' tile --speeds 7x1 --exact
fails 2 'too many to search' tile --speeds "$(seq -s, 30)" --scheme recursive --exact --effort fast

# rejects PLAN CHANGE WORDS
rejects() {
    jq "$2" "$1" >changed.json
    fails 1 "$3" verify changed.json
}
rejects plan.json '.cost -= 0.01' '"cost" is'
rejects plan.json '.optimal = true' '"optimal" is'
rejects plan.json '.lower_bound = .cost | .gap = 0 | .optimal = true' 'can be proven'
rejects plan.json '.zones[0][0][2] *= 0.9' 'zone 0 has an area'
rejects plan.json '.zones[1] = .zones[0]' 'zones 0 and 1 overlap'
rejects plan.json '.zones[0][0][0] = 0.9' 'within the unit square'
rejects plan.json '.zones[0] += [[0, 0, 0, 0]]' 'zone 0 must list one'
rejects plan.json 'del(.zones[5])' 'each of the 6 processors'
rejects plan.json '.problem.speeds[0] = 0' 'item 0'
rejects plan.json '.options.scheme = "strips"' 'not a strip'
rejects grid.json '.grid.processors[0] = .grid.processors[1]' 'each processor once'
rejects grid.json '.grid.widths |= reverse' 'not its cell'
rejects lu.json '.blocks.moved -= 1' 'blocks.moved'
rejects lu.json '.blocks.owners.lengths[0] += 1' 'each of the 20 blocks'
rejects lu.json '.blocks.owners.values[0] = 0' 'does not fit the strips'
rejects straight.json '.blocks.owners = {values: [0, 1, 0], lengths: [2, 4, 10]}' 'not form rectangles'
rejects cholesky.json '.factorisation.sent -= 1' 'factorisation.sent'
rejects cholesky.json '.factorisation.least_sent += 1' 'factorisation.least_sent'
rejects cholesky.json '.lower_bound = .cost | .gap = 0 | .optimal = true' 'can be proven'
rejects cholesky.json '.problem.kernel = "lu"' 'problem.kernel'
rejects columns.json '.blocks.owners.values[-1] |= (. + 1) % 4' 'does not fit the columns'
rejects nodes.json '.nodes.moved -= 1' 'nodes.moved'
rejects nodes.json '.zones |= [.[2], .[1], .[0]] + .[3:]' 'zone 0 does not lie within that of its node'
rejects nodes.json '.nodes.zones[1] = .nodes.zones[0]' 'among the nodes: zones 0 and 1 overlap'

succeeds tile --speeds 4x2,1 --effort fast -o five.json
pinwheel='.zones = ([[0, 0, 2, 1], [2, 0, 1, 2], [1, 2, 2, 1], [0, 1, 1, 2], [1, 1, 1, 1]]
    | map([map(. / 3)]))'
rejects five.json "$pinwheel"' | .options.scheme = "recursive"' 'no edge-to-edge cut'
rejects five.json "$pinwheel"' | .options.scheme = "columns"' 'line up in columns'

succeeds tile --speeds "$(seq -s, 11)" --scheme recursive --exact --effort fast -o exact.json
succeeds verify exact.json
prints 'rests on a search'
