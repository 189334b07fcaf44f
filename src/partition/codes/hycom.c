/* HYCOM. The rules are those of mod_xc_mp.h and bigrid.F90. */
#include "partition/codes/hycom.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "io/grid/grid_read.h"
#include "io/output.h"
#include "io/text/lines.h"
#include "partition/methods/boxes/boxes.h"
#include "partition/outcome.h"
#include "partition/problem/rules.h"
#include "partition/problem/statistics.h"

enum { USUAL_MOST_TILES = 299 };

/* HYCOM's loops skip land. */
static const trd_preset presets[] = {
    {TRD_OPTION_METHOD, true, "jagged"}, {TRD_OPTION_STRIPS, true, "0"},
    {TRD_OPTION_MIN_WIDTH, false, "6"},  {TRD_OPTION_CELLS, false, "above:0"},
    {TRD_OPTION_WEIGHT, false, "1"},     {0},
};

/* From a line such as "  500    'idm   ' = longitudinal array size". */
static toroid_status read_side(trd_lines *lines, const char *name, double *side,
                               toroid_error *error)
{
    trd_span line;
    TRD_TRY(trd_lines_next(lines, &line, error));
    int64_t start = 0;
    while (start < line.length && line.start[start] == ' ') {
        start++;
    }
    int64_t end = start;
    while (end < line.length && trd_is_digit(line.start[end])) {
        end++;
    }
    return end > start && trd_mentions(line, name) &&
                   trd_parse_real(line.start + start, (size_t)(end - start), side)
               ? TOROID_OK
               : TRD_REFUSE(error, "line %" PRId64 " should give %s", lines->number, name);
}

static toroid_status read_shape(const char *source, toroid_options *options, toroid_error *error)
{
    const char *slash = strrchr(source, '/');
    char path[PATH_MAX];
    double sides[2] = {0};
    trd_input input;
    trd_format(path, sizeof path, "%.*sregional.grid.b",
               slash != NULL ? (int)(slash - source + 1) : 0, source);
    toroid_status status = trd_input_open(path, &input, error);
    if (status == TOROID_OK) {
        trd_lines lines = trd_lines_of(&input);
        status = read_side(&lines, "idm", &sides[TRD_X], error);
        status = status == TOROID_OK ? read_side(&lines, "jdm", &sides[TRD_Y], error) : status;
    }
    trd_input_close(&input, status, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "without --raw-shape JDMxIDM, the shape comes from beside it");
        return status;
    }
    return trd_option_set_list(options, TRD_OPTION_RAW_SHAPE, sides, 2, error);
}

/* A .a file is padded to a multiple of 4,096 numbers, and has 2^100 on land. */
static toroid_status read_depths(const char *source, const toroid_options *options,
                                 toroid_grid **grid, toroid_error *error)
{
    static const trd_file_habits habits = {.record = 4096, .missing_from = 0x1p99};
    if (!trd_has_ending(source, ".a")) {
        return trd_grid_read_with(source, options, &(trd_file_habits){.variables = "depth"}, grid,
                                  error);
    }
    toroid_options *shaped = NULL;
    toroid_status status = trd_options_for_code(NULL, options, &shaped, error);
    if (status == TOROID_OK && !trd_option_is_set(options, TRD_OPTION_RAW_SHAPE)) {
        status = read_shape(source, shaped, error);
    }
    if (status == TOROID_OK) {
        status = trd_grid_read_with(source, shaped, &habits, grid, error);
    }
    toroid_options_free(shaped);
    return status;
}

static bool ends_in_water(const trd_problem *problem, int axis)
{
    const trd_geometry *geometry = &problem->geometry;
    const int64_t last = (geometry->side[axis] - 1) * geometry->stride[axis];
    bool found = false;
    for (int64_t at = 0; at < geometry->side[1 - axis] && !found; at++) {
        found = trd_problem_weight(problem, last + at * geometry->stride[1 - axis]) >= 0;
    }
    return found;
}

/* HYCOM tells its boundaries from the depths, and stops if patch.input says otherwise. */
static toroid_status adapt(const toroid_grid *grid, toroid_options *options, toroid_error *error)
{
    const trd_list widths = trd_option_list(options, TRD_OPTION_MIN_WIDTH);
    for (int64_t at = 0; at < widths.count; at++) {
        if (widths.values[at] < TRD_HYCOM_HALO) {
            return TRD_REFUSE(error, "HYCOM's halo needs a --min-width of %d or more",
                              TRD_HYCOM_HALO);
        }
    }
    trd_problem problem;
    TRD_TRY(trd_check_ocean_map(grid, options, 1, error));
    TRD_TRY(trd_problem_open_block(grid, options, &problem, error));
    const bool periodic = ends_in_water(&problem, TRD_X);
    const bool arctic = ends_in_water(&problem, TRD_Y);
    const char *fold = arctic ? "F" : "none";
    TRD_TRY(trd_option_preset(options, TRD_OPTION_FOLD, fold, error));
    if (!trd_option_equals(options, TRD_OPTION_FOLD, fold) ||
        (arctic && (!periodic || grid->geometry.side[TRD_X] % 2 != 0))) {
        return TRD_REFUSE(error,
                          "the last row %s; HYCOM needs land there, unless x is periodic and even, "
                          "with the Arctic fold, --fold F",
                          arctic ? "holds water" : "is all land");
    }
    return trd_impose_periodic(options, false, periodic,
                               periodic ? "HYCOM wraps x if the last column holds water"
                                        : "HYCOM closes x if the last column is all land",
                               error);
}

