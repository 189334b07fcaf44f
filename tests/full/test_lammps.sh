#!/usr/bin/env bash
# LAMMPS, given the exported lines, must put each rank's sub-domain on the box of that part.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

command -v lmp >/dev/null || skip "lmp is not installed"
allow_many_ranks

# Atoms that crowd towards a corner of the box, which measures 20 by 30 by 10.
awk 'BEGIN {
    for (i = 1; i <= 3000; i++)
        print 20 * (i * 0.8191725 % 1) ^ 2 "," 30 * (i * 0.6710436 % 1) ^ 3 "," 10 * (i * 0.5497005 % 1) ^ 2
}' >atoms.csv
{
    printf 'Atoms\n\n3000 atoms\n1 atom types\n0 20 xlo xhi\n0 30 ylo yhi\n0 10 zlo zhi\n\nAtoms\n\n'
    awk -F, '{print NR, 1, $1, $2, $3}' atoms.csv
} >atoms.data

# run_lammps: runs the export of plan.json. Leaves the ranks' corners in `mesh`, their atoms in `dump`.
run_lammps() {
    succeeds export plan.json --as lammps -o lines
    cat >input <<END
$(grep '^processors ' lines)
read_data atoms.data
mass 1 1
$(grep '^balance ' lines) out mesh
compute rank all property/atom proc
dump ranks all custom 1 dump c_rank
run 0
END
    mpirun -n "$(jq '.boxes | length' plan.json)" lmp -in input -log none >out 2>err </dev/null ||
        fail "LAMMPS refused the lines"
}

# has_boxes CELL ORDER: the sub-domains are the plan's boxes, for cells of these widths along x, y
# and z, and with ORDER, a jq filter, taking a list from the plan's order of axes to that one.
has_boxes() {
    jq -r --argjson cell "$1" ".boxes[] | [(.start | $2), (.size | $2), \$cell] | transpose |
        map([.[0] // 0, .[1] // 1, .[2]]) | map(.[0] * .[2]) + map((.[0] + .[1]) * .[2]) | join(\" \")" plan.json >planned
    # Each rank has 8 corners, of which the first is the lowest and the seventh the highest.
    awk '/^ITEM/ {nodes = $2 == "NODES"; next}
        nodes && $1 % 8 == 1 {printf "%s %s %s ", $3, $4, $5}
        nodes && $1 % 8 == 7 {print $3, $4, $5}' mesh >found
    diff planned found >out || fail "the sub-domains are not the plan's boxes"
}

# Particles: x is the first axis. Each rank must also hold as many atoms as its part.
succeeds partition atoms.csv --bins 40x30x20 --domain 0:20,0:30,0:10 --halo 0 --grid 2x3x2 -o plan.json
run_lammps
has_boxes '[0.5, 1, 0.5]' .
awk 'atoms {held[$1]++} /^ITEM: ATOMS/ {atoms = 1} END {for (r = 0; r in held; r++) print held[r]}' dump >found
jq '.parts[].weight' plan.json | diff - found >out || fail "the ranks do not hold the parts' atoms"

# An array of 30 rows and 40 columns: x is the last axis, and z is not cut.
hill 30 40 >hill.csv
succeeds partition hill.csv --grid 2x3 -o plan.json
run_lammps
has_boxes '[0.5, 1, 10]' 'reverse'

# check_for_lammps BOUNDARY TILTS: plans from the data file and from LAMMPS's dump of it. Each rank
# must have the atoms and ghosts of its part, and `balance shift` must cost what the baseline does.
check_for_lammps() {
    {
        printf 'Atoms\n\n600 atoms\n1 atom types\n0 20 xlo xhi\n0 30 ylo yhi\n0 10 zlo zhi\n%s\n\nAtoms\n\n' \
            "${2:+$2 xy xz yz}"
        awk -F, -v tilts="$2" 'BEGIN { split(tilts, t, " ") } NR <= 600 { y = 1 + 0.6 * $2; z = 0.1 + 0.98 * $3
            print NR, 1, 0.5 + 0.7 * $1 + t[1] * y / 30 + t[2] * z / 10, y + t[3] * z / 10, z }' atoms.csv
    } >atoms.data
    succeeds partition atoms.data --for lammps --cutoff 2.8 --boundary "$1" --parts 6 -o plan.json
    succeeds export plan.json -o lines
    local setup="boundary $1
read_data atoms.data
mass 1 1
pair_style zero 2.5
pair_coeff * *"
    cat >input <<END
$(grep '^processors ' lines)
$setup
$(grep '^balance ' lines)
compute rank all property/atom proc
dump ranks all custom 1 dump c_rank xs ys zs
dump_modify ranks format float %.15g
run 0
clear
processors * * *
$setup
balance 1.0 shift xyz 20 1.0
run 0
END
    mpirun -n 6 lmp -in input -log none >log 2>err </dev/null || fail "LAMMPS refused the lines"
    awk 'atoms {held[$1]++} /^ITEM: ATOMS/ {atoms = 1} END {for (r = 0; r < 6; r++) print held[r] + 0}' dump >found
    jq '.parts[].weight' plan.json | diff - found >out || fail "$1: the ranks do not hold the parts' atoms"
    holds "[.parts[].halo / 0.15 | round] | [max, min] == $(awk '/^Nghost/ {print "[" $4 "," $6 "]"; exit}' log)" plan.json
    holds ".baseline.grid == $(awk '/MPI processor grid/ {grid = "[" $1 "," $3 "," $5 "]"} END {print grid}' log)" plan.json
    # LAMMPS tells only the most atoms and the most ghosts, which need not be on one rank.
    holds "$(awk '/^Nlocal/ {atoms = $4} /^Nghost/ {least = atoms + 0.15 * $6; most = atoms + 0.15 * $4}
        END {print ".baseline.cost | . > 0.99 * " least " and . < 1.01 * " most}' log)" plan.json
    succeeds partition dump --for lammps --cutoff 2.8 --parts 6 --json
    holds ".cost / $(jq .cost plan.json) - 1 | fabs < 0.02"
}

check_for_lammps 'p p p' '4 -3 5'
check_for_lammps 's fm p' ''
