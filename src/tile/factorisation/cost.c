#include "tile/factorisation/cost.h"

void trd_tile_mirror(const trd_tile_problem *problem, int32_t *owners)
{
    const int32_t side = problem->blocks.rows;
    for (int32_t row = 0; row < side; row++) {
        for (int32_t column = 0; column < row; column++) {
            owners[column * side + row] = owners[row * side + column];
        }
    }
}

double trd_tile_updates(const trd_tile_problem *problem)
{
    double updates = 0;
    for (int32_t panel = 1; panel < trd_tile_panels(problem); panel++) {
        updates += trd_tile_trailing_blocks(problem, panel);
    }
    return updates;
}

/* Goes from the last step to the first, so that counts only grow. */
double trd_tile_kernel_time(const trd_tile_problem *problem, const int32_t *owners, trd_pool *pool)
{
    int32_t *count = TRD_NEW(pool, problem->count, int32_t);
    double time = 0;
    double slowest = 0;
    for (int32_t panel = trd_tile_panels(problem) - 1; panel > 0 && count != NULL; panel--) {
        const int32_t size = trd_tile_panel_size(problem, panel);
        for (int32_t at = 0; at < size; at++) {
            const trd_tile_block block = trd_tile_panel_block(problem, panel, at);
            const int32_t owner = owners[trd_tile_block_index(problem, block)];
            if (++count[owner] > slowest * problem->speed[owner]) {
                slowest = count[owner] / problem->speed[owner];
            }
        }
        time += slowest;
    }
    trd_pool_release(pool, count);
    return time > 0 ? fmax(1, time * problem->total_speed / trd_tile_updates(problem)) : 1;
}

/* Each block before the diagonal goes to the other owners of the blocks after it. `last_seen` has,
 * per processor, the last `mark` under which it was met. */
static int64_t sent_along(const trd_tile_problem *problem, const int32_t *owners, int axis,
                          int32_t line, int32_t *last_seen, int32_t mark)
{
    const int32_t length = axis == 0 ? problem->blocks.columns : problem->blocks.rows;
    int64_t sent = 0;
    int32_t receivers = 0;
    for (int32_t at = length - 1; at >= 0; at--) {
        /* In Cholesky, a row turns at the diagonal and runs down the column. */
        const bool down = problem->kernel == TRD_TILE_CHOLESKY ? at > line : axis == 1;
        const trd_tile_block block = down ? (trd_tile_block){at, line} : (trd_tile_block){line, at};
        const int32_t owner = owners[trd_tile_block_index(problem, block)];
        receivers += last_seen[owner] != mark;
        last_seen[owner] = mark;
        sent += at < line ? receivers - 1 : 0;
    }
    return sent;
}

int64_t trd_tile_kernel_sent(const trd_tile_problem *problem, const int32_t *owners, trd_pool *pool)
{
    const int32_t lines[] = {problem->blocks.rows,
                             problem->kernel == TRD_TILE_LU ? problem->blocks.columns : 0};
    int32_t *last_seen = TRD_NEW(pool, problem->count, int32_t);
    int64_t sent = 0;
    int32_t mark = 0;
    for (int axis = 0; axis < 2 && last_seen != NULL; axis++) {
        for (int32_t line = 1; line < lines[axis]; line++) {
            sent += sent_along(problem, owners, axis, line, last_seen, ++mark);
        }
    }
    trd_pool_release(pool, last_seen);
    return sent;
}
