/* MITgcm on a grid of one face. The rules are those of pkg/exch2/w2_set_map_tiles.F. */
#include "io/grid/grid_read.h"
#include "io/output.h"
#include "partition/codes/ocean.h"
#include "partition/outcome.h"
#include "partition/output/land.h"

enum { USUAL_OVERLAP = 3, TILES_A_LINE = 10 };

/* Its exchanges always wrap round both axes, and only land closes a basin. */
static const trd_preset presets[] = {
    {TRD_OPTION_METHOD, true, "rectilinear"}, {TRD_OPTION_TILES, true, "unequal"},
    {TRD_OPTION_DROP_LAND, true, "1"},        {TRD_OPTION_FOLD, true, "none"},
    {TRD_OPTION_PERIODIC, false, "1,1"},      {TRD_OPTION_CELLS, false, "below:0"},
    {TRD_OPTION_WEIGHT, false, "1"},          {TRD_OPTION_LAND_WEIGHT, false, "1"},
    {TRD_OPTION_STENCIL, false, "box:3"},     {0},
};

static toroid_status read_bathymetry(const char *source, const toroid_options *options,
                                     toroid_grid **grid, toroid_error *error)
{
    if (!trd_option_is_set(options, TRD_OPTION_RAW_SHAPE) &&
        (trd_has_ending(source, ".bin") || trd_has_ending(source, ".data"))) {
        return TRD_REFUSE(error,
                          "%.200s: MITgcm's files do not state their shape; give it with y first, "
                          "as in --raw-shape 40x90",
                          source);
    }
    return trd_grid_read(source, options, grid, error);
}

static toroid_status adapt(const toroid_grid *grid, toroid_options *options, toroid_error *error)
{
    const int32_t *side = grid->geometry.side;
    TRD_TRY(trd_check_ocean_map(grid, options, -1, error));
    if (side[TRD_Y] == 13 * (int64_t)side[TRD_X] && side[TRD_X] % 90 == 0) {
        return TRD_REFUSE(error,
                          "this has the shape of an LLC%" PRId32 " grid, whose five faces MITgcm "
                          "numbers one by one; only a grid of one face can be planned",
                          side[TRD_X]);
    }
    return TOROID_OK;
}

static bool cut(const trd_stencil *stencil, const toroid_options *options, int axis, int32_t slabs,
                int32_t *at)
{
    (void)options;
    const int32_t side = stencil->geometry.side[axis];
    return slabs > 0 && side % slabs == 0 && trd_equal_cuts(TRD_TILES_UNEQUAL, side, slabs, at) &&
           trd_slabs_reach(at, slabs, trd_halo_width(stencil, axis, USUAL_OVERLAP));
}

static const trd_tile_rules rules = {.cut = cut};

/* MITgcm makes no choice. Without a blankList, the best that a user can do is the smallest tiles
 * of which there are no more than the ranks. */
