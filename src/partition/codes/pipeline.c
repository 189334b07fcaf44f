/* A pipeline: a chain of layers, cut into stages that follow each other in the order of the ranks.
 */
#include "partition/codes/code.h"
#include "partition/methods/chain.h"
#include "partition/output/forms.h"
#include "partition/problem/rules.h"

static const trd_preset presets[] = {
    {TRD_OPTION_METHOD, true, "rectilinear"},
    {TRD_OPTION_HALO, false, "0"},
    {0},
};

/* A table of one row or one column has two axes. -1 if more than one has several cells. */
static int axis_of_chain(const trd_geometry *geometry)
{
    for (int axis = 0; axis < geometry->axes; axis++) {
        if (geometry->side[axis] == geometry->cells) {
            return axis;
        }
    }
    return -1;
}

static toroid_status adapt(const toroid_grid *grid, toroid_options *options, toroid_error *error)
{
    (void)options;
    return axis_of_chain(&grid->geometry) >= 0 && !grid->sparse
               ? TOROID_OK
               : TRD_REFUSE(error,
                            "--for pipeline takes one cost for each layer, in a row or a column, "
                            "but the grid is %s",
                            trd_sides_label(grid->geometry.axes, grid->geometry.side).text);
}

static toroid_status check(const trd_request *request, const trd_layout *layout, trd_pool *pool,
                           toroid_error *error)
{
    const int axis = axis_of_chain(&request->problem.geometry);
    if (axis < 0) {
        return TRD_REJECT(error, "the grid is no chain of layers");
    }
    for (int32_t part = 0; part < layout->parts; part++) {
        const trd_box *box = &layout->boxes[part];
        if (trd_layers_with_work(&request->problem, box->low[axis], box->high[axis]) == 0) {
            return TRD_REJECT(error, "stage %" PRId32 " has no work", part);
        }
    }
    return trd_check_cuts(request, layout, pool, error);
}

static bool can_prove(const trd_search *search)
{
    (void)search;
    return true;
}

enum {
    FEATURES = TRD_EDGE_WEIGHTS | TRD_SPEEDS | TRD_BLOCKS | TRD_MAX_CELLS | TRD_MIN_WIDTH |
               TRD_MAX_SIZE | TRD_PROCESS_GRID
};

static const trd_method method = {
    .name = "rectilinear",
    .kind = TRD_BY_CUTS,
    .covers_grid = true,
    .supports = FEATURES,
    .proves = FEATURES,
    .search = trd_search_chain,
    .can_prove = can_prove,
    .check = check,
};

static toroid_status mark_counts(const trd_problem *problem, const toroid_options *options,
                                 int32_t most, bool *usable, trd_pool *pool, toroid_error *error)
{
    (void)options;
    (void)pool;
    (void)error;
    const int64_t working = trd_layers_with_work(problem, 0, problem->geometry.cells);
    for (int32_t count = 1; count <= most; count++) {
        usable[count] = count <= working;
    }
    return TOROID_OK;
}

static toroid_status write_boundaries(trd_export *job, toroid_error *error)
{
    const trd_layout *layout = job->layout;
    const int axis = axis_of_chain(&job->geometry);
    bool in_order = axis >= 0 && layout->kind != TRD_BY_OWNERS;
    int32_t end = 0;
    for (int32_t part = 0; part < layout->parts && in_order; part++) {
        in_order = layout->boxes[part].low[axis] == end;
        end = layout->boxes[part].high[axis];
    }
    if (!in_order || end != job->geometry.cells) {
        return TRD_REFUSE(error,
                          "the parts are not the stages of a chain, in order; partition with "
                          "--for pipeline");
    }
    trd_text *out = &job->output;
    trd_text_put(out, "# Rank r has the layers from boundaries[r] up to, but without, "
                      "boundaries[r + 1].\nboundaries = [0");
    for (int32_t part = 0; part < layout->parts; part++) {
        trd_text_printf(out, ", %" PRId32, layout->boxes[part].high[axis]);
    }
    trd_text_put(out, "]\nlayers_per_stage = [");
    for (int32_t part = 0; part < layout->parts; part++) {
        trd_text_printf(out, "%s%" PRId32, part > 0 ? ", " : "",
                        layout->boxes[part].high[axis] - layout->boxes[part].low[axis]);
    }
    trd_text_put(out, "]\n");
    return TOROID_OK;
}

static void advise(const trd_request *request, const struct trd_outcome *outcome, trd_text *advice)
{
    (void)request;
    (void)outcome;
    trd_text_put(advice, "give the framework whichever of these lists it takes");
}

const trd_code trd_pipeline_code = {
    .name = "pipeline",
    .title = "a pipeline",
    .presets = presets,
    .method = &method,
    .adapt = adapt,
    .mark_counts = mark_counts,
    .count_rule = "each stage needs a layer whose cost is above 0",
    .form = "pipeline",
    .write = write_boundaries,
    .advise = advise,
};
