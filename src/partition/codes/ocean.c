#include "partition/codes/ocean.h"

#include "io/grid/points.h"
#include "partition/output/land.h"
#include "partition/problem/statistics.h"

/* The cells whose value has the sign, less those with the other one. */
static int64_t lead_of_sign(const toroid_grid *grid, int sign)
{
    int64_t lead = 0;
    for (int64_t cell = 0; cell < grid->geometry.cells; cell++) {
        const double value =
            grid->absent != NULL && grid->absent[cell] ? 0 : trd_grid_value(grid, cell);
        lead += (value * sign > 0) - (value * sign < 0);
    }
    return lead;
}

toroid_status trd_check_ocean_map(const toroid_grid *grid, const toroid_options *options, int sign,
                                  toroid_error *error)
{
    const char *title = trd_code_of(options)->title;
    const trd_geometry *geometry = &grid->geometry;
    if (geometry->axes != 2 || grid->sparse || trd_lists_points(options)) {
        return TRD_REFUSE(error, "%s needs a map of two axes, (y, x), and this is %s of %s", title,
                          grid->sparse          ? "a sparse matrix"
                          : geometry->axes == 2 ? "a count of particles"
                                                : "a grid",
                          trd_sides_label(geometry->axes, geometry->side).text);
    }
    if (grid->source.direction[0] == 'x' || grid->source.direction[1] == 'y') {
        return TRD_REFUSE(error, "%s needs a map (y, x), and this one has x first", title);
    }
    const bool uniform = grid->values.stride[0] == 0 && grid->values.stride[1] == 0;
    if (trd_option_source_of(options, TRD_OPTION_CELLS) == TRD_BY_USER ||
        (uniform ? trd_grid_value(grid, 0) * sign >= 0 : lead_of_sign(grid, sign) >= 0)) {
        return TOROID_OK;
    }
    return TRD_REFUSE(error,
                      "in %s's files the sea is %s 0, but most of these values are %s; if this is "
                      "the right file, say which cells are water with --cells above:0 or below:0",
                      title, sign > 0 ? "above" : "below", sign > 0 ? "below" : "above");
}

toroid_status trd_require_fold(const toroid_grid *grid, toroid_options *options,
                               toroid_error *error)
{
    if (trd_option_is_set(options, TRD_OPTION_FOLD)) {
        return trd_option_equals(options, TRD_OPTION_FOLD, "none")
                   ? TOROID_OK
                   : trd_option_preset(options, TRD_OPTION_PERIODIC, "0,1", error);
    }
    trd_problem problem;
    TRD_TRY(trd_problem_open_block(grid, options, &problem, error));
    if (problem.geometry.periodic[TRD_X] && !problem.geometry.periodic[TRD_Y]) {
        return TRD_REFUSE(error,
                          "x is periodic, and the file does not say whether the grid has a north "
                          "fold, which changes %s's tiles; give --fold F, T or none",
                          trd_code_of(options)->title);
    }
    return TOROID_OK;
}

toroid_status trd_impose_periodic(toroid_options *options, bool y, bool x, const char *reason,
                                  toroid_error *error)
{
    const char value[] = {y ? '1' : '0', ',', x ? '1' : '0', '\0'};
    TRD_TRY(trd_option_preset(options, TRD_OPTION_PERIODIC, value, error));
    const trd_list given = trd_option_list(options, TRD_OPTION_PERIODIC);
    return given.count == 2 && given.values[TRD_Y] == y && given.values[TRD_X] == x
               ? TOROID_OK
               : TRD_REFUSE(error, "this grid has --periodic %s, since %s", value, reason);
}

void trd_advise_ranks(const trd_request *request, trd_text *advice)
{
    trd_text_printf(advice, "start %" PRId32 " rank%s", request->parts,
                    request->parts == 1 ? "" : "s");
}

bool trd_slabs_reach(const int32_t *at, int32_t slabs, int32_t least)
{
    bool wide = true;
    for (int32_t slab = 0; slab < slabs; slab++) {
        wide &= at[slab + 1] - at[slab] >= least;
    }
    return wide || slabs == 1;
}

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

toroid_status trd_make_ocean_tiling(trd_export *job, const char *code, trd_tile_rule rule,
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
