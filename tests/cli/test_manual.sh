#!/usr/bin/env bash
# The man page and the bash completion offer every flag that --help does.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

succeeds --manual
mv out toroid.1
succeeds --completion
mv out completion.bash

# offers EXPECTED WORD...: what Tab gives at the last word.
offers() {
    local found
    found=$(bash -c 'source completion.bash; COMP_WORDS=(toroid "$@") COMP_CWORD=$#
        _toroid; echo "${COMPREPLY[*]}"' bash "${@:2}")
    [[ $found == "$1" ]] || fail "toroid ${*:2}: Tab offers \"$found\", not \"$1\""
}

touch grid.csv
offers "partition place" p
offers tile help t
offers grid.csv partition gr
offers grid.csv partition --holes gr
offers grid.csv place --machine gr
offers "" partition --parts gr
offers "boxes jagged rectilinear free" partition --method ""
offers "best bossard" decycle --method = b
offers "fast normal thorough" tile --effort =

groups=$(printf '%s:\n' Options 'Reading the grid' 'The machine' 'Reading the graph' \
    'Reading text files' 'The cost' 'The kind of plan' Constraints 'The search' Output)
succeeds --help
for job in $(sed -n '/^Jobs:/,/^$/s/^  \([a-z]*\) .*/\1/p' out | xargs); do
    succeeds "$job" --help
    # A list of choices has no blank at which to break.
    ! grep -Ev '^  --[a-z-]+ [a-z_|-]+$' out | grep -E '^.{81}' >err || fail "$job: a line is too wide"
    [[ $(grep -Fx "$groups" out) == $(grep -Fxf out <<<"$groups") ]] || fail "$job: groups out of order"
    flags=$(sed -n '/^Options:/,$s/^  \(-o, \)\{0,1\}\(--[a-z-]*\).*/\2/p' out | xargs)
    offers "$flags" "$job" --
    listed=$(sed -n "/^\.SH TOROID ${job^^}/,/^\.SH/s/^.fB\(.-o, \)\{0,1\}\(.*\).fR.*/\2/p" toroid.1 |
        sed 's/\\//g' | xargs)
    [[ $listed == "$flags" ]] || fail "the man page has \"$listed\" for $job"
done
[[ ${flags:-} == *--help* ]] || fail "no job was read"

if command -v groff >/dev/null; then
    groff -man -ww -Tascii -P-cbou toroid.1 >out 2>err
    [[ ! -s err ]] || fail "groff finds faults in the man page"
    prints '^ +--min-width N'
fi
