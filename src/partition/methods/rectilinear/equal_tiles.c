/* A rule for equal tiles leaves only the process grid to choose, so all of them can be tried. */
#include "partition/methods/rectilinear/grids.h"

typedef struct scan {
    const trd_board *board;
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
} scan;

/* The widest slab in cells, or 0 if the rule's cuts break "block" or "min-width". */
static int64_t cut_axis(scan *work, int axis, int32_t slabs)
{
    const trd_table *table = work->board->table;
    const trd_table_axis *along = &table->axis[axis];
    const bool on_lattice = work->rule == TRD_TILES_UNEQUAL;
    int32_t *at = trd_pool_grow(work->pool, work->cuts.at[axis], &work->capacity[axis],
                                (int64_t)slabs + 1, sizeof *at);
    if (at == NULL) {
        return 0;
    }
    work->cuts.at[axis] = at;
    work->cuts.slabs[axis] = slabs;
    trd_spend(&work->budget, 3 * (int64_t)slabs);
    if (!trd_equal_cuts(work->rule, on_lattice ? table->lattice.side[axis] : along->length, slabs,
                        at)) {
        return 0;
    }
    at[slabs] = table->lattice.side[axis];
    for (int32_t cut = 1; cut < slabs && !on_lattice && along->block > 1; cut++) {
        if (at[cut] % along->block != 0) {
            return 0;
        }
        at[cut] /= along->block;
    }
    int64_t widest = 0;
    for (int32_t slab = 0; slab < slabs; slab++) {
        const int64_t width =
            trd_position(table, axis, at[slab + 1]) - trd_position(table, axis, at[slab]);
        if (width < along->min_width) {
            return 0;
        }
        widest = TRD_MAX(widest, width);
    }
    return widest;
}

/* Most grids fail at the first tile tried: the one where the last grid failed. */
static bool may_win(scan *work, int64_t tiles)
{
    const trd_board *board = work->board;
    const int64_t first = trd_tile_of(board->axes, &work->cuts, work->witness);
    int64_t ranks = 0;
    for (int64_t count = 0; count < tiles && ranks <= board->request->parts; count++) {
        const int64_t tile = (first + count) % tiles;
        const trd_box box = trd_tile_box(board->axes, &work->cuts, tile);
        const trd_content content = trd_box_content(board->table, &box);
        trd_spend(&work->budget, 16 + 2 * trd_plane_work(board, false));
        if (!trd_within_cap(board->request, content) ||
            trd_load(board->request, content, (int32_t)tile) > work->best->score.value) {
            for (int axis = 0; axis < board->axes; axis++) {
                work->witness[axis] = box.low[axis] + (box.high[axis] - box.low[axis]) / 2;
            }
            return false;
        }
        ranks += content.cells > 0;
    }
    return ranks <= board->request->parts;
}

static void measure(scan *work)
{
    trd_pool scratch = {0};
    trd_tiling tiling = trd_tiling_new(work->board, work->cuts.slabs, &work->budget, &scratch);
    if (!scratch.failed) {
        trd_cuts_copy(work->board->axes, &tiling.cuts, &work->cuts);
        trd_measure(&tiling);
        if (tiling.score.excess == 0 && trd_better(&tiling.score, &work->best->score)) {
            trd_replace(work->board, work->best, &tiling.best, work->pool);
            trd_note_cost(work->board->search, tiling.score.cost);
        }
    }
    trd_pool_close(&scratch, work->pool);
}

/* Whether the ranks could hold all cells, with tiles of at most this many. */
static bool holds_all(const trd_board *board, double tile_cells)
{
    return tile_cells * board->request->parts >= (double)board->request->problem.existing;
}

static bool try_grid(void *context, const int32_t *slabs)
{
    scan *work = context;
    const trd_board *board = work->board;
    const trd_table *table = board->table;
    const int64_t tiles = trd_tile_count(board->axes, slabs);
    const bool wanted = trd_spend(&work->budget, 8) || work->best->score.excess > 0;
    double roughly = table->depth;
    for (int axis = 0; axis < board->axes; axis++) {
        const trd_table_axis *along = &table->axis[axis];
        roughly *= (double)along->length / slabs[axis] + 2.0 * along->block;
    }
    if (!wanted || !holds_all(board, roughly) ||
        (trd_oblongness(board, slabs) < 1.02) != work->compact) {
        return wanted;
    }
    double largest = table->depth;
    for (int axis = 0; axis < board->axes && largest > 0; axis++) {
        largest *= (double)cut_axis(work, axis, slabs[axis]);
    }
    if (holds_all(board, largest)) {
        work->skipped |= tiles > TRD_MOST_PARTS;
        work->trials -= work->trials > 0;
        if (tiles <= TRD_MOST_PARTS && may_win(work, tiles)) {
            measure(work);
        }
    }
    return !work->pool->failed && work->trials != 0;
}

/* The widths of a rule differ by at most 2, so no slab is over 3 times the mean. Hence t tiles hold
 * at most 3^axes x cells / t cells each, and P of them must hold all that exist. */
static int64_t most_tiles(const trd_board *board)
{
    const trd_request *request = board->request;
    const double spread =
        (double)request->problem.geometry.cells / (double)request->problem.existing;
    const double most = pow(3, board->axes) * request->parts * spread + 1;
    return (int64_t)fmin(most, (double)board->table->lattice.cells);
}

/* Samples ever larger grids, so that even a search that runs out of work comes near the best. */
static void climb(scan *work)
{
    const trd_board *board = work->board;
    const int64_t most = most_tiles(board);
    work->compact = true;
    for (int64_t low = board->request->parts; low <= most;) {
        const int64_t high = low + low / 32;
        work->trials = 2;
        trd_each_grid(board, low, high, try_grid, work);
        low = high + 1;
    }
}

/* The likely winners go first, since a good plan makes the other grids quick to turn down. */
bool trd_try_equal_tiles(const trd_board *board, trd_tile_rule rule, double work,
                         trd_candidate *best, trd_pool *pool)
{
    const trd_request *request = board->request;
    const int64_t parts = request->parts;
    scan all = {.board = board,
                .rule = rule,
                .budget = trd_budget_new(board->search->run, work),
                .best = best,
                .pool = pool};
    const int64_t ranges[][2] = {{parts, parts},
                                 {parts + 1, board->wet != NULL ? most_tiles(board) : 0},
                                 {1, request->drop_land ? parts - 1 : 0}};
    if (board->wet != NULL && !request->has_grid) {
        climb(&all);
    }
    all.trials = -1;
    bool finished = true;
    for (int pass = 0; pass < 2 * TRD_COUNT(ranges) && finished; pass++) {
        const int64_t *range = ranges[pass % TRD_COUNT(ranges)];
        all.compact = pass < TRD_COUNT(ranges);
        if (range[0] <= range[1] && (!request->has_grid || range == ranges[0])) {
            finished = trd_each_grid(board, range[0], range[1], try_grid, &all);
        }
    }
    return finished && !all.skipped && !pool->failed;
}
