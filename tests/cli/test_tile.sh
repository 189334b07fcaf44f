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
prints '^Imbalance +5.3% \(the least possible\)'
prints 'before rounding to whole blocks'
head -c 100 lu.npy | grep -qa "'shape': (2, 10, )" || fail "the owners have the wrong shape"
[[ $(tail -c 80 lu.npy | od -An -v -td4 -N40 | xargs) == "2 1 0 0 1 0 2 0 1 0" ]] ||
    fail "the owners are wrong"
succeeds export lu.json --as chameleon
[[ $(<out) == $'2 10\n2 1 0 0 1 0 2 0 1 0\n2 1 0 0 1 0 2 0 1 0' ]] || fail "not Chameleon's form"
fails 2 'make it with --blocks' export plan.json --as chameleon
fails 2 'with --as: chameleon' export lu.json --as metis
succeeds tile --speeds 1000,1 --blocks 4
prints '1 processor left without a block'
succeeds tile --speeds 3,1 --blocks 4 --straight -o straight.json
holds '.blocks | .time == 1 and .moved == 4 and .counts == [12, 4] and (.boxes | length) == 2' \
    straight.json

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
fails 2 '--lu needs --scheme strips or grid' tile --speeds 1,2 --blocks 4 --lu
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

succeeds tile --speeds 4x2,1 --effort fast -o five.json
pinwheel='.zones = ([[0, 0, 2, 1], [2, 0, 1, 2], [1, 2, 2, 1], [0, 1, 1, 2], [1, 1, 1, 1]]
    | map([map(. / 3)]))'
rejects five.json "$pinwheel"' | .options.scheme = "recursive"' 'no edge-to-edge cut'
rejects five.json "$pinwheel"' | .options.scheme = "columns"' 'line up in columns'

succeeds tile --speeds "$(seq -s, 11)" --scheme recursive --exact --effort fast -o exact.json
succeeds verify exact.json
prints 'rests on a search'
