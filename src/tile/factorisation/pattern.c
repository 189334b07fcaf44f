#include "tile/factorisation/pattern.h"

#include "tile/chunks.h"
#include "tile/membership.h"

static trd_tile_pattern pattern_new(const trd_tile_problem *problem, trd_tile_shape shape,
                                    trd_pool *pool)
{
    return (trd_tile_pattern){shape,
                              TRD_NEW(pool, (int64_t)shape.rows * shape.columns, int32_t),
                              {TRD_NEW(pool, problem->blocks.rows, int32_t),
                               TRD_NEW(pool, problem->blocks.columns, int32_t)}};
}

/* The columns of blocks are dealt to the columns of zones. Each of those then deals the rows to its
 * own processors: a row meets one processor per column in any case, so they need not agree. */
trd_tile_pattern trd_tile_column_pattern(const trd_tile_problem *problem,
                                         const trd_tile_zone *zones, trd_pool *pool)
{
    const trd_tile_shape blocks = problem->blocks;
    const trd_tile_membership columns = trd_tile_columns_of(problem, zones, pool);
    const trd_tile_pattern pattern =
        pattern_new(problem, (trd_tile_shape){blocks.rows, columns.count}, pool);
    if (pool->failed) {
        return pattern;
    }
    int32_t *dealt = pattern.line[0];
    for (int32_t column = 0; column < columns.count && !pool->failed; column++) {
        const int32_t first = columns.first[column];
        trd_tile_interleave(columns.member_speed + first, columns.first[column + 1] - first,
                            blocks.rows, dealt, pool);
        for (int64_t row = 0; row < blocks.rows && !pool->failed; row++) {
            pattern.cell[row * columns.count + column] = columns.member[first + dealt[row]];
        }
    }
    for (int32_t row = 0; row < blocks.rows; row++) {
        pattern.line[0][row] = row;
    }
    trd_tile_interleave(columns.speed, columns.count, blocks.columns, pattern.line[1], pool);
    return pattern;
}

/* Multiples of the golden ratio, modulo 1, have a low discrepancy: any run of them gives each
 * interval nearly its share. */
static void scatter(int32_t *line, int32_t count, trd_pool *pool)
{
    trd_tile_entry *places = TRD_NEW(pool, count, trd_tile_entry);
    if (places == NULL) {
        return;
    }
    for (int32_t at = 0; at < count; at++) {
        places[at] = (trd_tile_entry){fmod((count - at) * 0.3819660112501051, 1), at};
    }
    trd_tile_sort(places, count);
    for (int32_t at = 0; at < count; at++) {
        line[places[at].index] = at;
    }
    trd_pool_release(pool, places);
}

trd_tile_pattern trd_tile_tree_pattern(const trd_tile_tree *tree, trd_pool *pool)
{
    const trd_tile_shape blocks = tree->problem->blocks;
    const trd_tile_pattern pattern = pattern_new(tree->problem, blocks, pool);
    if (!pool->failed) {
        trd_tile_round_straight(tree, 0, pattern.cell, pool);
        scatter(pattern.line[0], blocks.rows, pool);
        scatter(pattern.line[1], blocks.columns, pool);
    }
    return pattern;
}

void trd_tile_apply_pattern(const trd_tile_problem *problem, const trd_tile_pattern *pattern,
                            int32_t *owners)
{
    for (int32_t row = 0; row < problem->blocks.rows; row++) {
        for (int32_t column = 0; column < problem->blocks.columns; column++) {
            *owners++ = *trd_tile_pattern_cell(pattern, (trd_tile_block){row, column});
        }
    }
}
