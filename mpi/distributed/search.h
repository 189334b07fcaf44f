/* The root's search for a partition of a distributed grid.
 *
 * It solves a coarse grid of blocks, and then moves the cuts between the blocks' edges. Whatever
 * plan comes up is measured on the real grid, and the best is kept. Layouts here are on the grid.
 */
#ifndef TRD_MPI_DISTRIBUTED_SEARCH_H
#define TRD_MPI_DISTRIBUTED_SEARCH_H

#include "distributed/queries.h"
#include "partition/outcome.h"

/* What the search can take. bounds/summed.c says which of them its bounds hold with. */
enum {
    TRD_DISTRIBUTED_FEATURES = TRD_HOLES | TRD_PERIODIC_AXES | TRD_SPEEDS | TRD_NEIGHBOUR_COST |
                               TRD_GHOSTS | TRD_LAND_WEIGHT | TRD_PHASES | TRD_BLOCKS |
                               TRD_MIN_WIDTH | TRD_PROCESS_GRID
};

typedef struct trd_distributed_search {
    const trd_local_block *local_block;
    const trd_request *request;
    trd_prefix_sums sums; /* an outline: where cuts may lie */
    trd_run *run;
    trd_pool *pool;
    toroid_error *error;
    const trd_layout *earlier; /* NULL unless rebalancing */
    int64_t gather;            /* blocks in a coarse grid */

    trd_bound bound; /* for the real grid, in its weights */
    trd_layout best;
    double value; /* its cost, and the price of what it moves; infinite while there is none */
} trd_distributed_search;

/* The outcome lives in the search's pool. */
toroid_status trd_search_distributed(trd_distributed_search *search, trd_outcome *outcome);

toroid_status trd_distributed_bound(trd_distributed_search *search);

typedef struct trd_measured_plan {
    trd_loads loads;
    trd_moves moves;            /* if rebalancing */
    const trd_amount *contents; /* of each box */
    bool covers;                /* every cell is in a box */
} trd_measured_plan;

toroid_status trd_measure_layout(const trd_distributed_search *search, const trd_layout *layout,
                                 trd_pool *pool, trd_measured_plan *measured);

/* Measures a layout, and keeps a copy if it is valid and the best so far. */
toroid_status trd_offer_layout(trd_distributed_search *search, const trd_layout *layout,
                               trd_pool *pool, trd_measured_plan *measured);

/* The same, and where land costs, also with the boxes trimmed to their cells. `measured` is of the
 * cheaper. */
toroid_status trd_offer_trimmed(trd_distributed_search *search, const trd_layout *layout,
                                trd_pool *pool, trd_measured_plan *measured);

/* The weight of what a box holds, land included. */
static inline double trd_weight_with_land(const trd_problem *problem, const trd_box *box,
                                          const trd_amount *content)
{
    const int64_t holes = trd_box_cells(&problem->geometry, box) - content->count;
    return content->weight + problem->land_weight * (double)holes;
}

/* A coarse grid: the cuts between its blocks, and their sums. */
typedef struct trd_coarse_grid {
    trd_cuts lattice;
    double *block_sums;
    int32_t min_width[TRD_AXES]; /* in blocks */
} trd_coarse_grid;

/* About `blocks` blocks, which are smaller where the weight gathers. They are thin slices across
 * `thin_axis`, unless that is -1. */
toroid_status trd_coarse_overall(const trd_distributed_search *search, int64_t blocks,
                                 int thin_axis, trd_pool *pool, trd_coarse_grid *coarse);

/* Blocks that end at the best plan's cuts, near them, and at the earlier plan's. `reach` is a share
 * of a slab's width. `finest` says whether every allowed position within it is there. */
toroid_status trd_coarse_near_cuts(const trd_distributed_search *search, double reach,
                                   trd_pool *pool, trd_coarse_grid *coarse, bool *finest);

/* Partitions a coarse grid, from `start` unless that is NULL. */
toroid_status trd_solve_coarse(trd_distributed_search *search, const trd_coarse_grid *coarse,
                               const trd_layout *start, trd_pool *pool, trd_layout *layout);

/* Offers the plans that come of sliding the walls between boxes. A wall stays once the loads on
 * both sides are down to the mean plus `slack` times what the heaviest box has above the mean. */
toroid_status trd_slide_walls(trd_distributed_search *search, const trd_layout *layout,
                              double slack);

#endif
