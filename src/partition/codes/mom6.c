/* MOM6. The rules are those of src/framework/MOM_domains.F90, and of FMS beneath it. */
#include "base/arithmetic.h"
#include "io/grid/grid_read.h"
#include "partition/codes/mask_table.h"
#include "partition/codes/ocean.h"
#include "partition/outcome.h"

enum { USUAL_HALO = 4, AUTO_LAND_HALO = 2, MOST_AUTO_ASPECT = 4, POOR_ASPECT = 8 };

/* The land halo is that of AUTO_MASKTABLE. */
static const trd_preset presets[] = {
    {TRD_OPTION_METHOD, true, "rectilinear"},
    {TRD_OPTION_TILES, true, "fms"},
    {TRD_OPTION_DROP_LAND, true, "1"},
    {TRD_OPTION_LAND_HALO, false, "2"},
    {TRD_OPTION_CELLS, false, "above:0"},
    {TRD_OPTION_WEIGHT, false, "1"},
    {TRD_OPTION_LAND_WEIGHT, false, "1"},
    {TRD_OPTION_STENCIL, false, "box:4"},
    {0},
};

static toroid_status read_topography(const char *source, const toroid_options *options,
                                     toroid_grid **grid, toroid_error *error)
{
    static const trd_file_habits habits = {.variables = "depth"};
    return trd_grid_read_with(source, options, &habits, grid, error);
}

static toroid_status adapt(const toroid_grid *grid, toroid_options *options, toroid_error *error)
{
    const int64_t io_counts = trd_option_list(options, TRD_OPTION_IO_LAYOUT).count;
    TRD_TRY(trd_check_ocean_map(grid, options, 1, error));
    if (grid->source.ends.stated && !trd_option_is_set(options, TRD_OPTION_PERIODIC) &&
        !trd_option_is_set(options, TRD_OPTION_FOLD)) {
        return TRD_REFUSE(error, "the file states its boundaries as NEMO's do; give --for nemo, or "
                                 "MOM6's own boundaries with --periodic or --fold");
    }
    if (io_counts != 0 && io_counts != 2) {
        return TRD_REFUSE(error,
                          "--io-layout takes two numbers, x first, as MOM6's IO_LAYOUT does");
    }
    if (trd_option_equals(options, TRD_OPTION_FOLD, "T")) {
        return TRD_REFUSE(error, "MOM6's tripolar grid has --fold F, not T");
    }
    if (trd_option_int(options, TRD_OPTION_LAND_HALO) < 1) {
        return TRD_REFUSE(error, "MOM6 reads the cells next to water, so needs a --land-halo of 1 "
                                 "or more");
    }
    /* FMS's check_mask writes tables with this halo. */
    if (trd_option_is_set(options, TRD_OPTION_MASK_TABLE)) {
        TRD_TRY(trd_option_preset(options, TRD_OPTION_LAND_HALO, "1", error));
    }
    return trd_require_fold(grid, options, error);
}

static bool cut(const trd_stencil *stencil, const toroid_options *options, int axis, int32_t slabs,
                int32_t *at)
{
    const trd_list io = trd_option_list(options, TRD_OPTION_IO_LAYOUT);
    return (io.count != 2 || slabs % (int32_t)io.values[1 - axis] == 0) &&
           trd_rule_cuts(TRD_TILES_FMS, stencil, axis, slabs, at) &&
           trd_slabs_reach(at, slabs, trd_halo_width(stencil, axis, USUAL_HALO));
}

/* A tile whose mirror image is masked gets no grid metrics across the fold, and MOM6 may then
 * divide by zero. */
static const trd_tile_rules rules = {cut, .keeps_mirrors = true};

/* MOM_define_layout. False if the grid has no room for it. */
static bool define_layout(const trd_geometry *geometry, int32_t tiles, trd_cuts *cuts)
{
    const int32_t *side = geometry->side;
    const double square = round(sqrt((double)tiles * side[TRD_X] / side[TRD_Y]));
    int32_t columns = (int32_t)TRD_CLAMP(square, 1, tiles);
    while (tiles % columns != 0) {
        columns--;
    }
    cuts->slabs[TRD_X] = columns;
    cuts->slabs[TRD_Y] = tiles / columns;
    return trd_equal_cuts(TRD_TILES_FMS, side[TRD_X], columns, cuts->at[TRD_X]) &&
           trd_equal_cuts(TRD_TILES_FMS, side[TRD_Y], tiles / columns, cuts->at[TRD_Y]);
}

