/* Whole blocks for a grid of processors, of which strips are the case of one row. */
#include <string.h>

#include "tile/blocks.h"
#include "tile/chunks.h"

enum { REFITS = 3 };

/* The rows of the grid, or its columns. */
typedef struct lines {
    int32_t count;
    int32_t stride; /* in the grid's cells */
    int32_t chunks; /* rows or columns of blocks */
    const double *shares;
    double *speed;
    int32_t *taken;
    int32_t *owner; /* of each chunk */
} lines;

static lines lines_new(int32_t count, int32_t stride, int32_t chunks, const double *shares,
                       trd_pool *pool)
{
    return (lines){count,
                   stride,
                   chunks,
                   shares,
                   TRD_NEW(pool, count, double),
                   TRD_NEW(pool, count, int32_t),
                   TRD_NEW(pool, chunks, int32_t)};
}

/* Starts from the true shares of axis `first`. Then each axis in turn takes its best chunks for
 * those of the other: a line is as fast as its slowest cell. Returns the time. */
static double fit_chunks(const trd_tile_problem *problem, const trd_tile_grid *grid,
                         const lines *axes, int first, trd_pool *pool)
{
    const lines *own = &axes[first];
    memcpy(own->speed, own->shares, (size_t)own->count * sizeof *own->speed);
    double time = trd_tile_share_chunks(own->speed, own->count, own->chunks, own->taken, pool);
    for (int refit = 1; refit <= REFITS && !pool->failed; refit++) {
        const lines *other = own;
        own = &axes[(first + refit) % 2];
        for (int32_t line = 0; line < own->count; line++) {
            double slowest = 0;
            for (int32_t across = 0; across < other->count; across++) {
                const int32_t rank = grid->rank[line * own->stride + across * other->stride];
                slowest = fmax(slowest, other->taken[across] / problem->area[rank]);
            }
            own->speed[line] = 1 / slowest;
        }
        time = trd_tile_share_chunks(own->speed, own->count, own->chunks, own->taken, pool);
    }
    return time;
}

static void lay_out(const lines *axis, bool interleaved, trd_pool *pool)
{
    if (interleaved) {
        trd_tile_deal_chunks(axis->speed, axis->count, axis->chunks, axis->taken, axis->owner,
                             pool);
        return;
    }
    int32_t chunk = 0;
    for (int32_t line = 0; line < axis->count; line++) {
        for (int32_t at = 0; at < axis->taken[line]; at++) {
            axis->owner[chunk++] = line;
        }
    }
}

void trd_tile_round_grid(const trd_tile_problem *problem, const trd_tile_grid *grid,
                         int32_t *owners, trd_pool *pool)
{
    const trd_tile_shape shape = grid->shape;
    const trd_tile_shape blocks = problem->blocks;
    const lines axes[] = {
        lines_new(shape.rows, shape.columns, blocks.rows, grid->shares, pool),
        lines_new(shape.columns, 1, blocks.columns, grid->shares + shape.rows, pool)};
    if (pool->failed) {
        return;
    }
    const double columns_first = fit_chunks(problem, grid, axes, 1, pool);
    if (fit_chunks(problem, grid, axes, 0, pool) > columns_first) {
        fit_chunks(problem, grid, axes, 1, pool);
    }
    for (int axis = 0; axis < 2 && !pool->failed; axis++) {
        lay_out(&axes[axis], problem->kernel != TRD_TILE_PRODUCT, pool);
    }
    for (int32_t at = 0; at < trd_tile_block_count(problem); at++) {
        const int32_t cell =
            axes[0].owner[at / blocks.columns] * shape.columns + axes[1].owner[at % blocks.columns];
        owners[at] = problem->processor[grid->rank[cell]];
    }
}

void trd_tile_round_strips(const trd_tile_problem *problem, int32_t *owners, trd_pool *pool)
{
    const trd_tile_grid grid = trd_tile_grid_new((trd_tile_shape){1, problem->count}, pool);
    if (pool->failed) {
        return;
    }
    grid.shares[0] = 1;
    for (int32_t rank = 0; rank < problem->count; rank++) {
        grid.rank[problem->processor[rank]] = rank;
        grid.shares[1 + problem->processor[rank]] = problem->area[rank];
    }
    trd_tile_round_grid(problem, &grid, owners, pool);
}
