/* A rule for equal tiles leaves only the process grid to choose, so all of them can be tried. */
#include "partition/methods/rectilinear/grids.h"

typedef struct grid_scan {
    const trd_tiling_context *context;
    trd_tile_rule rule;
    trd_budget budget;
    trd_candidate *best;
    trd_pool *pool;
    bool compact; /* which grids this pass takes */
    int trials;   /* how many more of them it may try; negative for all */
    bool skipped;
    trd_cuts cuts;
    int64_t capacity[TRD_AXES];
    int32_t witness[TRD_AXES]; /* a place in the last tile that was too heavy */
} grid_scan;

/* The widest slab in cells, or 0 if the rule's cuts break "block" or "min-width". */
static int64_t cut_axis(grid_scan *work, int axis, int32_t slabs)
{
    const trd_prefix_sums *sums = work->context->sums;
    const trd_lattice_axis *along = &sums->axis[axis];
    const bool on_lattice = work->rule == TRD_TILES_UNEQUAL;
    int32_t *at = trd_pool_grow(work->pool, work->cuts.at[axis], &work->capacity[axis],
                                (int64_t)slabs + 1, sizeof *at);
    if (at == NULL) {
        return 0;
    }
    work->cuts.at[axis] = at;
    work->cuts.slabs[axis] = slabs;
    trd_spend(&work->budget, 3 * (int64_t)slabs);
    if (!(on_lattice ? trd_equal_cuts(work->rule, sums->lattice.side[axis], slabs, at)
                     : trd_rule_cuts(work->rule, &sums->request->problem.stencil, along->source,
                                     slabs, at))) {
        return 0;
    }
    at[slabs] = sums->lattice.side[axis];
    for (int32_t cut = 1; cut < slabs && !on_lattice && along->block > 1; cut++) {
        if (at[cut] % along->block != 0) {
            return 0;
        }
        at[cut] /= along->block;
    }
    int64_t widest = 0;
    for (int32_t slab = 0; slab < slabs; slab++) {
        const int64_t width =
            trd_position(sums, axis, at[slab + 1]) - trd_position(sums, axis, at[slab]);
        if (width < along->min_width) {
            return 0;
        }
        widest = TRD_MAX(widest, width);
    }
    return widest;
}

/* Most grids fail at the first tile tried: the one where the last grid failed. */
static bool may_win(grid_scan *work, int64_t tiles)
{
    const trd_tiling_context *context = work->context;
    const int64_t first = trd_tile_of(context->axes, &work->cuts, work->witness);
    int64_t ranks = 0;
    for (int64_t count = 0; count < tiles && ranks <= context->request->parts; count++) {
        const int64_t tile = (first + count) % tiles;
        const trd_box box = trd_tile_box(context->axes, &work->cuts, tile);
        const trd_content content = trd_box_content(context->sums, &box);
        trd_spend(&work->budget, 16 + 2 * trd_prefix_work(context, false));
        if (!trd_within_cap(context->request, content, (int32_t)tile) ||
            (trd_load(context->request, content, (int32_t)tile) > work->best->score.value &&
             !trd_is_dropped_load(context, &box))) {
            for (int axis = 0; axis < context->axes; axis++) {
                work->witness[axis] = box.low[axis] + (box.high[axis] - box.low[axis]) / 2;
            }
            return false;
        }
        ranks += content.cells > 0;
    }
    return ranks <= context->request->parts;
}

static void measure(grid_scan *work)
{
    trd_pool scratch = {0};
    trd_tiling tiling = trd_tiling_new(work->context, work->cuts.slabs, &work->budget, &scratch);
    if (!scratch.failed) {
        trd_cuts_copy(work->context->axes, &tiling.cuts, &work->cuts);
        trd_measure(&tiling);
        if (tiling.score.excess == 0 && trd_better(&tiling.score, &work->best->score)) {
            trd_replace(work->context, work->best, &tiling.best, work->pool);
            trd_note_cost(work->context->search, tiling.score.cost);
        }
    }
    trd_pool_close(&scratch, work->pool);
}

