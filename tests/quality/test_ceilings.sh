#!/usr/bin/env bash
# Ceilings on the cost of fixed inputs, which notice a search that has become weaker.
# Each lies between today's cost and the cost without the technique that is named. Plans are
# repeatable, so a ceiling can be close. Raise one only for a change that gains on the benchmarks.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"

# generate SEED PROGRAM: runs awk with a Lehmer generator, whose products are exact in any awk.
generate() {
    awk -v state="$1" "
        function random(limit) { state = state * 48271 % 2147483647; return state % limit }
        BEGIN { $2 }"
}

# square SEED SIDE VALUE: a table whose entry in row i and column j is an awk expression.
square() {
    generate "$1" "for (i = 0; i < $2; i++) for (j = 0; j < $2; j++)
        printf \"%d%s\", ($3), (j < $2 - 1 ? \",\" : \"\\n\")"
}

status=0

# at_most TECHNIQUE FIELD CEILING ARGUMENT...
at_most() {
    succeeds "${@:4}" --json --threads 1
    if [[ $(jq ".$2 <= $3" out) != true ]]; then
        echo "$1: the $2 is $(jq ".$2" out), above the ceiling of $3" >&2
        status=1
    fi
}

spiky='random(10) ? 1 + random(9) : random(300)'
square 1 60 "$spiky" >small.csv
square 1 120 "$spiky" >large.csv
at_most 'look-ahead of boxes' cost 1066 partition large.csv --parts 300 --halo 3
at_most 'polish of boxes' cost 1530 partition small.csv --parts 50 --halo 3
at_most 'iterated search of cuts' cost 2592 partition large.csv --grid 12x12 --halo 0 --effort fast
square 1 100 '1 + random(9) + int((i * i + 3 * i * j) / 40) % 60' >waves.csv
at_most 'refinement of free parts' cost 30600 \
    partition waves.csv --parts 12 --method free --effort fast

square 1 30 '(i != j) * (1 + random(99))' >costs.csv
square 2 30 '(i != j) * (1 + random(99))' >traffic.csv
at_most 'tabu search' cost 1973000 place --machine costs.csv --pattern traffic.csv --effort fast

at_most 'annealing and polish of tiles' cost 14.677 tile --speeds "$(seq -s, 60)" --effort fast
at_most 'polish of tiles under the max' sum 10.8 \
    tile --speeds "$(seq -s, 30)" --objective max --effort fast

generate 1 'for (edge = 0; edge < 1200; edge++) {
    a = random(400); print a, (a + 1 + random(399)) % 400 }' >graph.txt
at_most 'annealing of a graph' cost 137 decycle graph.txt --effort fast
at_most 'annealing of a torus' cost 150 decycle torus:7x7x7 --effort fast

exit $status
