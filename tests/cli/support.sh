# shellcheck shell=bash
# What the tests of the program share. Each runs in an empty folder of its own, and ends at its
# first failure. A test starts with: source "$(dirname "$0")/support.sh"
set -euo pipefail

: "${TOROID:?must name the program}" "${TOROID_SOURCE:?must name the source folder}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
touch out err

# The sanitizers would otherwise exit with 1, which passes for a rejected plan.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]} of $0: $*"
    head -n 40 out err
    exit 1
} >&2

skip() {
    echo "skipped: $*"
    exit 77
}

# exits STATUS ARGUMENT...: runs the program, leaving what it prints in the files `out` and `err`.
exits() {
    local status=0
    "$TOROID" "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "toroid ${*:2}: exit status $status, not $1"
}

# succeeds ARGUMENT...
succeeds() {
    exits 0 "$@"
    [[ ! -s err ]] || fail "toroid $*: wrote to standard error"
}

# fails STATUS WORDS ARGUMENT...: the program prints nothing but one message, which holds WORDS.
fails() {
    exits "$1" "${@:3}"
    [[ ! -s out ]] || fail "toroid ${*:3}: failed, but wrote to standard output"
    [[ $(grep -c '^toroid: ' err) == 1 ]] || fail "toroid ${*:3}: expected one message"
    grep -qF -- "$2" err || fail "toroid ${*:3}: the message lacks \"$2\""
}

# prints PATTERN, omits PATTERN: whether the last run's output matches an extended expression.
prints() {
    grep -qE -- "$1" out || fail "the output lacks /$1/"
}

omits() {
    ! grep -qE -- "$1" out || fail "the output has /$1/"
}

# holds CONDITION [FILE]: a jq condition is true of the last run's output, or of FILE.
holds() {
    [[ $(jq "$1" "${2:-out}") == true ]] || fail "not true of ${2:-the output}: $1"
}

# hill ROWS COLUMNS [SHIFT]: prints a CSV grid of uneven whole weights.
hill() {
    awk -v rows="$1" -v columns="$2" -v shift="${3:-0}" 'BEGIN {
        for (i = 0; i < rows; i++)
            for (j = 0; j < columns; j++) {
                near = (i - rows / 3) ^ 2 + (j - columns / 4 - shift) ^ 2 < rows * columns / 20
                printf "%d%s", 1 + (i * i * 7 + j * 13 + i * j) % 5 + 20 * near,
                    j < columns - 1 ? "," : "\n"
            }
    }'
}

# lattice ROWS COLUMNS: prints the graph of such a grid, in METIS's format.
lattice() {
    awk -v rows="$1" -v columns="$2" 'BEGIN {
        print rows * columns, 2 * rows * columns - rows - columns
        for (v = 1; v <= rows * columns; v++)
            print (v > columns ? v - columns : ""), ((v - 1) % columns ? v - 1 : ""),
                (v % columns ? v + 1 : ""), (v + columns <= rows * columns ? v + columns : "")
    }'
}
