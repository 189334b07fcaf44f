/* Rounds a tiling to whole blocks. `owners` has a processor for each block, row-major. */
#ifndef TRD_TILE_BLOCKS_H
#define TRD_TILE_BLOCKS_H

#include "tile/grid.h"

typedef struct trd_tile_block {
    int32_t row;
    int32_t column;
} trd_tile_block;

/* The blocks that a processor owns, and the rows and columns that they touch. */
typedef struct trd_tile_usage {
    int32_t blocks;
    int32_t touched[2];
    int32_t first[2];
    int32_t last[2];
} trd_tile_usage;

typedef struct trd_tile_block_counts {
    trd_tile_usage *usage; /* by processor */
    double time;           /* over that of a perfect balance */
    int64_t moved;         /* in each step of a matrix product */
    bool rectangles;
} trd_tile_block_counts;

static inline int32_t trd_tile_block_count(const trd_tile_problem *problem)
{
    return problem->blocks.rows * problem->blocks.columns;
}

static inline int32_t trd_tile_block_index(const trd_tile_problem *problem, trd_tile_block block)
{
    return block.row * problem->blocks.columns + block.column;
}

trd_tile_block_counts trd_tile_count_blocks(const trd_tile_problem *problem, const int32_t *owners,
                                            trd_pool *pool);

/* The least time that any owners can have, over that of a perfect balance. */
double trd_tile_least_time(const trd_tile_problem *problem, trd_pool *pool);

/* Takes the least time, with a step in an edge where that needs one; but keeps rectangles, at some
 * cost in time, where the problem asks for straight edges. */
void trd_tile_round_tree(const trd_tile_tree *tree, int32_t *owners, trd_pool *pool);

/* Takes the least time for any set of blocks, which come in row-major order and are shuffled. */
void trd_tile_round_stepped(const trd_tile_tree *tree, trd_tile_block *blocks, int32_t total,
                            int32_t *owners, trd_pool *scratch);

/* Rectangles along a tree without corners. With a `time` above 0 it is false unless they meet it.
 */
bool trd_tile_round_straight(const trd_tile_tree *tree, double time, int32_t *owners,
                             trd_pool *pool);

/* Each row of the grid takes whole rows of blocks, and each column whole columns. */
void trd_tile_round_grid(const trd_tile_problem *problem, const trd_tile_grid *grid,
                         int32_t *owners, trd_pool *pool);
void trd_tile_round_strips(const trd_tile_problem *problem, int32_t *owners, trd_pool *pool);

#endif
