#!/usr/bin/env bash
# LAMMPS, given the exported lines, must put each rank's sub-domain on the box of that part.
source "$(dirname "$0")/../cli/support.sh"

command -v lmp >/dev/null || skip "lmp is not installed"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_NUM_THREADS=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=self,vader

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