static toroid_status own_choice(const trd_request *request, trd_pool *pool, trd_layout *layout,
                                toroid_error *error)
{
    const trd_stencil *stencil = &request->problem.stencil;
    const int32_t *side = stencil->geometry.side;
    trd_cuts cuts = trd_roomy_cuts(&stencil->geometry, pool);
    TRD_TRY(trd_pool_check(pool, "the cuts", error));
    int64_t least = INT64_MAX;
    for (int32_t rows = 1; rows <= TRD_MIN(side[TRD_Y], request->parts); rows++) {
        int32_t columns = TRD_CLAMP(request->parts / rows, 1, side[TRD_X]);
        if (!cut(stencil, NULL, TRD_Y, rows, cuts.at[TRD_Y])) {
            continue;
        }
        while (!cut(stencil, NULL, TRD_X, columns, cuts.at[TRD_X]) && columns > 1) {
            columns--;
        }
        const int64_t area = (cuts.at[TRD_Y][1] + 2 * (int64_t)stencil->width[TRD_Y]) *
                             (cuts.at[TRD_X][1] + 2 * (int64_t)stencil->width[TRD_X]);
        if (area < least) {
            least = area;
            cuts.slabs[TRD_Y] = rows;
            cuts.slabs[TRD_X] = columns;
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        cut(stencil, NULL, axis, cuts.slabs[axis], cuts.at[axis]);
    }
    *layout = trd_layout_of_cuts(2, &cuts, NULL, pool);
    return TOROID_OK;
}

static const char *drawback(const trd_request *request, const trd_outcome *outcome)
{
    (void)outcome;
    const int32_t *side = request->problem.geometry.side;
    return side[TRD_X] == 6 * (int64_t)side[TRD_Y]
               ? "this plan is for one face, and would be wrong for a cubed sphere"
               : NULL;
}

static void advise(const trd_request *request, const trd_outcome *outcome, trd_text *advice)
{
    const bool blanks = trd_tile_count(2, outcome->layout.cuts.slabs) > request->parts;
    trd_advise_ranks(request, advice);
    trd_text_printf(advice, ", with these sizes in SIZE.h%s:",
                    blanks ? ", the package exch2, and this as data.exch2" : "");
}

static void put_blank_list(trd_text *out, const trd_code_tiling *tiling)
{
    const trd_direction *x = &tiling->along[0];
    const trd_direction *y = &tiling->along[1];
    trd_text_printf(
        out, " &W2_EXCH2_PARM01\n preDefTopol = 1,\n dimsFacets = %d, %d,\n blankList =", x->side,
        y->side);
    for (int32_t tile = 0, listed = 0; tile < x->slabs * y->slabs; tile++) {
        if (trd_code_tiling_part(tiling, tile) == TRD_NO_PART) {
            trd_text_printf(out, "%s %d,", listed > 0 && listed % TILES_A_LINE == 0 ? "\n " : "",
                            tile + 1);
            listed++;
        }
    }
    trd_text_put(out, "\n &\n");
}

/* With blank tiles, SIZE.h counts only the others, and data.exch2 gives the grid's sides. */
static toroid_status write_sizes(trd_export *job, toroid_error *error)
{
    static const trd_target target = {"MITgcm", .directions = 2, .drops_tiles = true};
    trd_code_tiling tiling;
    TRD_TRY(trd_code_tiling_make(job, &target, &tiling, error));
    const trd_direction *x = &tiling.along[0];
    const trd_direction *y = &tiling.along[1];
    for (const trd_direction *along = x; along <= y; along++) {
        for (int32_t slab = 0; slab < along->slabs; slab++) {
            if ((int64_t)along->at[slab + 1] * along->slabs != (slab + 1) * (int64_t)along->side) {
                return TRD_REFUSE(error,
                                  "MITgcm's tiles are all of one size, and the plan's differ along "
                                  "%c; partition with --for mitgcm",
                                  along->name);
            }
        }
    }
    const bool blanks = tiling.dropped > 0;
    TRD_TRY(blanks ? trd_check_land(job, 0, NULL, error) : TOROID_OK);
    trd_code_tiling_describe(job, &tiling, "#");
    trd_text_printf(&job->output,
                    "# SIZE.h: sNx = %d, sNy = %d, nSx = 1, nSy = 1, nPx = %d, nPy = %d\n",
                    x->side / x->slabs, y->side / y->slabs, blanks ? job->layout->parts : x->slabs,
                    blanks ? 1 : y->slabs);
    if (blanks) {
        put_blank_list(&job->output, &tiling);
    }
    return TOROID_OK;
}

const trd_code trd_mitgcm_code = {
    .name = "mitgcm",
    .title = "MITgcm",
    .rivals = "layout of MITgcm with one tile a rank",
    .presets = presets,
    .method = &trd_code_tiles_method,
    .tile_rules = &rules,
    .read = read_bathymetry,
    .adapt = adapt,
    .own_choice = own_choice,
    .own_choice_name = "the best layout without a blankList",
    .mark_counts = trd_mark_tile_counts,
    .count_rule = "each rank gets one tile, whose sides must divide the grid's",
    .drawback = drawback,
    .form = "mitgcm",
    .write = write_sizes,
    .advise = advise,
};
