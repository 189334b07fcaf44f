#!/usr/bin/env bash
# Free parts under a stencil.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# Squares of 25 cells have the fewest edges, 20, and as many ghosts. Slanting borders have fewer.
succeeds partition torus:25x25 --parts 25 --halo 1 --stencil star:1 --method free --effort fast \
    -o slanting.json
holds '.cost < 45 and .lower_bound <= 41' slanting.json
succeeds verify slanting.json

hill 48 64 >hill.csv
for threads in 1 3; do
    succeeds partition hill.csv --parts 24 --stencil box:2 --ghost-weight 0.5 --periodic 0,1 --fold T \
        --method free --effort fast --threads $threads -o plan$threads.json
done
holds ".owners == $(jq -c .owners plan3.json)" plan1.json
succeeds partition hill.csv --from plan1.json --effort fast --json
holds '.cost <= .rebalance.earlier_cost'

fails 2 '--max-size is for --method' partition hill.csv --parts 24 --method free --max-size 20
