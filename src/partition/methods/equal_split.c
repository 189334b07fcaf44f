#include "partition/methods/equal_split.h"

#include <math.h>

#include "partition/problem/placement.h"

typedef struct grid_choice {
    const trd_prefix_sums *sums;
    int32_t slabs[TRD_AXES];
    int32_t best[TRD_AXES];
    double least_surface;
} grid_choice;

/* The edges round one tile, over its cells. Free edges still count, to keep the tiles compact. */
static double surface_of(const trd_prefix_sums *sums, const int32_t *slabs)
{
    double surface = 0;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const trd_lattice_axis *along = &sums->axis[axis];
        const int32_t faces = trd_most_slab_faces(along, slabs[axis]);
        const trd_problem *problem = &sums->request->problem;
        const double edge = problem->stencil.ghosts
                                ? problem->mean_edge[along->source] * problem->scale
                                : along->halo;
        surface += (edge * faces + 1e-3) * slabs[axis] / along->length;
    }
    return surface;
}

static void try_factors(grid_choice *choice, int axis, int32_t left)
{
    const trd_prefix_sums *sums = choice->sums;
    if (axis == TRD_AXES || axis == sums->lattice.axes) {
        const double surface = left == 1 ? surface_of(sums, choice->slabs) : HUGE_VAL;
        for (int at = 0; at < axis && surface < choice->least_surface; at++) {
            choice->best[at] = choice->slabs[at];
        }
        choice->least_surface = fmin(choice->least_surface, surface);
        return;
    }
    const int32_t most = trd_most_slabs(sums, axis, 0, sums->lattice.side[axis]);
    for (int32_t small = 1; small <= left / small; small++) {
        const int32_t factors[] = {small, left / small};
        for (int at = 0; at < 2 && left % small == 0; at++) {
            if (factors[at] <= most && (at == 0 || factors[1] != small)) {
                choice->slabs[axis] = factors[at];
                try_factors(choice, axis + 1, factors[1 - at]);
            }
        }
    }
}

bool trd_equal_split_cuts(const trd_prefix_sums *sums, trd_pool *pool, trd_cuts *cuts)
{
    const trd_request *request = sums->request;
    grid_choice choice = {.sums = sums, .least_surface = HUGE_VAL};
    const bool given = request->has_grid && !request->drop_land;
    for (int axis = 0; axis < sums->lattice.axes && given; axis++) {
        choice.best[axis] = request->slabs[sums->axis[axis].source];
    }
    if (!given) {
        try_factors(&choice, 0, request->parts);
    }
    if (choice.best[0] == 0) {
        return false;
    }
    *cuts = trd_cuts_new(sums->lattice.axes, choice.best, pool);
    for (int axis = 0; axis < sums->lattice.axes && !pool->failed; axis++) {
        trd_equal_cuts(TRD_TILES_UNEQUAL, sums->lattice.side[axis], choice.best[axis],
                       cuts->at[axis]);
    }
    return !pool->failed;
}

/* The table is much quicker than visiting every cell, but knows no neighbours, phases, particles or
 * links. On a machine the tiles run in the default order. */
static toroid_status cost_of(const trd_prefix_sums *sums, const trd_layout *layout, trd_pool *pool,
                             double *cost, toroid_error *error)
{
    const trd_problem *problem = &sums->request->problem;
    if (problem->neighbour_cost > 0 || problem->phases.count > 1 || problem->particles != NULL ||
        problem->machine != NULL) {
        const trd_layout real = trd_layout_on_grid(sums, layout, pool);
        trd_loads loads;
        TRD_TRY(trd_pool_check(pool, "the equal split", error));
        TRD_TRY(trd_loads_in_default_order(problem, &real, pool, &loads, error));
        *cost = loads.cost;
        return TOROID_OK;
    }
    *cost = trd_cost_of_boxes(sums, layout->boxes, layout->parts) / problem->scale;
    return TOROID_OK;
}

toroid_status trd_cost_equal_split(const trd_prefix_sums *sums, trd_pool *pool,
                                   trd_equal_split *split, toroid_error *error)
{
    trd_cuts cuts = {0};
    *split = (trd_equal_split){trd_equal_split_cuts(sums, pool, &cuts), {1, 1, 1, 1, 1, 1}, 0};
    if (!split->fits) {
        return trd_pool_check(pool, "the equal split", error);
    }
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        split->slabs[sums->axis[axis].source] = cuts.slabs[axis];
    }
    const trd_layout layout = trd_layout_of_cuts(sums->lattice.axes, &cuts, NULL, pool);
    TRD_TRY(trd_pool_check(pool, "the equal split", error));
    return cost_of(sums, &layout, pool, &split->cost, error);
}
