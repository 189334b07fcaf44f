/* The best grid, by enumeration. The grid is turned so that it has no more rows than columns.
 *
 * Sort the best shares downwards. The cells then shrink along each row and column, and giving the
 * k-th largest to the k-th fastest processor keeps the shares feasible. So only the arrangements
 * that fall along rows and columns need be tried.
 *
 * Join row i and column j where r_i c_j equals the speed. Were this graph not connected, one part's
 * rows could be scaled by t and its columns by 1/t; the throughput is convex in log t, so one way
 * or the other it does not fall until a new edge appears. So some best shares grow from the first
 * row: each further row takes its share from a column whose share the rows so far have settled. */
#include <string.h>

#include "tile/grid.h"

enum { MOST_ROWS = 8, MOST_COLUMNS = 64 };

typedef struct exact_grid_search {
    const trd_tile_problem *problem;
    trd_tile_grid *best;
    trd_budget budget;
    bool turned;
    int rows;
    int columns;
    int filled[MOST_ROWS];
    int32_t rank[MOST_ROWS][MOST_COLUMNS];
    double speed[MOST_ROWS][MOST_COLUMNS];
    double row_share[MOST_ROWS]; /* 0 until the row has one */
    double column_share[MOST_ROWS]
                       [MOST_COLUMNS]; /* by the number of rows that have theirs, less 1 */
} exact_grid_search;

static void keep_if_best(exact_grid_search *state)
{
    const double *column_share = state->column_share[state->rows - 1];
    double rows = 0;
    double columns = 0;
    for (int row = 0; row < state->rows; row++) {
        rows += state->row_share[row];
    }
    for (int column = 0; column < state->columns; column++) {
        columns += column_share[column];
    }
    trd_tile_grid *best = state->best;
    if (rows * columns <= best->throughput) {
        return;
    }
    best->throughput = rows * columns;
    for (int row = 0; row < state->rows; row++) {
        best->shares[state->turned ? state->columns + row : row] = state->row_share[row];
        for (int column = 0; column < state->columns; column++) {
            best->shares[state->turned ? column : state->rows + column] = column_share[column];
            best->rank[state->turned ? column * state->rows + row : row * state->columns + column] =
                state->rank[row][column];
        }
    }
}

/* False if the row would cut into a column that another row took its share from. */
static bool add_row(exact_grid_search *state, int placed, int row, uint64_t settled)
{
    const double per_share = 1 / state->row_share[row];
    for (int column = 0; column < state->columns; column++) {
        const double before = state->column_share[placed - 1][column];
        const double allowed = state->speed[row][column] * per_share;
        if (allowed < before * (1 - 1e-13) && (settled >> column & 1) != 0) {
            return false;
        }
        state->column_share[placed][column] = TRD_MIN(before, allowed);
    }
    return true;
}

static void grow_shares(exact_grid_search *state, int placed, uint64_t settled)
{
    if (placed == state->rows) {
        keep_if_best(state);
        return;
    }
    for (int row = 1; row < state->rows; row++) {
        if (state->row_share[row] > 0) {
            continue;
        }
        for (int column = 0;
             column < state->columns && trd_spend(&state->budget, 2 + state->columns); column++) {
            state->row_share[row] =
                state->speed[row][column] / state->column_share[placed - 1][column];
            if (add_row(state, placed, row, settled)) {
                grow_shares(state, placed + 1, settled | (uint64_t)1 << column);
            }
        }
        state->row_share[row] = 0;
    }
}

/* Places the ranks from `rank` down. Equal speeds go in from the top row down, and so in one order
 * only. */
static void fill(exact_grid_search *state, int32_t rank, int last_row)
{
    const double *area = state->problem->area;
    if (rank < 0) {
        memcpy(state->column_share[0], state->speed[0], (size_t)state->columns * sizeof(double));
        grow_shares(state, 1, 0);
        return;
    }
    const bool repeated = rank + 1 < state->problem->count && area[rank + 1] == area[rank];
    for (int row = repeated ? last_row : 0; row < state->rows && trd_spend(&state->budget, 2);
         row++) {
        const int column = state->filled[row];
        if (column < (row == 0 ? state->columns : state->filled[row - 1])) {
            state->rank[row][column] = rank;
            state->speed[row][column] = area[rank];
            state->filled[row]++;
            fill(state, rank - 1, row);
            state->filled[row]--;
        }
    }
}

bool trd_tile_grid_can_enumerate(trd_tile_shape shape)
{
    return TRD_MIN(shape.rows, shape.columns) <= MOST_ROWS &&
           TRD_MAX(shape.rows, shape.columns) <= MOST_COLUMNS;
}

bool trd_tile_grid_exact(const trd_tile_problem *problem, trd_run *run, trd_tile_grid *grid,
                         trd_pool *pool)
{
    const trd_tile_shape shape = grid->shape;
    const int rows = TRD_MIN(shape.rows, shape.columns);
    const int columns = TRD_MAX(shape.rows, shape.columns);
    exact_grid_search *state =
        trd_tile_grid_can_enumerate(shape) ? TRD_NEW(pool, 1, exact_grid_search) : NULL;
    if (state == NULL) {
        return false;
    }
    const double work = run->exact ? HUGE_VAL : trd_by_effort(run, 2e6, 1.2e8, 4e9);
    *state = (exact_grid_search){.problem = problem,
                                 .best = grid,
                                 .budget = trd_budget_new(run, work),
                                 .turned = shape.rows > shape.columns,
                                 .rows = rows,
                                 .columns = columns,
                                 .row_share = {1}};
    fill(state, problem->count - 1, 0);
    return trd_budget_left(&state->budget);
}