static bool can_prove(const trd_search *search)
{
    return !trd_has_fold(&search->request->problem.stencil) && trd_jagged_method.can_prove(search);
}

static toroid_status search_strips(trd_search *search, toroid_error *error)
{
    if (trd_has_fold(&search->request->problem.stencil)) {
        return search->earlier == NULL
                   ? trd_search_arctic(search, error)
                   : TRD_REFUSE(error, "a plan with HYCOM's Arctic fold cannot be rebalanced");
    }
    TRD_TRY(trd_jagged_method.search(search, error));
    qsort(search->layout.boxes, (size_t)search->layout.parts, sizeof(trd_box),
          trd_compare_hycom_tiles);
    return TOROID_OK;
}

static toroid_status check_strips(const trd_request *request, const trd_layout *layout,
                                  trd_pool *pool, toroid_error *error)
{
    TRD_TRY(trd_check_jagged(request, layout, pool, error));
    const char *fault = request->problem.geometry.axes == 2
                            ? trd_fault_of_patches(&request->problem.stencil, layout)
                            : "HYCOM needs a map of two axes";
    return fault == NULL ? TOROID_OK : TRD_REJECT(error, "%s", fault);
}

/* The tiles are renumbered after the search, so the parts must be alike. */
enum {
    FEATURES = TRD_HOLES | TRD_PERIODIC_AXES | TRD_EDGE_WEIGHTS | TRD_NEIGHBOUR_COST | TRD_GHOSTS |
               TRD_LAND_WEIGHT | TRD_MIN_WIDTH | TRD_MAX_SIZE | TRD_STRIPS
};

static const trd_method method = {
    .name = "jagged",
    .kind = TRD_BY_BOXES,
    .covers_grid = true,
    .supports = FEATURES | TRD_FOLD,
    .proves = FEATURES,
    .search = search_strips,
    .can_prove = can_prove,
    .check = check_strips,
};

static toroid_status mark_counts(const trd_problem *problem, const toroid_options *options,
                                 int32_t most, bool *usable, trd_pool *pool, toroid_error *error)
{
    (void)pool;
    const int32_t *side = problem->geometry.side;
    double widths[TRD_AXES] = {TRD_HYCOM_HALO, TRD_HYCOM_HALO};
    TRD_TRY(trd_option_per_axis(options, TRD_OPTION_MIN_WIDTH, 2, widths, error));
    const int64_t strips = TRD_MAX(1, side[TRD_Y] / (int32_t)widths[TRD_Y]);
    const int32_t longest = TRD_MAX(1, side[TRD_X] / (int32_t)widths[TRD_X]);
    for (int32_t length = 1, count = 1; length <= longest; length++) {
        if (!trd_has_fold(&problem->stencil) || trd_fits_arctic(side[TRD_X], length)) {
            for (count = TRD_MAX(count, length); count <= TRD_MIN(most, strips * length); count++) {
                usable[count] = true;
            }
        }
    }
    return TOROID_OK;
}

static const char *drawback(const trd_request *request, const trd_outcome *outcome)
{
    int32_t strips = 0;
    int32_t longest = 0;
    for (int32_t part = 0, length = 0; part < request->parts; part++) {
        length = outcome->layout.boxes[part].low[TRD_X] == 0 ? 1 : length + 1;
        strips += length == 1;
        longest = TRD_MAX(longest, length);
    }
    return TRD_MAX(strips, longest) > USUAL_MOST_TILES
               ? "HYCOM must be built with iqr and jqr above their usual 299"
               : NULL;
}

static void advise(const trd_request *request, const trd_outcome *outcome, trd_text *advice)
{
    (void)outcome;
    trd_advise_ranks(request, advice);
    trd_text_printf(advice, "%s, with patch.input in the run's folder:",
                    trd_has_fold(&request->problem.stencil) ? " of a build with ARCTIC" : "");
}

const trd_code trd_hycom_code = {
    .name = "hycom",
    .title = "HYCOM",
    .rivals = "jagged plan that HYCOM can run",
    .presets = presets,
    .method = &method,
    .read = read_depths,
    .adapt = adapt,
    .own_choice = trd_share_water,
    .own_choice_name = "strips and tiles of equal water",
    .mark_counts = mark_counts,
    .count_rule = "each tile must be as wide and as tall as the halo",
    .drawback = drawback,
    .form = "hycom",
    .write = trd_write_patch_input,
    .file = "patch.input",
    .advise = advise,
};
