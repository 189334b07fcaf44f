/* In Cholesky a block goes along one row and down the column of the same index, so it pays to have
 * the same processors in both. A processor with one cell of a symmetric table lies in two of its
 * lines and holds twice that cell's area, as in the symmetric block-cyclic layout. Annealing finds
 * such tables for any number of processors and any speeds. The diagonal is left open, since any
 * processor of that line can take it at no cost. */
#include "base/anneal.h"
#include "tile/chunks.h"
#include "tile/factorisation/pattern.h"

enum { MOVES_PER_CELL = 1500, MOVE_WORK = 12 };

typedef struct table {
    const trd_tile_problem *problem;
    int32_t side;
    int32_t *cell;    /* ranks */
    int32_t *held;    /* per rank, its cells below the diagonal */
    int32_t *in_row;  /* per rank and row, its cells */
    double *row_cost; /* by that number */
    double penalty;   /* for each cell beyond a processor's share */
} table;

/* The change in energy if a rank takes a cell (`change` = 1) or gives it up (-1). */
static double rise_of(const table *state, int32_t rank, int32_t row, int32_t column, int change)
{
    const int32_t *in_row = state->in_row + (int64_t)rank * state->side;
    const double *cost = state->row_cost;
    const double over =
        state->held[rank] - state->problem->area[rank] * state->side * state->side / 2;
    return cost[in_row[row] + change] - cost[in_row[row]] + cost[in_row[column] + change] -
           cost[in_row[column]] + state->penalty * (TRD_MAX(over + change, 0) - TRD_MAX(over, 0));
}

static void count_cell(const table *state, int32_t rank, int32_t row, int32_t column, int change)
{
    state->held[rank] += change;
    state->in_row[(int64_t)rank * state->side + row] += change;
    state->in_row[(int64_t)rank * state->side + column] += change;
    state->cell[row * state->side + column] = state->cell[column * state->side + row] = rank;
}

static void fill_by_shares(const table *state, trd_pool *pool)
{
    const trd_tile_problem *problem = state->problem;
    int32_t *share = TRD_NEW(pool, problem->count, int32_t);
    if (share == NULL ||
        isinf(trd_tile_share_chunks(problem->area, problem->count,
                                    state->side * (state->side - 1) / 2, share, pool))) {
        return;
    }
    int32_t rank = problem->count - 1;
    for (int32_t row = 1; row < state->side; row++) {
        for (int32_t column = 0; column < row; column++) {
            while (state->held[rank] == share[rank]) {
                rank--;
            }
            count_cell(state, rank, row, column, 1);
        }
    }
}

static int32_t other_than(const table *state, int32_t row, trd_random *random)
{
    const int32_t other = trd_random_below(random, state->side - 1);
    return other + (other >= row);
}

/* A cell goes to another processor of its row, or now and then to any. */
static void anneal_table(const table *state, trd_random *random, trd_budget *budget)
{
    trd_anneal anneal = trd_anneal_new(budget, 0.4, 0.08);
    while (trd_anneal_spend(&anneal, MOVE_WORK)) {
        const int32_t row = trd_random_below(random, state->side);
        const int32_t column = other_than(state, row, random);
        const int32_t from = state->cell[row * state->side + column];
        const int32_t to = trd_random_below(random, 8) == 0
                               ? trd_random_below(random, state->problem->count)
                               : state->cell[row * state->side + other_than(state, row, random)];
        if (to != from && trd_anneal_accepts(&anneal, random,
                                             rise_of(state, from, row, column, -1) +
                                                 rise_of(state, to, row, column, 1))) {
            count_cell(state, from, row, column, -1);
            count_cell(state, to, row, column, 1);
        }
    }
}

trd_tile_pattern trd_tile_symmetric_pattern(const trd_tile_problem *problem, int32_t side,
                                            trd_random *random, trd_budget *budget, trd_pool *pool)
{
    const int32_t cells = side * side;
    const table state = {problem,
                         side,
                         TRD_NEW(pool, cells, int32_t),
                         TRD_NEW(pool, problem->count, int32_t),
                         TRD_NEW(pool, (int64_t)problem->count * side, int32_t),
                         TRD_NEW(pool, side + 1, double),
                         1 + 3 * trd_random_real(random)};
    int32_t *line = TRD_NEW(pool, problem->blocks.rows, int32_t);
    const trd_tile_pattern pattern = {{side, side}, state.cell, {line, line}};
    if (!pool->failed) {
        fill_by_shares(&state, pool);
    }
    if (pool->failed) {
        return pattern;
    }
    /* What counts is whether a processor is in a row at all. The root leads it towards leaving. */
    for (int32_t count = 1; count <= side; count++) {
        state.row_cost[count] = 0.5 + 0.5 * sqrt(count);
    }
    const double work = fmin(0.5 * cells * MOVES_PER_CELL * MOVE_WORK, (double)budget->left / 4);
    trd_budget own = trd_budget_new(budget->run, work);
    anneal_table(&state, random, &own);
    trd_spend(budget, (int64_t)work);
    for (int32_t at = 0; at < cells; at++) {
        state.cell[at] = at / side == at % side ? -1 : problem->processor[state.cell[at]];
    }
    for (int32_t row = 0; row < problem->blocks.rows; row++) {
        line[row] = (problem->blocks.rows - 1 - row) % side;
    }
    return pattern;
}
