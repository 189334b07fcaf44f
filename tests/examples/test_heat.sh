#!/usr/bin/env bash
# The heat stencil gives the serial result bit for bit, on equal, planned and rebalanced boxes.
# shellcheck source=tests/examples/ranks.sh
source "$(dirname "$0")/ranks.sh"

# A sea of 24 x 40 cells with a continent, open all the way round in the south.
awk 'BEGIN {
    for (i = 0; i < 24; i++)
        for (j = 0; j < 40; j++) {
            layers = i > 7 && j > 25 && j < 36 ? 0 : 1 + (3 * i + j * j) % 6
            total += layers
            printf "%d%s", layers ? 50 - 100 * layers : 10, j < 39 ? "," : "\n"
        }
    print total >"total"
}' >sea.csv
small=(heat ocean=sea.csv radius=6 drift=40 effort=fast)

agrees "$(<total)" 1 "${small[@]}"
agrees "$(<total)" 2 "${small[@]}" plan=0
agrees "$(<total)" 3 "${small[@]}" method=jagged
agrees "$(<total)" 2 "${small[@]}" thrifty=1
agrees "$(<total)" 6 "${small[@]}" machine=groups.csv
prints '^Cells moved +[1-9]'
refuses "missing.csv" 2 heat ocean=missing.csv
refuses "steps must be a whole number" 1 "${small[@]}" steps=many

if "$TOROID" partition "$TOROID_SOURCE/examples/ocean.nc" --cells below:0 --weight 1 --parts 1 \
    >out 2>err; then
    agrees '[0-9]{7}' 3 heat ocean="$TOROID_SOURCE/examples/ocean.nc" steps=4 period=2 effort=fast
    prints '^Cells moved +[1-9]'
else
    grep -q NetCDF err || fail "the ocean cannot be read"
fi
