#!/usr/bin/env bash
# The placements that examples/two_partition.c makes have the optima that the reduction promises.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/../cli/support.sh"
generator=$(dirname "$TOROID")/tests/example_two_partition

# least_difference NUMBER...: between the sums of two halves that are equal in number.
least_difference() {
    local numbers=("$@") least=99999 set at count difference
    for ((set = 0; set < 1 << $#; set++)); do
        count=0 difference=0
        for at in "${!numbers[@]}"; do
            count=$((count + (set >> at & 1)))
            difference=$((difference + (set >> at & 1 ? 1 : -1) * numbers[at]))
        done
        least=$((2 * count == $# && difference >= 0 && difference < least ? difference : least))
    done
    echo "$least"
}

# The paper's own threshold accepts the first of these, which cannot be split.
for list in '0 1' '7 7' '0 0 0 0' '0 0 0 1' '3 1 4 2' '1 1 1 3' '500 2 9 71' '1 2 3 4 5 7' \
    '1 2 3 4 5 6' '1 1 1 1 1 5' '31 415 92 65 358 97'; do
    read -ra numbers <<<"$list"
    "$generator" --costs "${numbers[@]}" >machine.csv 2>promise
    read -r pattern _ threshold _ <promise
    succeeds place --machine machine.csv --pattern "$pattern" --exact --effort fast --json
    holds ".optimal and .cost == $threshold + $(($(least_difference "${numbers[@]}") ** 2))"
done

"$generator" 3 1 4 2 >out
prints 'is 0 above the threshold, so the numbers can be split'
"$generator" 1 1 1 3 >out
prints 'is 4 above the threshold, so the numbers cannot be split'
! "$generator" 1 2 3 2>err || fail "an odd count was accepted"
