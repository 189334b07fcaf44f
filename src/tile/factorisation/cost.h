/* What LU and Cholesky cost with given owners, and the least that they can cost.
 *
 * Panel k is the blocks whose lesser index is k; Cholesky has only those on and below the diagonal.
 * Step k sends each block of panel k along its row or column, and then updates each block of the
 * later panels once. A step lasts as long as its slowest processor. */
#ifndef TRD_TILE_FACTORISATION_COST_H
#define TRD_TILE_FACTORISATION_COST_H

#include "tile/blocks.h"

typedef struct trd_tile_kernel_cost {
    double time;  /* over that of a perfect balance */
    int64_t sent; /* blocks, in all steps */
} trd_tile_kernel_cost;

static inline int32_t trd_tile_panels(const trd_tile_problem *problem)
{
    return TRD_MIN(problem->blocks.rows, problem->blocks.columns);
}

/* The blocks of this panel and of all later ones. */
static inline int32_t trd_tile_trailing_blocks(const trd_tile_problem *problem, int32_t panel)
{
    const int32_t rows = problem->blocks.rows - panel;
    return problem->kernel == TRD_TILE_CHOLESKY ? rows * (rows + 1) / 2
                                                : rows * (problem->blocks.columns - panel);
}

static inline int32_t trd_tile_panel_size(const trd_tile_problem *problem, int32_t panel)
{
    return trd_tile_trailing_blocks(problem, panel) - trd_tile_trailing_blocks(problem, panel + 1);
}

/* A panel runs down its column, and then along its row. */
static inline trd_tile_block trd_tile_panel_block(const trd_tile_problem *problem, int32_t panel,
                                                  int32_t at)
{
    const int32_t down = problem->blocks.rows - panel;
    return at < down ? (trd_tile_block){panel + at, panel}
                     : (trd_tile_block){panel, panel + 1 + at - down};
}

/* Gives each block above the diagonal of a square matrix the owner of its mirror image. */
void trd_tile_mirror(const trd_tile_problem *problem, int32_t *owners);

double trd_tile_kernel_time(const trd_tile_problem *problem, const int32_t *owners, trd_pool *pool);
int64_t trd_tile_kernel_sent(const trd_tile_problem *problem, const int32_t *owners,
                             trd_pool *pool);

/* Per panel, a bound on the time for one update of its trailing blocks, where a processor's speed
 * is its area. NULL without memory. */
double *trd_tile_least_step_times(const trd_tile_problem *problem, trd_pool *pool);

/* No owners take less time. */
double trd_tile_least_kernel_time(const trd_tile_problem *problem, trd_pool *pool);

/* No owners that take at most `time` send fewer blocks. */
int64_t trd_tile_least_sent(const trd_tile_problem *problem, double time);

/* The block updates of all steps, which is the time of a perfect balance. */
double trd_tile_updates(const trd_tile_problem *problem);

#endif
