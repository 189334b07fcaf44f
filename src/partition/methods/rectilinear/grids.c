#include "partition/methods/rectilinear/grids.h"

typedef struct grid_walk {
    const trd_board *board;
    int64_t fewest;
    int64_t most;
    trd_grid_fn visit;
    void *context;
    int32_t slabs[TRD_AXES];
} grid_walk;

static bool walk_grids(grid_walk *walk, int axis, int64_t tiles)
{
    const trd_table *table = walk->board->table;
    if (axis == walk->board->axes || axis == TRD_AXES) {
        return tiles < walk->fewest || walk->visit(walk->context, walk->slabs);
    }
    const int64_t room = trd_most_slabs(table, axis, 0, table->lattice.side[axis]);
    int64_t high = TRD_MIN(room, walk->most / tiles);
    int64_t low = axis == walk->board->axes - 1 ? trd_divide_up(walk->fewest, tiles) : 1;
    if (walk->board->symmetric && axis == 1) {
        high = TRD_MIN(high, tiles);
        low = tiles;
    }
    for (int64_t slabs = high; slabs >= low; slabs--) {
        const bool has_multiple = walk->most - walk->most % (tiles * slabs) >= walk->fewest;
        walk->slabs[axis] = (int32_t)slabs;
        if (has_multiple && !walk_grids(walk, axis + 1, tiles * slabs)) {
            return false;
        }
    }
    return true;
}

bool trd_each_grid(const trd_board *board, int64_t fewest, int64_t most, trd_grid_fn visit,
                   void *context)
{
    grid_walk walk = {board, TRD_MAX(fewest, 1), most, visit, context, {0}};
    if (!board->request->has_grid) {
        return walk_grids(&walk, 0, 1);
    }
    for (int axis = 0; axis < board->axes; axis++) {
        walk.slabs[axis] = board->request->slabs[board->table->axis[axis].source];
    }
    return visit(context, walk.slabs);
}

/* Edges that weigh nothing still count a little, to keep the tiles compact. */
double trd_oblongness(const trd_board *board, const int32_t *slabs)
{
    const trd_problem *problem = &board->request->problem;
    double sum = 0;
    double product = 1;
    for (int axis = 0; axis < board->axes; axis++) {
        const trd_table_axis *along = &board->table->axis[axis];
        const double edge = fmax(problem->halo[along->source], problem->mean_edge[along->source]);
        const double face = (edge * problem->scale + 1e-3) * slabs[axis] / along->length;
        sum += face * trd_most_slab_faces(along, slabs[axis]) / 2;
        product *= face;
    }
    return sum / board->axes / pow(product, 1.0 / board->axes);
}

void trd_replace(const trd_board *board, trd_candidate *best, const trd_candidate *from,
                 trd_pool *pool)
{
    trd_candidate copy = trd_candidate_new(board, from->cuts.slabs, pool);
    if (pool->failed) {
        return;
    }
    trd_cuts_copy(board->axes, &copy.cuts, &from->cuts);
    copy.score = from->score;
    for (int axis = 0; axis < board->axes; axis++) {
        trd_pool_release(pool, best->cuts.at[axis]);
    }
    *best = copy;
}

typedef struct exhaustion {
    const trd_board *board;
    trd_budget budget;
    trd_candidate *best;
    trd_pool *pool;
} exhaustion;

/* Places the cuts from one on, in every way. False once there is a plan, or no work left. */
static bool place_cuts(trd_tiling *tiling, int axis, int32_t cut)
{
    const trd_board *board = tiling->board;
    if (axis == board->axes || axis == TRD_AXES || (board->symmetric && axis == 1)) {
        trd_tidy(board, &tiling->cuts);
        trd_measure(tiling);
        return tiling->score.excess > 0 && trd_budget_left(tiling->budget);
    }
    const int32_t side = board->table->lattice.side[axis];
    const int32_t slabs = tiling->cuts.slabs[axis];
    int32_t *at = tiling->cuts.at[axis];
    if (cut == slabs) {
        return !trd_wide_enough(board->table, axis, at[cut - 1], at[0] + side) ||
               place_cuts(tiling, axis + 1, 0);
    }
    const int32_t last = cut > 0 || trd_turns(board, &tiling->cuts, axis) ? side - slabs + cut : 0;
    for (at[cut] = cut > 0 ? trd_first_end(board->table, axis, at[cut - 1]) : 0; at[cut] <= last;
         at[cut]++) {
        if (!trd_spend(tiling->budget, 1) || !place_cuts(tiling, axis, cut + 1)) {
            return false;
        }
    }
    return true;
}

static bool exhaust_grid(void *context, const int32_t *slabs)
{
    enum { MOST_CUTS = 1000 }; /* each takes a frame of the stack */
    exhaustion *work = context;
    int64_t cuts = 0;
    for (int axis = 0; axis < work->board->axes; axis++) {
        cuts += slabs[axis];
    }
    if (cuts > MOST_CUTS || trd_tile_count(work->board->axes, slabs) > TRD_MOST_PARTS) {
        return false;
    }
    trd_pool scratch = {0};
    trd_tiling tiling = trd_tiling_new(work->board, slabs, &work->budget, &scratch);
    const bool finished = !scratch.failed && place_cuts(&tiling, 0, 0);
    if (tiling.best.score.excess == 0) {
        trd_replace(work->board, work->best, &tiling.best, work->pool);
    }
    trd_pool_close(&scratch, work->pool);
    return finished;
}

/* Without "grid", taking out a cut never adds a wet tile but may break the cap, so a plan that
 * drops land may need any number of tiles. */
bool trd_try_all_cuts(const trd_board *board, double work, trd_candidate *best, trd_pool *pool)
{
    const trd_request *request = board->request;
    exhaustion all = {board, trd_budget_new(board->search->run, work), best, pool};
    return trd_each_grid(board, request->drop_land ? 1 : request->parts,
                         board->wet != NULL ? board->table->lattice.cells : request->parts,
                         exhaust_grid, &all);
}
