/* Gives out the panels from the last to the first. Each takes its pattern's owners; then processors
 * that would pass the step's limit hand blocks over, first where that adds no message. */
#include "tile/factorisation/pattern.h"

enum { BLOCK_WORK = 6, LINES_OF_A_BLOCK = 2 };

typedef struct balancing {
    const trd_tile_problem *problem;
    trd_budget *budget;
    int32_t *owners;
    int32_t *room;       /* per processor, the blocks that it may yet take; negative if too many */
    int32_t *capacity;   /* per processor, in this step */
    int32_t *in_line[2]; /* per row or column, and processor, its blocks; one array in Cholesky */
} balancing;

static int32_t *line_of(const balancing *state, trd_tile_block block, int axis)
{
    return state->in_line[axis] +
           (int64_t)(axis == 0 ? block.row : block.column) * state->problem->count;
}

static void count_block(const balancing *state, trd_tile_block block, int32_t owner, int change)
{
    if (owner >= 0) {
        state->room[owner] -= change;
        line_of(state, block, 0)[owner] += change;
        line_of(state, block, 1)[owner] += change;
    }
}

/* Of the processors with room that are new to at most `most_new` of the block's lines, the one with
 * the most room, or -1. It is better to be new to the panel's own line, which its other blocks
 * share. */
static int32_t find_taker(const balancing *state, trd_tile_block block, int most_new)
{
    const int32_t *own = line_of(state, block, block.row >= block.column);
    const int32_t *across = line_of(state, block, block.row < block.column);
    int32_t best = -1;
    int least = most_new == 0 ? 1 : most_new + 2;
    for (int32_t at = 0; at < state->problem->count; at++) {
        const int cost = (own[at] == 0) + 2 * (across[at] == 0);
        if (state->room[at] > 0 &&
            (cost < least || (cost == least && best >= 0 && state->room[at] > state->room[best]))) {
            best = at;
            least = cost;
        }
    }
    return best;
}

/* True if no block is left that should move. */
static bool hand_over(const balancing *state, int32_t panel, int most_new)
{
    const trd_tile_problem *problem = state->problem;
    const int32_t size = trd_tile_panel_size(problem, panel);
    bool done = true;
    for (int32_t at = 0; at < size; at++) {
        const trd_tile_block block = trd_tile_panel_block(problem, panel, at);
        int32_t *owner = &state->owners[trd_tile_block_index(problem, block)];
        if (*owner >= 0 && state->room[*owner] >= 0) {
            continue;
        }
        const int32_t taker =
            trd_spend(state->budget, problem->count) ? find_taker(state, block, most_new) : -1;
        if (taker >= 0) {
            count_block(state, block, *owner, -1);
            count_block(state, block, taker, 1);
            *owner = taker;
        }
        done &= taker >= 0;
    }
    return done;
}

static bool give_panel(const balancing *state, const trd_tile_pattern *pattern, int32_t panel,
                       double limit)
{
    const trd_tile_problem *problem = state->problem;
    const int32_t size = trd_tile_panel_size(problem, panel);
    for (int32_t rank = 0; rank < problem->count; rank++) {
        const int32_t at = problem->processor[rank];
        const double most = limit * problem->area[rank] * (1 + 1e-12);
        const int32_t capacity = (int32_t)TRD_MIN(most, TRD_TILE_MOST_BLOCKS);
        state->room[at] += capacity - state->capacity[at];
        state->capacity[at] = capacity;
    }
    for (int32_t at = 0; at < size; at++) {
        const trd_tile_block block = trd_tile_panel_block(problem, panel, at);
        const int32_t owner = *trd_tile_pattern_cell(pattern, block);
        state->owners[trd_tile_block_index(problem, block)] = owner;
        count_block(state, block, owner, 1);
    }
    bool done = false;
    for (int most_new = 0; most_new <= LINES_OF_A_BLOCK && !done; most_new++) {
        done = hand_over(state, panel, most_new);
    }
    return trd_spend(state->budget, BLOCK_WORK * (int64_t)size + problem->count) && done;
}

bool trd_tile_balance_pattern(const trd_tile_problem *problem, const trd_tile_pattern *pattern,
                              const double *limit, trd_budget *budget, int32_t *owners,
                              trd_pool *pool)
{
    const int64_t count = problem->count;
    trd_pool scratch = {0};
    balancing state = {problem,
                       budget,
                       NULL,
                       TRD_NEW(&scratch, count, int32_t),
                       TRD_NEW(&scratch, count, int32_t),
                       {TRD_NEW(&scratch, count * problem->blocks.rows, int32_t)}};
    state.owners = owners;
    state.in_line[1] = problem->kernel == TRD_TILE_CHOLESKY
                           ? state.in_line[0]
                           : TRD_NEW(&scratch, count * problem->blocks.columns, int32_t);
    bool done = !scratch.failed;
    for (int32_t panel = trd_tile_panels(problem) - 1; panel >= 0 && done; panel--) {
        done = give_panel(&state, pattern, panel, limit[panel]);
    }
    trd_pool_close(&scratch, pool);
    return done;
}