/* Whether the ranks could hold all cells, with tiles of at most this many. */
static bool holds_all(const trd_tiling_context *context, double tile_cells)
{
    return tile_cells * context->request->parts >= (double)context->request->problem.existing;
}

static bool try_grid(void *data, const int32_t *slabs)
{
    grid_scan *work = data;
    const trd_tiling_context *context = work->context;
    const trd_prefix_sums *sums = context->sums;
    const int64_t tiles = trd_tile_count(context->axes, slabs);
    const bool wanted = trd_spend(&work->budget, 8) || work->best->score.excess > 0;
    double roughly = sums->depth;
    for (int axis = 0; axis < context->axes; axis++) {
        const trd_lattice_axis *along = &sums->axis[axis];
        roughly *= (double)along->length / slabs[axis] + 2.0 * along->block;
    }
    if (!wanted || !holds_all(context, roughly) ||
        (trd_oblongness(context, slabs) < 1.02) != work->compact) {
        return wanted;
    }
    double largest = sums->depth;
    for (int axis = 0; axis < context->axes && largest > 0; axis++) {
        largest *= (double)cut_axis(work, axis, slabs[axis]);
    }
    if (holds_all(context, largest)) {
        work->skipped |= tiles > TRD_MOST_PARTS;
        work->trials -= work->trials > 0;
        if (tiles <= TRD_MOST_PARTS && may_win(work, tiles)) {
            measure(work);
        }
    }
    return !work->pool->failed && work->trials != 0;
}

/* No slab of a rule is over 2 cells wider than the mean, and so over 3 times as wide. Hence t tiles
 * hold at most 3^axes x cells / t cells each, and P of them must hold all that exist. */
static int64_t most_tiles(const trd_tiling_context *context)
{
    const trd_request *request = context->request;
    const double spread =
        (double)request->problem.geometry.cells / (double)request->problem.existing;
    const double most = pow(3, context->axes) * request->parts * spread + 1;
    return (int64_t)fmin(most, (double)context->sums->lattice.cells);
}

/* Samples ever larger grids, so that even a search that runs out of work comes near the best. */
static void climb(grid_scan *work)
{
    const trd_tiling_context *context = work->context;
    const int64_t most = most_tiles(context);
    work->compact = true;
    for (int64_t low = context->request->parts; low <= most;) {
        const int64_t high = low + low / 32;
        work->trials = 2;
        trd_each_grid(context, low, high, try_grid, work);
        low = high + 1;
    }
}

/* The likely winners go first, since a good plan makes the other grids quick to turn down. */
bool trd_try_equal_tiles(const trd_tiling_context *context, trd_tile_rule rule, double work,
                         trd_candidate *best, trd_pool *pool)
{
    const trd_request *request = context->request;
    const int64_t parts = request->parts;
    grid_scan all = {.context = context,
                     .rule = rule,
                     .budget = trd_budget_new(context->search->run, work),
                     .best = best,
                     .pool = pool};
    const int64_t ranges[][2] = {{parts, parts},
                                 {parts + 1, context->wet != NULL ? most_tiles(context) : 0},
                                 {1, request->drop_land ? parts - 1 : 0}};
    if (context->wet != NULL && !request->has_grid) {
        climb(&all);
    }
    all.trials = -1;
    bool finished = true;
    for (int pass = 0; pass < 2 * TRD_COUNT(ranges) && finished; pass++) {
        const int64_t *range = ranges[pass % TRD_COUNT(ranges)];
        all.compact = pass < TRD_COUNT(ranges);
        if (range[0] <= range[1] && (!request->has_grid || range == ranges[0])) {
            finished = trd_each_grid(context, range[0], range[1], try_grid, &all);
        }
    }
    return finished && !all.skipped && !pool->failed;
}