/* What AUTO_MASKTABLE picks, or else the default LAYOUT, which masks nothing. */
static toroid_status own_choice(const trd_request *request, trd_pool *pool, trd_layout *layout,
                                toroid_error *error)
{
    const trd_problem *problem = &request->problem;
    const trd_geometry *geometry = &problem->geometry;
    const int32_t ranks = request->parts;
    trd_wet_map map;
    trd_cuts cuts = trd_roomy_cuts(geometry, pool);
    TRD_TRY(trd_pool_check(pool, "the cuts", error));
    TRD_TRY(trd_wet_map_make(problem, AUTO_LAND_HALO, trd_has_fold(&problem->stencil), pool, &map,
                             error));
    const double most = ceil(ranks / ((double)map.water / (double)geometry->cells));
    for (int32_t tiles = (int32_t)fmin(most, TRD_MOST_PARTS); tiles >= ranks; tiles--) {
        if (!define_layout(geometry, tiles, &cuts)) {
            continue;
        }
        const double aspect = ((double)geometry->side[TRD_X] / cuts.slabs[TRD_X]) /
                              ((double)geometry->side[TRD_Y] / cuts.slabs[TRD_Y]);
        const bool compact = aspect * MOST_AUTO_ASPECT >= 1 && aspect <= MOST_AUTO_ASPECT;
        if (tiles == ranks || (compact && trd_count_wet_tiles(&map, &cuts) <= ranks)) {
            *layout = trd_deal_tiles(&rules, problem, &map, &cuts, ranks, pool);
            break;
        }
    }
    return TOROID_OK;
}

/* The FMS coupler lays its atmosphere out on the same ranks, and masks none of them. */
static bool factors_poorly(int32_t ranks)
{
    int32_t factor = (int32_t)sqrt(ranks);
    while (ranks % factor != 0) {
        factor--;
    }
    return ranks / factor > POOR_ASPECT * factor;
}

static bool masks_half_a_pair(const trd_request *request, const trd_layout *layout)
{
    const int32_t columns = layout->cuts.slabs[TRD_X];
    if (layout->part_of_tile == NULL || !trd_has_fold(&request->problem.stencil)) {
        return false;
    }
    const int32_t *top = layout->part_of_tile + trd_tile_count(2, layout->cuts.slabs) - columns;
    bool found = false;
    for (int32_t column = 0; column < columns; column++) {
        found |= top[column] == TRD_NO_PART && top[columns - 1 - column] != TRD_NO_PART;
    }
    return found;
}

static const char *drawback(const trd_request *request, const trd_outcome *outcome)
{
    if (masks_half_a_pair(request, &outcome->layout)) {
        return "a masked tile faces a kept one across the fold, where MOM6 may divide by zero";
    }
    return factors_poorly(request->parts)
               ? "this count has a large prime factor, so a coupler would get very thin tiles"
               : NULL;
}

static int32_t nearest_good_count(int32_t ranks, int step)
{
    while (factors_poorly(ranks)) {
        ranks += step;
    }
    return ranks;
}

static void advise(const trd_request *request, const trd_outcome *outcome, trd_text *advice)
{
    const trd_stencil *stencil = &request->problem.stencil;
    const int32_t *slabs = outcome->layout.cuts.slabs;
    const trd_list io = trd_option_list(request->options, TRD_OPTION_IO_LAYOUT);
    trd_advise_ranks(request, advice);
    if (factors_poorly(request->parts)) {
        trd_text_printf(advice, " (under a coupler, plan for %" PRId32 " or %" PRId32 ")",
                        nearest_good_count(request->parts, -1),
                        nearest_good_count(request->parts, 1));
    }
    trd_text_printf(advice, ", with LAYOUT = %" PRId32 ",%" PRId32, slabs[TRD_X], slabs[TRD_Y]);
    if (io.count == 2) {
        trd_text_printf(advice, ", IO_LAYOUT = %.0f,%.0f", io.values[0], io.values[1]);
    }
    trd_text_printf(advice, ", REENTRANT_X = %s%s%s and MASKTABLE = \"mask_table\" in INPUTDIR:",
                    stencil->geometry.periodic[TRD_X] ? "True" : "False",
                    stencil->geometry.periodic[TRD_Y] ? ", REENTRANT_Y = True" : "",
                    trd_has_fold(stencil) ? ", TRIPOLAR_N = True" : "");
}

static toroid_status read_layout(const trd_problem *problem, const toroid_options *options,
                                 trd_pool *pool, trd_layout *layout, toroid_error *error)
{
    return trd_read_mask_table(&rules, problem, options, pool, layout, error);
}

const trd_code trd_mom6_code = {
    .name = "mom6",
    .title = "MOM6",
    .rivals = "layout of MOM6 with these rules for masking",
    .presets = presets,
    .method = &trd_code_tiles_method,
    .tiles = TRD_TILES_FMS,
    .tile_rules = &rules,
    .read = read_topography,
    .adapt = adapt,
    .read_layout = read_layout,
    .own_choice = own_choice,
    .own_choice_name = "MOM6's own choice",
    .mark_counts = trd_mark_tile_counts,
    .count_rule = "its tiles must be as wide as the halo, mirrored under a fold, and a multiple of "
                  "any IO_LAYOUT",
    .drawback = drawback,
    .form = "mask_table",
    .write = trd_write_mask_table,
    .file = "mask_table",
    .advise = advise,
};
