#!/usr/bin/env bash
# PETSc, given the exported ranges, must put each rank on its box and coarsen to the promised level.
# shellcheck source=tests/full/support.sh
source "$(dirname "$0")/support.sh"

needs mpicc pkg-config
pkg-config --exists petsc || skip "PETSc is not installed"
allow_many_ranks
read -ra petsc < <(pkg-config --cflags --libs petsc)

# Prints each rank's box, from the plan's ranges and then from PETSC_DECIDE.
cat >dmda.c <<'END'
#include <petscdmda.h>
#include "ranges.h"

static PetscErrorCode print_box(DM da, const char *label)
{
    PetscInt start[3], size[3];
    PetscCall(DMSetUp(da));
    PetscCall(DMDAGetCorners(da, start, start + 1, start + 2, size, size + 1, size + 2));
    PetscCall(PetscSynchronizedPrintf(PETSC_COMM_WORLD, "%s %d %d %d %d %d %d\n", label, start[0],
                                      start[1], start[2], size[0], size[1], size[2]));
    return PetscSynchronizedFlush(PETSC_COMM_WORLD, PETSC_STDOUT);
}

int main(int argc, char **argv)
{
    const DMBoundaryType open = DM_BOUNDARY_NONE;
    const PetscInt any = PETSC_DECIDE;
    DM da, own;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
#if AXES == 2
    PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_PERIODIC, open, DMDA_STENCIL_BOX, M, N, m, n,
                           1, WIDTH, lx, ly, &da));
    PetscCall(DMDACreate2d(PETSC_COMM_WORLD, DM_BOUNDARY_PERIODIC, open, DMDA_STENCIL_BOX, M, N, any,
                           any, 1, WIDTH, NULL, NULL, &own));
#else
    PetscCall(DMDACreate3d(PETSC_COMM_WORLD, open, open, open, DMDA_STENCIL_BOX, M, N, P, m, n, p, 1,
                           WIDTH, lx, ly, lz, &da));
    PetscCall(DMDACreate3d(PETSC_COMM_WORLD, open, open, open, DMDA_STENCIL_BOX, M, N, P, any, any,
                           any, 1, WIDTH, NULL, NULL, NULL, &own));
#endif
    PetscCall(print_box(da, "plan"));
    PetscCall(print_box(own, "own"));
    for (int level = 2; level <= LEVELS; level++) {
        DM coarse;
        Mat interpolation;
        PetscCall(DMCoarsen(da, PETSC_COMM_WORLD, &coarse));
        PetscCall(DMCreateInterpolation(coarse, da, &interpolation, NULL));
        da = coarse;
    }
    return PetscFinalize();
}
END

# check_petsc GRID AXES LEVELS WIDTH OPTION...
check_petsc() {
    local problem=("$1" --for petsc --levels "$3" --stencil "box:$4" "${@:5}") cuts
    succeeds partition "${problem[@]}" --parts 6 -o plan.json
    succeeds export plan.json -o ranges.h
    runs mpicc "-DAXES=$2" "-DLEVELS=$3" "-DWIDTH=$4" dmda.c "${petsc[@]}" -o dmda
    runs mpirun -n 6 ./dmda
    mv out boxes
    jq -r '.boxes[] | ["plan"] + (.start | reverse + [0])[:3] + (.size | reverse + [1])[:3] | join(" ")' \
        plan.json | diff - <(grep '^plan' boxes) >out || fail "the ranks' boxes are not the plan's"
    cuts=$(for ((axis = $2; axis >= 1; axis--)); do
        grep '^own' boxes | cut -d ' ' -f $((axis + 1)) | sort -nu | paste -sd ,
    done | paste -sd /)
    succeeds score "${problem[@]}" --cuts "$cuts" --json
    holds '.cost == .baseline.cost and .grid == .baseline.grid'
}

# A hot corner draws the cuts as close together as the levels allow.
awk 'BEGIN { for (i = 0; i < 65; i++) for (j = 0; j < 112; j++)
    printf "%d%s", 1 + 900 * (i < 6 && j < 6), j < 111 ? "," : "\n" }' >hot.csv
check_petsc hot.csv 2 4 2 --periodic 0,1
holds '[.boxes[].size[]] | min == 16' plan.json
check_petsc mesh:33x17x25 3 3 1
