/* The Partition of Oceananigans, with the width of each slab. */
#include "partition/output/tiling.h"
#include "partition/problem/stencil.h"

/* A tripolar grid pairs each rank of the top row with its mirror image. */
static toroid_status check_tripolar(const trd_code_tiling *tiling, toroid_error *error)
{
    const trd_direction *x = &tiling->along[0];
    bool equal = x->slabs % 2 == 0 && tiling->along[1].slabs > 1;
    for (int32_t slab = 0; slab < x->slabs; slab++) {
        equal &= x->at[slab + 1] - x->at[slab] == x->at[1];
    }
    return equal || x->slabs == 1
               ? TOROID_OK
               : TRD_REFUSE(error, "on a tripolar grid, Oceananigans cuts x only together with y, "
                                   "and into an even number of equal slabs; partition with --grid "
                                   "RYxRX and --block 1,W, where W is the side of x over RX");
}

toroid_status trd_export_oceananigans(trd_export *job, toroid_error *error)
{
    static const trd_target target = {"Oceananigans", .directions = 2, .y_fastest = true};
    trd_code_tiling tiling;
    trd_stencil stencil;
    TRD_TRY(trd_code_tiling_make(job, &target, &tiling, error));
    TRD_TRY(trd_stencil_of_plan(job->plan, &job->geometry, &stencil, error));
    TRD_TRY(trd_has_fold(&stencil) ? check_tripolar(&tiling, error) : TOROID_OK);
    trd_text *out = &job->output;
    trd_code_tiling_describe(job, &tiling, "#");
    trd_text_put(out, "partition = Partition(");
    for (int direction = 0; direction < tiling.directions; direction++) {
        const trd_direction *along = &tiling.along[direction];
        trd_text_printf(out, "%s%c = Sizes(", direction > 0 ? ", " : "", along->name);
        for (int32_t slab = 0; slab < along->slabs; slab++) {
            trd_text_printf(out, "%s%d", slab > 0 ? ", " : "",
                            along->at[slab + 1] - along->at[slab]);
        }
        trd_text_put(out, ")");
    }
    trd_text_put(out, ")\n");
    return TOROID_OK;
}
