#!/usr/bin/env bash
# Particles with weights and a cutoff, and the files of LAMMPS.
source "$(dirname "$0")/support.sh"

printf 'x y z weight\n1 5 5 9\n3 5 5 1\n6 5 5 1\n9 5 5 1\n' >heavy.txt
succeeds partition heavy.txt --bins 4x1x1 --domain 0:10 --halo 0 --weight-column weight --parts 2 --json
holds '.cost == 9'
succeeds partition heavy.txt --bins 4x1x1 --domain 0:10 --halo 0 --parts 2
prints 'each of weight 1 without --weight-column'
printf '9 1\n1 3\n1 6\n1 9\n' >bare.txt
succeeds partition bare.txt --cutoff 2.5 --domain 0:10 --periodic 1 --weight-column 0 --parts 2 -o ring.json
holds '(.cost - 9.3 | fabs) < 1e-9 and (.bound_method | test("between these bins"))' ring.json
succeeds verify ring.json
sed 's/^1 3$/1 9.5/' bare.txt >moved.txt
exits 1 verify ring.json moved.txt
succeeds partition moved.txt --from ring.json --json
holds '.problem.total_weight == 12 and .options.cutoff == 2.5'
succeeds sweep bare.txt --cutoff 2.5 --domain 0:10 --periodic 1 --weight-column 0 --parts 1,2 --json
holds '[.rows[].cost * 100 | round] == [1350, 930]'
succeeds score bare.txt --cutoff 2.5 --domain 0:10 --bins 2 --weight-column 0 --cuts 0,1 --json
holds '[.parts[].load * 100 | round] == [1015, 215]'
fails 2 'neither a name' partition heavy.txt --cutoff 1 --domain 0:10 --weight-column mass --parts 2
sed 's/^1 6$/-1 6/' bare.txt >negative.txt
fails 2 'line 3' partition negative.txt --cutoff 1 --domain 0:10 --weight-column 0 --parts 2
fails 2 '--cutoff needs --domain' partition heavy.txt --cutoff 1 --parts 2
fails 2 'positions of particles' partition mesh:4x4 --cutoff 1 --parts 2
fails 2 'units of the positions' partition heavy.txt --cutoff 1e5 --domain 0:10 --periodic 1,1,1 --parts 2
for other in '--halo 1' '--stencil star:1' '--holes' '--method free' '--weight 1,1' '--neighbour-cost 1'; do
    # shellcheck disable=SC2086
    fails 2 "${other%% *}" partition heavy.txt --cutoff 1 --domain 0:10 --parts 2 $other
done

# atoms EXPRESSION: a line for each of 40 atoms, at the fractions a, b and c of the box.
atoms() {
    awk -v OFMT=%.15g "BEGIN { for (i = 1; i <= 40; i++) {
        a = (i * 0.8191725 % 1) ^ 2; b = i * 0.6710436 % 1; c = i * 0.5497005 % 1; print $1 } }"
}

# frame BOX COLUMNS EXPRESSION
frame() {
    printf 'ITEM: TIMESTEP\n7\nITEM: NUMBER OF ATOMS\n40\nITEM: BOX BOUNDS %b\nITEM: ATOMS %s\n' "$1" "$2"
    atoms "$3"
}

# plans FILE OPTION...: leaves the loads and the cuts in `found`.
plans() {
    succeeds partition "$@" --for lammps --cutoff 1.5 --parts 4 --effort fast -o plan.json
    jq -c '[.cuts, [.parts[].load * 1e6 | round]]' plan.json >found
    succeeds verify plan.json
}

same_plan() {
    plans "$@"
    cmp -s found expected || fail "$*: the plan is not that of the same atoms in another form"
}

