# shellcheck shell=bash
# Lists the interface of today's source and program, a line for each item.

list_functions() {
    grep -hv '^#' "$TOROID_SOURCE"/include/toroid/*.h | tr -s ' \n' ' ' |
        grep -oE 'TOROID_(MPI_)?API [^;]*;' | sed -E 's/^[A-Z_]+ //; s/\( /(/' | LC_ALL=C sort
}

list_constants() {
    grep -hoE '^ +TOROID_[A-Z0-9_]+ = [0-9]+' "$TOROID_SOURCE"/include/toroid/*.h |
        awk '{ print "_Static_assert(" $1 " == " $3 ", \"\");" }'
}

# As "JOB --FLAG", with " =" if it takes a value, and once more for each choice of value.
list_flags() {
    local job
    for job in $("$TOROID" --help | awk '/^  [a-z]/ { print $1 }'); do
        "$TOROID" "$job" --help | sed -nE 's/^  (-o, )?(--[a-z-]+( [^ ]+)?)( {2,}.*| .*)?$/\2/p' |
            awk -v job="$job" '{
                print job, $1 (NF > 1 ? " =" : "")
                if ($2 ~ /^[a-z_|]+$/)
                    for (at = split($2, choices, "|"); at > 0; at--) print job, $1, choices[at]
            }'
    done | LC_ALL=C sort
}
