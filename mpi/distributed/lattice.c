/* Where the blocks of a coarse grid end. Each position is one at which a cut is allowed. */
#include <math.h>
#include <stdlib.h>

#include "base/compare.h"
#include "distributed/search.h"

enum { MOST_ADAPTATIONS = 3, MOST_STEPS_FROM_A_CUT = 24, THINNESS = 256 };

/* A block is too heavy above this share of a part, if it is far above the mean block too. */
static const double heavy_share = 1.0 / 64;
static const double heavy_ratio = 16;
/* Of an adapted lattice's positions, this share is still spread by length. */
static const double even_share = 0.25;

static int32_t allowed_slabs(const trd_request *request, int axis)
{
    const bool uncut = request->has_grid && request->slabs[axis] == 1;
    return uncut
               ? 1
               : (int32_t)trd_divide_up(request->problem.geometry.side[axis], request->block[axis]);
}

/* Blocks of about equal sides, but for the thin axis. A ring needs three slabs to stay one. */
static void count_slabs(const trd_request *request, int64_t blocks, int thin_axis, int32_t *slabs)
{
    const trd_geometry *geometry = &request->problem.geometry;
    for (int step = 0; step < 2800; step++) { /* by when `width` is beyond any side */
        const double width = pow(1.01, step);
        for (int axis = 0; axis < geometry->axes; axis++) {
            const double least = fmax(3, request->has_grid ? 2.0 * request->slabs[axis] : 0);
            const double wanted = geometry->side[axis] / width * (axis == thin_axis ? THINNESS : 1);
            slabs[axis] = (int32_t)fmin(allowed_slabs(request, axis), fmax(least, wanted));
        }
        if (trd_tile_count(geometry->axes, slabs) <= blocks) {
            return;
        }
    }
}

/* The fewest consecutive slabs that are wide enough wherever they start. */
static int32_t width_in_slabs(const trd_cuts *lattice, int axis, int32_t width)
{
    const int32_t *at = lattice->at[axis];
    int32_t count = 1;
    for (int32_t first = 0; first + count <= lattice->slabs[axis]; first++) {
        while (first + count <= lattice->slabs[axis] && at[first + count] - at[first] < width) {
            count++;
        }
    }
    return count;
}

static void spread_evenly(const trd_request *request, int axis, trd_cuts *lattice)
{
    const int64_t allowed = allowed_slabs(request, axis);
    const int32_t slabs = lattice->slabs[axis];
    for (int32_t slab = 0; slab < slabs; slab++) {
        lattice->at[axis][slab] = (int32_t)(allowed * slab / slabs) * request->block[axis];
    }
    lattice->at[axis][slabs] = request->problem.geometry.side[axis];
}

/* Gives each of at most lattice->slabs slabs about the same mix of weight and length. `weight` is
 * that of each slab of the `earlier` lattice. No slab is narrower than a part may be. */
static void spread_by_weight(const trd_request *request, int axis, const trd_cuts *earlier,
                             const double *weight, trd_cuts *lattice)
{
    const int32_t side = request->problem.geometry.side[axis];
    const int32_t block = request->block[axis];
    const int32_t wanted = lattice->slabs[axis];
    int32_t *at = lattice->at[axis];
    int32_t count = 1;
    double before = 0;
    for (int32_t slab = 0, next = 1; slab < earlier->slabs[axis]; slab++) {
        const int32_t low = earlier->at[axis][slab];
        const double width = earlier->at[axis][slab + 1] - low;
        const double share =
            even_share * width / side + (1 - even_share) * weight[slab] / request->problem.total;
        for (; next < wanted && (double)next / wanted < before + share; next++) {
            const double position = low + width * ((double)next / wanted - before) / share;
            const int32_t cut = (int32_t)round(position / block) * block;
            if (TRD_MIN(cut - at[count - 1], side - cut) >= request->min_width[axis]) {
                at[count++] = cut;
            }
        }
        before += share;
    }
    at[count] = side;
    lattice->slabs[axis] = count;
}

static toroid_status adapt(const trd_distributed_search *search, const int32_t *slabs,
                           trd_pool *pool, trd_coarse_grid *coarse)
{
    const int axes = search->local_block->whole.axes;
    const trd_cuts earlier = coarse->lattice;
    const int64_t blocks = trd_tile_count(axes, earlier.slabs);
    coarse->lattice = trd_cuts_new(axes, slabs, pool);
    int64_t stride = blocks;
    for (int axis = 0; axis < axes; axis++) {
        double *weight = TRD_NEW(pool, earlier.slabs[axis], double);
        TRD_TRY(trd_pool_check(pool, "the coarse grid", search->error));
        stride /= earlier.slabs[axis];
        for (int64_t block = 0; block < blocks; block++) {
            weight[block / stride % earlier.slabs[axis]] +=
                coarse->block_sums[block * (TRD_BLOCK_EDGES + axes) + TRD_BLOCK_WEIGHT];
        }
        if (slabs[axis] == allowed_slabs(search->request, axis)) {
            spread_evenly(search->request, axis, &coarse->lattice);
        } else {
            spread_by_weight(search->request, axis, &earlier, weight, &coarse->lattice);
        }
    }
    trd_pool_release(pool, coarse->block_sums);
    return trd_ask_blocks(search->local_block, &coarse->lattice, pool, &coarse->block_sums);
}

