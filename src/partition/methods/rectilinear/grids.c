#include "partition/methods/rectilinear/grids.h"

typedef struct grid_walk {
    const trd_tiling_context *context;
    int64_t fewest;
    int64_t most;
    trd_grid_fn visit;
    void *data;
    int32_t slabs[TRD_AXES];
} grid_walk;

static bool walk_grids(grid_walk *walk, int axis, int64_t tiles)
{
    const trd_prefix_sums *sums = walk->context->sums;
    if (axis == walk->context->axes || axis == TRD_AXES) {
        return tiles < walk->fewest || walk->visit(walk->data, walk->slabs);
    }
    const int64_t room = trd_most_slabs(sums, axis, 0, sums->lattice.side[axis]);
    int64_t high = TRD_MIN(room, walk->most / tiles);
    int64_t low = axis == walk->context->axes - 1 ? trd_divide_up(walk->fewest, tiles) : 1;
    if (walk->context->symmetric && axis == 1) {
        high = TRD_MIN(high, tiles);
        low = tiles;
    }
    low = TRD_MAX(low, trd_divide_up(sums->axis[axis].length, sums->axis[axis].max_size));
    for (int64_t slabs = high; slabs >= low; slabs--) {
        const bool has_multiple = walk->most - walk->most % (tiles * slabs) >= walk->fewest;
        walk->slabs[axis] = (int32_t)slabs;
        if (has_multiple && !walk_grids(walk, axis + 1, tiles * slabs)) {
            return false;
        }
    }
    return true;
}

bool trd_each_grid(const trd_tiling_context *context, int64_t fewest, int64_t most,
                   trd_grid_fn visit, void *data)
{
    grid_walk walk = {context, TRD_MAX(fewest, 1), most, visit, data, {0}};
    if (!context->request->has_grid) {
        return walk_grids(&walk, 0, 1);
    }
    for (int axis = 0; axis < context->axes; axis++) {
        walk.slabs[axis] = context->request->slabs[context->sums->axis[axis].source];
    }
    return visit(data, walk.slabs);
}

/* Edges that weigh nothing still count a little, to keep the tiles compact. */
double trd_oblongness(const trd_tiling_context *context, const int32_t *slabs)
{
    const trd_problem *problem = &context->request->problem;
    double sum = 0;
    double product = 1;
    for (int axis = 0; axis < context->axes; axis++) {
        const trd_lattice_axis *along = &context->sums->axis[axis];
        const double edge = fmax(problem->halo[along->source], problem->mean_edge[along->source]);
        const double face = (edge * problem->scale + 1e-3) * slabs[axis] / along->length;
        sum += face * trd_most_slab_faces(along, slabs[axis]) / 2;
        product *= face;
    }
    return sum / context->axes / pow(product, 1.0 / context->axes);
}

void trd_replace(const trd_tiling_context *context, trd_candidate *best, const trd_candidate *from,
                 trd_pool *pool)
{
    trd_candidate copy = trd_candidate_new(context, from->cuts.slabs, pool);
    if (pool->failed) {
        return;
    }
    trd_cuts_copy(context->axes, &copy.cuts, &from->cuts);
    copy.score = from->score;
    for (int axis = 0; axis < context->axes; axis++) {
        trd_pool_release(pool, best->cuts.at[axis]);
    }
    *best = copy;
}

typedef struct exhaustion {
    const trd_tiling_context *context;
    trd_budget budget;
    trd_candidate *best;
    trd_pool *pool;
} exhaustion;

/* Places the cuts from one on, in every way that keeps to the widths, so that trd_tidy moves none
 * of them. False once there is a plan, or no work left. */
static bool place_cuts(trd_tiling *tiling, int axis, int32_t cut)
{
    const trd_tiling_context *context = tiling->context;
    if (axis == context->axes || axis == TRD_AXES || (context->symmetric && axis == 1)) {
        trd_tidy(context, &tiling->cuts);
        trd_measure(tiling);
        return tiling->score.excess > 0 && trd_budget_left(tiling->budget);
    }
    const int32_t side = context->sums->lattice.side[axis];
    const int32_t slabs = tiling->cuts.slabs[axis];
    int32_t *at = tiling->cuts.at[axis];
    if (cut == slabs) {
        return !trd_wide_enough(context->sums, axis, at[cut - 1], at[0] + side) ||
               trd_oversize(context->sums, axis, at[cut - 1], at[0] + side) > 0 ||
               place_cuts(tiling, axis + 1, 0);
    }
    const int32_t last =
        cut > 0 || trd_turns(context, &tiling->cuts, axis) ? side - slabs + cut : 0;
    for (at[cut] = cut > 0 ? trd_first_end(context->sums, axis, at[cut - 1]) : 0; at[cut] <= last;
         at[cut]++) {
        if (cut > 0 && trd_oversize(context->sums, axis, at[cut - 1], at[cut]) > 0) {
            break;
        }
        if (!trd_spend(tiling->budget, 1) || !place_cuts(tiling, axis, cut + 1)) {
            return false;
        }
    }
    return true;
}

static bool exhaust_grid(void *data, const int32_t *slabs)
{
    enum { MOST_CUTS = 1000 }; /* each takes a frame of the stack */
    exhaustion *work = data;
    int64_t cuts = 0;
    for (int axis = 0; axis < work->context->axes; axis++) {
        cuts += slabs[axis];
    }
    if (cuts > MOST_CUTS || trd_tile_count(work->context->axes, slabs) > TRD_MOST_PARTS) {
        return false;
    }
    trd_pool scratch = {0};
    trd_tiling tiling = trd_tiling_new(work->context, slabs, &work->budget, &scratch);
    const bool finished = !scratch.failed && place_cuts(&tiling, 0, 0);
    if (tiling.best.score.excess == 0) {
        trd_replace(work->context, work->best, &tiling.best, work->pool);
    }
    trd_pool_close(&scratch, work->pool);
    return finished;
}

/* Without "grid", taking out a cut never adds a wet tile but may break the cap, so a plan that
 * drops land may need any number of tiles. */
bool trd_try_all_cuts(const trd_tiling_context *context, double work, trd_candidate *best,
                      trd_pool *pool)
{
    const trd_request *request = context->request;
    exhaustion all = {context, trd_budget_new(context->search->run, work), best, pool};
    return trd_each_grid(context, request->drop_land ? 1 : request->parts,
                         context->wet != NULL ? context->sums->lattice.cells : request->parts,
                         exhaust_grid, &all);
}