box='pp pp pp\n-2 8\n0 6\n1 5'
plain='i, 1, 10 * a - 2, 6 * b, 4 * c + 1'
frame "$box" 'id type x y z' "$plain" >plain.dump
plans plain.dump
mv found expected
holds '.problem.domain == [-2, 8, 0, 6, 1, 5] and .problem.periodic == [1, 1, 1]' plan.json
holds '.baseline.name == "LAMMPS'\''s own balance shift" and .baseline.grid == [2, 2, 1]' plan.json
frame "$box" 'zs element xs ys' 'c, "Si", a, b' | gzip >scaled.gz
same_plan scaled.gz
frame "$box" 'xu yu zu' '10 * (a + i % 3) - 2, 6 * (b - i % 2), 4 * c + 1' >unwrapped.dump
same_plan unwrapped.dump
{
    printf 'ITEM: UNITS\nlj\nITEM: TIME\n0.5\n'
    frame "$box" 'xs ys zs' 'b, a, c'
    cat plain.dump
} >two.dump
same_plan two.dump
cat plain.dump two.dump >three.dump
same_plan three.dump --time 0
fails 2 'its frames are 0 to 2' partition three.dump --for lammps --cutoff 1 --parts 2 --time 3
header='Title\n\n40 atoms\n-2 8 xlo xhi\n0 6 ylo yhi # wide\n1 5 zlo zhi\n\nMasses\n\n1 1\n\n'
{
    printf '%bAtoms # full\n\n' "$header"
    atoms "i, 7, 1, -0.5, ${plain#i, 1, }, 0, 1, 0"
} >full.data
same_plan full.data --boundary p,p,p
fails 2 'give --boundary' partition full.data --for lammps --cutoff 1 --parts 2
sed 's/ # full//' full.data >unnamed.data
fails 2 'Atoms # full' partition unnamed.data --for lammps --cutoff 1 --parts 2 --boundary p,p,p
head -n 30 full.data >short.data
fails 2 'cut short after 17 of its 40' partition short.data --for lammps --cutoff 1 --parts 2 --boundary p,p,p
sed 's/^40 atoms/39 atoms/' full.data >long.data
fails 2 'more than its 39 atoms' partition long.data --for lammps --cutoff 1 --parts 2 --boundary p,p,p

# The three ways to state a triclinic box, of which the last turns it about z.
frame 'xy xz yz pp pp pp\n-1 13 3\n0 8 -1\n0 4 2' 'xs ys zs' 'a, b, c' >tilted.dump
plans tilted.dump
mv found expected
frame 'xy xz yz pp pp pp\n-1 13 3\n0 8 -1\n0 4 2' 'x y z' '10 * a + 3 * b - c, 6 * b + 2 * c, 4 * c' >tilted.dump
same_plan tilted.dump
frame 'abc origin pp pp pp\n0 10 0 1\n-6 3 0 0\n-2 -1 4 0' 'x y z' \
    '1 - 6 * b - 2 * c, 10 * a + 3 * b - c, 4 * c' >turned.dump
same_plan turned.dump
fails 2 'triclinic and shrink-wrapped' partition tilted.dump --for lammps --cutoff 1 --parts 2 --boundary s,p,p

frame 'ss fm pp\n-50 50\n-9 3\n1 5' 'id type x y z' "$plain" >shrunk.dump
plans shrunk.dump
holds '.problem.domain | .[0] > -2.1 and .[1] < 8.1 and .[2] == -9 and .[3] > 5' plan.json
frame 'pp pp pp\n0 9\n0 9\n-0.5 0.5' 'xs ys zs' 'a, b, 0.5' >flat.dump
succeeds partition flat.dump --for lammps --cutoff 1 --parts 1 --json
holds '.problem.sides[2] == 1 and .cost < 50'
succeeds partition flat.dump --for lammps --cutoff 1 --bins 2x1x1 --parts 2
prints '"balance 1.0 shift xy 20 1.0" does better'
frame "$box" 'xs ys zs c_work' 'a, b, c, i' >weighted.dump
plans weighted.dump --weight-column c_work
holds '.problem.total_weight == 820' plan.json

# A later frame may have another box.
plans plain.dump
frame 'pp pp pp\n-2 9\n0 7\n1 5' 'xs ys zs' 'b, a, c' >later.dump
succeeds partition later.dump --from plan.json -o later.json
holds '.problem.domain[1] == 9 and .code.name == "LAMMPS"' later.json
succeeds verify later.json

for bytes in 20 70 200 $(($(wc -c <plain.dump) - 3)); do
    head -c "$bytes" plain.dump >short.dump
    fails 2 'frame 0 is cut short' partition short.dump --for lammps --cutoff 1 --parts 2
done
cat plain.dump short.dump >growing.dump
fails 2 '39 of its 40 atoms; --time 0 takes' partition growing.dump --for lammps --cutoff 1 --parts 2
fails 2 'no dump or data file of LAMMPS' partition heavy.txt --for lammps --cutoff 1 --parts 2
fails 2 '--cutoff R' partition plain.dump --for lammps --parts 2
fails 2 '--cutoff R' partition plain.dump --parts 2
fails 2 'no file for --for nemo' partition plain.dump --for nemo --parts 2
fails 2 'in the order z, y, x' partition plain.dump --for petsc --bins 4x4x4 --speeds 1,2,3,9 --grid 2x2x1
fails 2 'leave out --domain' partition plain.dump --for lammps --cutoff 1 --domain 0:9 --parts 2
fails 2 'goes against the boundary' partition plain.dump --for lammps --cutoff 1 --periodic 1,0,1 --parts 2
fails 2 'nearest counts that work are 96 and 98' partition plain.dump --for lammps --cutoff 1 --parts 97
