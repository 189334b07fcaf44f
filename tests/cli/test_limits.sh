#!/usr/bin/env bash
# What passes a limit is refused, and where the program can run under one, in 100 MB.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# The sanitizers reserve far more address space than that.
capped=false
if { (ulimit -v 100000 && "$TOROID" --version); } &>/dev/null; then
    capped=true
fi

# refused STATUS WORDS ARGUMENT...
refused() (
    ! $capped || ulimit -v 100000
    fails "$@"
)

# bomb FILE START LINE: START, and then a gigabyte of LINE.
bomb() {
    head -c 4000000 < <(yes "$3") | gzip >member
    local members=()
    while ((${#members[@]} < 250)); do
        members+=(member)
    done
    printf %b "$2" | gzip | cat - "${members[@]}" >"$1"
}

ratio='limit of 500 times its size'
bomb numbers.gz '' 1234
bomb blanks.gz '' ''
bomb plan.gz '{"cells": [' 1,
bomb netcdf.gz 'CDF\x01' ''
for file in numbers.gz blanks.gz; do
    refused 2 "$ratio" partition "$file" --parts 2
    refused 2 "$ratio" place --machine "$file" --pattern stencil:2
    refused 2 "$ratio" tile --speeds "$file"
    refused 2 "$ratio" shape torus:4x4 --size 2 --busy "$file"
done
bomb words.gz '' 'a b'
refused 2 'limit of 10000 lines of titles' partition words.gz --parts 2
refused 2 "$ratio" decycle words.gz
refused 2 "$ratio" verify plan.gz
refused 2 "$ratio" place --machine mesh:2 --pattern plan.gz
exits 2 partition netcdf.gz --parts 2

# npy SHAPE: the header of an array of bytes.
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '|u1', 'fortran_order': False, 'shape': ($1)}"
}

# An array states its size, so it may be packed as densely as it likes.
{ npy '20000000,' && head -c 20000000 /dev/zero; } | gzip >zeros.npy.gz
fails 2 'the grid has no cell' partition zeros.npy.gz --holes --parts 2

# Headers that promise more than the file holds.
npy '100000, 100000' >short.npy
gzip <short.npy >short.npy.gz
printf '%%%%MatrixMarket matrix coordinate pattern general\n9 9 4000000000\n1 1\n' >short.mtx
printf '500000000 1\n2\n1\n' >short.metis
printf 'p edge 3 200000000\ne 1 2\n' >short.dimacs
for file in short.npy short.npy.gz short.mtx; do
    refused 2 'cut short' partition "$file" --parts 2
done
refused 2 'cut short' decycle short.metis --format metis
refused 2 'promises 200000000 edges' decycle short.dimacs
seq 8000 | sed 's/.*/a&,b&,1/' >pairs.csv
refused 2 '16000 names but only 8000 pairs' place --machine pairs.csv --pattern stencil:2

# Counts.
printf '[%.0s' {1..3000} >deep.json
refused 2 'nested deeper than the limit' verify deep.json
refused 2 '1 to 6 axes' partition hypercube:7 --parts 2
refused 2 'the limit is 2^40' partition torus:2000000x2000000 --block 100000 --parts 2
refused 2 16777216 partition torus:9x9 --parts 16777217
refused 2 67108864 place --machine torus:100000x100000 --pattern stencil:2
refused 2 67108864 place --machine mesh:2 --pattern stencil:100000x100000
echo 'SwitchName=s Nodes=a[1-2000]b[1-600],c[1-500000,600001-999999]' >hosts.conf
refused 2 'more than 2097152 names' place --machine hosts.conf --pattern stencil:2
refused 2 1048576 tile --speeds 1048577x1
refused 2 'limit of 4194304 numbers' tile --speeds 4000000000x1
refused 2 'limit of 16777216 blocks' tile --speeds 1,2 --blocks 100000x100000
refused 2 '2^29 vertices' decycle torus:100000x100000
refused 2 '2^53 nodes' shape torus:1000000000x1000000000 --size 2
refused 2 '1048576 nodes' shape torus:100000x100000 --size 2 --busy 1

# Sums are refused or rescaled, never wrapped.
printf '0,1e308\n1e308,0\n' >vast.csv
refused 2 'more than 1e280' partition vast.csv --parts 2
refused 2 'above 1e15' place --machine vast.csv --pattern stencil:2
refused 2 '0 to 1e100' place --machine mesh:2 --pattern vast.csv
refused 2 'above the most allowed' tile --speeds 1e308,1e308
printf '9e18,9e18,9e18,9e18\n' >large.csv
succeeds partition large.csv --parts 2 --halo 0 --json
holds '.cost == 1.8e19 and .lower_bound <= .cost and .lower_bound > 1.79e19'
succeeds shape torus:90000000x90000000 --size 4050000000000000 --json
holds '.cost == 180000000 and .internal_edges == 8099999910000000'

# A job that cannot fit says what it needs.
refused 3 'at least 4.0 TB more is needed' partition torus:1000000x1000000 --parts 4
if $capped; then
    refused 3 'at least 1.5 GB more is needed' decycle torus:800x800x800
    refused 3 'at least 1.3 GB more is needed' place --machine mesh:2 --pattern stencil:4000x4000
    refused 3 'more is needed' tile --speeds 1000000x1 --threads 1
fi
