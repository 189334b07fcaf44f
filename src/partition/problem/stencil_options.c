/* From the options to a stencil. */
#include "base/options.h"
#include "partition/problem/stencil.h"
#include "plan/plan.h"

/* What keeps the last two axes from having a fold, or NULL. */
static const char *obstacle_to_fold(const trd_geometry *geometry)
{
    const int x = geometry->axes - 1;
    return x == 0                       ? "two axes"
           : !geometry->periodic[x]     ? "a periodic x, the last axis: give --periodic 0,1"
           : geometry->periodic[x - 1]  ? "an open y, the first axis: give --periodic 0,1"
           : geometry->side[x] % 2 != 0 ? "an even number of cells along x, the last axis"
                                        : NULL;
}

static toroid_status read_fold(const toroid_options *options, trd_stencil *stencil,
                               toroid_error *error)
{
    const trd_geometry *geometry = &stencil->geometry;
    const char *fold = trd_option_text(options, TRD_OPTION_FOLD);
    const char *lacking = obstacle_to_fold(geometry);
    stencil->may_fold = fold == NULL && lacking == NULL;
    if (fold == NULL || trd_option_equals(options, TRD_OPTION_FOLD, "none")) {
        return TOROID_OK;
    }
    stencil->boundary[0] = *fold == 'T' ? TRD_FOLD_T : TRD_FOLD_F;
    if (geometry->axes != 2) {
        lacking = "a grid of two axes, (y, x)";
    } else if (stencil->boundary[0] == TRD_FOLD_T && geometry->side[0] == 1) {
        lacking = "at least two rows";
    }
    return lacking == NULL
               ? TOROID_OK
               : TRD_REFUSE(error, "the grid is %s, and --fold %s needs %s",
                            trd_sides_label(geometry->axes, geometry->side).text, fold, lacking);
}

toroid_status trd_stencil_of_options(const trd_geometry *geometry, const toroid_options *options,
                                     trd_stencil *stencil, toroid_error *error)
{
    *stencil = trd_stencil_of(geometry);
    return read_fold(options, stencil, error);
}

toroid_status trd_stencil_of_plan(const toroid_plan *plan, const trd_geometry *geometry,
                                  trd_stencil *stencil, toroid_error *error)
{
    toroid_options *options = NULL;
    toroid_status status = trd_plan_options(plan, &options, error);
    if (status == TOROID_OK) {
        status = trd_stencil_of_options(geometry, options, stencil, error);
    }
    toroid_options_free(options);
    return status;
}
