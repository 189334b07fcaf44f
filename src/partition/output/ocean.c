/* The ocean codes, which are told only how many tiles to make and then cut them by their own rule:
 * the mask_table of FMS (MOM), and NEMO's namelist. */
#include "base/arithmetic.h"
#include "partition/output/land.h"
#include "partition/output/tiling.h"
#include "partition/problem/tile_rule.h"

static toroid_status check_cuts(const trd_export *job, const trd_target *target, trd_tile_rule rule,
                                const trd_stencil *stencil, const trd_direction *along,
                                toroid_error *error)
{
    if (along->axis < 0) {
        return TOROID_OK;
    }
    int32_t *at = TRD_NEW(job->pool, along->slabs + 1, int32_t);
    TRD_TRY(trd_pool_check(job->pool, "the cuts", error));
    if (!trd_rule_cuts(rule, stencil, along->axis, along->slabs, at)) {
        return TRD_REFUSE(error, "%s cannot cut %d cells into %d tiles%s", target->name,
                          along->side, along->slabs,
                          trd_has_fold(stencil) ? " on a grid with a fold" : "");
    }
    for (int32_t slab = 1; slab < along->slabs; slab++) {
        if (at[slab] != along->at[slab]) {
            return TRD_REFUSE(error,
                              "%s makes its own equal tiles, and would start slab %d of axis %d at "
                              "%d where the plan has %d; partition with --tiles %s",
                              target->name, slab, along->axis, at[slab], along->at[slab],
                              rule == TRD_TILES_FMS ? "fms" : "nemo");
        }
    }
    return TOROID_OK;
}

/* The code's usual halo must be land, whichever rule the plan was made for. The user may know of a
 * narrower one, but each code reads at least 1 cell. */
static int32_t halo_of(const trd_export *job, trd_tile_rule rule)
{
    const double asked = trd_number_at(&job->plan->root, "options.land-halo");
    return asked >= 0 ? (int32_t)TRD_CLAMP(asked, 1, TRD_MOST_SIDE) : trd_default_land_halo(rule);
}

static toroid_status make_ocean_tiling(trd_export *job, const char *code, trd_tile_rule rule,
                                       trd_code_tiling *tiling, toroid_error *error)
{
    const trd_target target = {code, .directions = 2, .drops_tiles = true};
    TRD_TRY(trd_code_tiling_make(job, &target, tiling, error));
    trd_stencil stencil;
    TRD_TRY(trd_stencil_of_plan(job->plan, &job->geometry, &stencil, error));
    for (int direction = 0; direction < tiling->directions; direction++) {
        TRD_TRY(check_cuts(job, &target, rule, &stencil, &tiling->along[direction], error));
    }
    return tiling->dropped > 0 ? trd_check_land(job, halo_of(job, rule), NULL, error) : TOROID_OK;
}

/* As parse_mask_table reads it: the number of masked tiles, the layout, and each masked tile's
 * column and row, from 1. No comment may come first. */
toroid_status trd_export_mask_table(trd_export *job, toroid_error *error)
{
    trd_code_tiling tiling;
    TRD_TRY(make_ocean_tiling(job, "FMS", TRD_TILES_FMS, &tiling, error));
    const int32_t columns = tiling.along[0].slabs;
    const int32_t rows = tiling.along[1].slabs;
    trd_text_printf(&job->output, "%d\n%d,%d\n", tiling.dropped, columns, rows);
    for (int32_t index = 0; index < columns * rows; index++) {
        if (trd_code_tiling_part(&tiling, index) == TRD_NO_PART) {
            trd_text_printf(&job->output, "%d,%d\n", index % columns + 1, index / columns + 1);
        }
    }
    return TOROID_OK;
}

/* NEMO 4.2 takes jpnij from the number of ranks; its nammpp has no such entry. */
toroid_status trd_export_nemo(trd_export *job, toroid_error *error)
{
    trd_code_tiling tiling;
    TRD_TRY(make_ocean_tiling(job, "NEMO", TRD_TILES_NEMO, &tiling, error));
    trd_code_tiling_describe(job, &tiling, "!");
    trd_text_printf(&job->output,
                    "&nammpp\n   jpni = %d\n   jpnj = %d\n"
                    "   ! jpnij = %d, which NEMO takes from the number of ranks\n/\n",
                    tiling.along[0].slabs, tiling.along[1].slabs, job->layout->parts);
    return TOROID_OK;
}