static bool has_heavy_block(const trd_request *request, const trd_coarse_grid *coarse)
{
    const trd_problem *problem = &request->problem;
    const int axes = problem->geometry.axes;
    const int64_t blocks = trd_tile_count(axes, coarse->lattice.slabs);
    const double most =
        problem->total * fmax(heavy_share / request->parts, heavy_ratio / (double)blocks);
    for (int64_t block = 0; block < blocks; block++) {
        const double *sums = coarse->block_sums + block * (TRD_BLOCK_EDGES + axes);
        if (sums[TRD_BLOCK_WEIGHT] > most && sums[TRD_BLOCK_CELLS] > 1) {
            return true;
        }
    }
    return false;
}

toroid_status trd_coarse_overall(const trd_distributed_search *search, int64_t blocks,
                                 int thin_axis, trd_pool *pool, trd_coarse_grid *coarse)
{
    const trd_request *request = search->request;
    const int axes = request->problem.geometry.axes;
    int32_t slabs[TRD_AXES] = {0};
    count_slabs(request, blocks, thin_axis, slabs);
    coarse->lattice = trd_cuts_new(axes, slabs, pool);
    TRD_TRY(trd_pool_check(pool, "the coarse grid", search->error));
    bool finest = true;
    for (int axis = 0; axis < axes; axis++) {
        spread_evenly(request, axis, &coarse->lattice);
        finest &= slabs[axis] == allowed_slabs(request, axis);
    }
    TRD_TRY(trd_ask_blocks(search->local_block, &coarse->lattice, pool, &coarse->block_sums));
    for (int round = 0; round < MOST_ADAPTATIONS && !finest && has_heavy_block(request, coarse);
         round++) {
        TRD_TRY(adapt(search, slabs, pool, coarse));
    }
    for (int axis = 0; axis < axes; axis++) {
        coarse->min_width[axis] = width_in_slabs(&coarse->lattice, axis, request->min_width[axis]);
    }
    return TOROID_OK;
}

/* Adds up to `steps` positions on one side of a cut, where a slab of this (signed) width lies. */
static bool add_steps(const trd_request *request, int axis, int32_t cut, int32_t width,
                      double reach, int32_t steps, trd_cuts *lattice)
{
    const int32_t block = request->block[axis];
    const int32_t spare = abs(width) - request->min_width[axis];
    const int32_t room = TRD_MAX(request->min_width[axis] > 1 ? spare / 2 : spare, 0) / block;
    const int32_t stride = (int32_t)fmax(1, reach * abs(width) / block / steps);
    for (int32_t step = 1; step <= steps && step * stride <= room; step++) {
        lattice->at[axis][lattice->slabs[axis]++] =
            cut + (width < 0 ? -step : step) * stride * block;
    }
    return stride == 1;
}

static void sort_positions(trd_cuts *lattice, int axis, int32_t side)
{
    int32_t *at = lattice->at[axis];
    qsort(at, (size_t)lattice->slabs[axis], sizeof *at, trd_compare_int32);
    int32_t count = 1;
    for (int32_t next = 1; next < lattice->slabs[axis]; next++) {
        if (at[next] != at[count - 1]) {
            at[count++] = at[next];
        }
    }
    at[count] = side;
    lattice->slabs[axis] = count;
}

toroid_status trd_coarse_near_cuts(const trd_distributed_search *search, double reach,
                                   trd_pool *pool, trd_coarse_grid *coarse, bool *finest)
{
    const trd_request *request = search->request;
    const trd_geometry *geometry = &request->problem.geometry;
    const trd_cuts *cuts = &search->best.cuts;
    int cut_axes = 0;
    for (int axis = 0; axis < geometry->axes; axis++) {
        cut_axes += cuts->slabs[axis] > 1;
    }
    const double per_slab =
        pow((double)search->gather / request->parts, 1.0 / TRD_MAX(cut_axes, 1));
    const int32_t steps = (int32_t)TRD_CLAMP((per_slab - 1) / 2, 1, MOST_STEPS_FROM_A_CUT);
    trd_cuts *lattice = &coarse->lattice;
    *finest = true;
    for (int axis = 0; axis < geometry->axes; axis++) {
        const int32_t *at = cuts->at[axis];
        lattice->at[axis] = TRD_NEW(pool, (int64_t)cuts->slabs[axis] * (2 * steps + 2), int32_t);
        TRD_TRY(trd_pool_check(pool, "the coarse grid", search->error));
        lattice->slabs[axis] = 1;
        for (int32_t cut = 1; cut < cuts->slabs[axis]; cut++) {
            const int32_t earlier =
                search->earlier != NULL ? search->earlier->cuts.at[axis][cut] : 0;
            lattice->at[axis][lattice->slabs[axis]++] = at[cut];
            lattice->at[axis][lattice->slabs[axis]++] = earlier - earlier % request->block[axis];
            *finest &=
                add_steps(request, axis, at[cut], at[cut - 1] - at[cut], reach, steps, lattice);
            *finest &=
                add_steps(request, axis, at[cut], at[cut + 1] - at[cut], reach, steps, lattice);
        }
        sort_positions(lattice, axis, geometry->side[axis]);
        /* Cuts that keep near their places leave room; a plan that does not is turned away. */
        coarse->min_width[axis] = 1;
    }
    return trd_ask_blocks(search->local_block, lattice, pool, &coarse->block_sums);
}
