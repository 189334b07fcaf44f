/* A pattern is a table of processors, with a row of it for each row of blocks and a column for each
 * column. Interleaving those keeps every trailing part of the matrix nearly balanced.
 *
 * A pattern is of no use if its pool has failed. */
#ifndef TRD_TILE_FACTORISATION_PATTERN_H
#define TRD_TILE_FACTORISATION_PATTERN_H

#include "base/random.h"
#include "tile/factorisation/cost.h"

typedef struct trd_tile_pattern {
    trd_tile_shape shape;
    int32_t *cell;    /* row-major; -1 leaves the owner open */
    int32_t *line[2]; /* per row of blocks, and per column; one array if the table is symmetric */
} trd_tile_pattern;

static inline int32_t *trd_tile_pattern_cell(const trd_tile_pattern *pattern, trd_tile_block block)
{
    return &pattern->cell[(int64_t)pattern->line[0][block.row] * pattern->shape.columns +
                          pattern->line[1][block.column]];
}

/* The layout known as 1D x 1D, from zones in columns. A processor may have no zone. */
trd_tile_pattern trd_tile_column_pattern(const trd_tile_problem *problem,
                                         const trd_tile_zone *zones, trd_pool *pool);

/* The rectangles of a tree without corners, with their rows and columns interleaved. */
trd_tile_pattern trd_tile_tree_pattern(const trd_tile_tree *tree, trd_pool *pool);

/* For Cholesky: a symmetric table of `side` >= 2 rows, each with few processors. */
trd_tile_pattern trd_tile_symmetric_pattern(const trd_tile_problem *problem, int32_t side,
                                            trd_random *random, trd_budget *budget, trd_pool *pool);

/* The owners as they stand in a pattern that leaves none open. */
void trd_tile_apply_pattern(const trd_tile_problem *problem, const trd_tile_pattern *pattern,
                            int32_t *owners);

/* The owners of a pattern, but for blocks that move to keep each step within its `limit`, which is
 * per panel and in the unit of trd_tile_least_step_times. False if budget or memory ran out. */
bool trd_tile_balance_pattern(const trd_tile_problem *problem, const trd_tile_pattern *pattern,
                              const double *limit, trd_budget *budget, int32_t *owners,
                              trd_pool *pool);

/* Owners that are no slower than 1D x 1D and send no more. Returns the name of their method. */
const char *trd_tile_search_patterns(const trd_tile_problem *problem, trd_run *run, int32_t *owners,
                                     trd_pool *pool);

#endif
