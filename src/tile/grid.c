#include "tile/grid.h"

#include <string.h>

#include "base/anneal.h"
#include "plan/plan.h"

enum { CHAINS = 8, CELL_WORK = 4 };

typedef struct grid_chains {
    const trd_tile_problem *problem;
    trd_run *run;
    double work; /* of each */
    trd_tile_grid best[CHAINS];
} grid_chains;

trd_tile_grid trd_tile_grid_new(trd_tile_shape shape, trd_pool *pool)
{
    return (trd_tile_grid){shape, TRD_NEW(pool, (int64_t)shape.rows * shape.columns, int32_t),
                           TRD_NEW(pool, shape.rows + shape.columns, double), 0};
}

static void copy_grid(trd_tile_grid *target, const trd_tile_grid *source)
{
    const size_t rows = (size_t)source->shape.rows;
    const size_t columns = (size_t)source->shape.columns;
    memcpy(target->rank, source->rank, rows * columns * sizeof *source->rank);
    memcpy(target->shares, source->shares, (rows + columns) * sizeof *source->shares);
    target->throughput = source->throughput;
}

static double total_of(const double *shares, int32_t count)
{
    double total = 0;
    for (int32_t at = 0; at < count; at++) {
        total += shares[at];
    }
    return total;
}

/* Sets the shares of one axis, 0 for the rows, from those of the other. */
static void fit_axis(const trd_tile_problem *problem, trd_tile_grid *grid, int axis)
{
    const int32_t counts[] = {grid->shape.rows, grid->shape.columns};
    const int32_t strides[] = {grid->shape.columns, 1};
    double *shares[] = {grid->shares, grid->shares + grid->shape.rows};
    for (int32_t line = 0; line < counts[axis]; line++) {
        double least = HUGE_VAL;
        for (int32_t across = 0; across < counts[!axis]; across++) {
            const int32_t cell = line * strides[axis] + across * strides[!axis];
            least = TRD_MIN(least, problem->area[grid->rank[cell]] / shares[!axis][across]);
        }
        shares[axis][line] = least;
    }
    grid->throughput = total_of(shares[0], counts[0]) * total_of(shares[1], counts[1]);
}

/* For given shares, the best arrangement gives the k-th slowest processor the k-th smallest cell.
 */
static void refill(trd_tile_grid *grid, trd_tile_entry *cells)
{
    const int32_t columns = grid->shape.columns;
    const int32_t count = grid->shape.rows * columns;
    for (int32_t cell = 0; cell < count; cell++) {
        const double size =
            grid->shares[cell / columns] * grid->shares[grid->shape.rows + cell % columns];
        cells[cell] = (trd_tile_entry){size, -cell};
    }
    trd_tile_sort(cells, count);
    for (int32_t rank = 0; rank < count; rank++) {
        grid->rank[-cells[rank].index] = rank;
    }
}

/* The fastest go first: by rows, by columns, or in growing squares from a corner. */
static void arrange(const trd_tile_problem *problem, int64_t way, trd_tile_grid *grid,
                    trd_tile_entry *cells)
{
    const trd_tile_shape shape = grid->shape;
    for (int32_t cell = 0; cell < problem->count; cell++) {
        const int32_t row = cell / shape.columns;
        const int32_t column = cell % shape.columns;
        const double keys[] = {row, column, TRD_MAX(row, column), row + column};
        cells[cell] = (trd_tile_entry){keys[way % TRD_COUNT(keys)], cell};
    }
    trd_tile_sort(cells, problem->count);
    memset(grid->shares, 0, (size_t)shape.rows * sizeof *grid->shares);
    for (int32_t at = 0; at < problem->count; at++) {
        const int32_t rank = grid->rank[cells[at].index] = problem->count - 1 - at;
        grid->shares[cells[at].index / shape.columns] += problem->area[rank];
    }
    fit_axis(problem, grid, 1);
    fit_axis(problem, grid, 0);
}

/* Scales a line, or all the lines on one side of it in size; then fits the rest around that. */
static void perturb(const trd_tile_problem *problem, trd_tile_grid *grid, trd_random *random,
                    trd_tile_entry *cells)
{
    const int axis = trd_random_below(random, 2);
    const int32_t count = axis == 0 ? grid->shape.rows : grid->shape.columns;
    double *shares = grid->shares + (axis == 0 ? 0 : grid->shape.rows);
    const int32_t chosen = trd_random_below(random, count);
    const double pivot = shares[chosen];
    const double range = problem->area[problem->count - 1] / problem->area[0];
    const double step = trd_random_real(random) * 2 - 1;
    const double factor = pow(range, step * step * step);
    const bool alone = trd_random_below(random, 3) > 0;
    for (int32_t line = 0; line < count; line++) {
        shares[line] *= line == chosen || (!alone && shares[line] > pivot) ? factor : 1;
    }
    if (trd_random_below(random, 2) == 0) {
        fit_axis(problem, grid, !axis);
    }
    trd_tile_grid_normalise(grid);
    refill(grid, cells);
    const int first = trd_random_below(random, 4) == 0 ? axis : !axis;
    fit_axis(problem, grid, first);
    fit_axis(problem, grid, !first);
}

static void run_chain(void *context, int64_t task, trd_pool *scratch)
{
    grid_chains *set = context;
    const trd_tile_problem *problem = set->problem;
    trd_tile_grid *best = &set->best[task];
    trd_tile_grid now = trd_tile_grid_new(best->shape, scratch);
    trd_tile_grid next = trd_tile_grid_new(best->shape, scratch);
    trd_tile_entry *cells = TRD_NEW(scratch, problem->count, trd_tile_entry);
    if (scratch->failed) {
        return;
    }
    arrange(problem, task, &now, cells);
    copy_grid(best, &now);
    trd_random random = trd_random_new(set->run->seed, (uint64_t)task);
    trd_budget budget = trd_budget_new(set->run, set->work);
    const double hot = (task < CHAINS / 2 ? 0.03 : 0.3) / problem->count;
    trd_anneal anneal = trd_anneal_new(&budget, hot, 0.001 / problem->count);
    const int64_t work = (int64_t)(CELL_WORK * problem->count * log2(4.0 * problem->count));
    while (!trd_bound_meets(1, best->throughput, false) && trd_anneal_spend(&anneal, work)) {
        copy_grid(&next, &now);
        perturb(problem, &next, &random, cells);
        if (trd_anneal_accepts(&anneal, &random, log(now.throughput / next.throughput))) {
            copy_grid(&now, &next);
        }
        if (now.throughput > best->throughput) {
            copy_grid(best, &now);
        }
    }
}

void trd_tile_grid_anneal(const trd_tile_problem *problem, trd_run *run, trd_tile_grid *grid,
                          trd_pool *pool)
{
    const double wanted = trd_by_effort(run, 2e3, 2e4, 2e5) * problem->count * problem->count;
    grid_chains set = {.problem = problem,
                       .run = run,
                       .work = fmin(wanted, trd_by_effort(run, 2e7, 2e8, 2e9)) / CHAINS};
    trd_pool grids = {0};
    for (int at = 0; at < CHAINS; at++) {
        set.best[at] = trd_tile_grid_new(grid->shape, &grids);
    }
    if (!grids.failed) {
        trd_run_tasks(run, CHAINS, run_chain, &set, &grids);
    }
    for (int at = 0; at < CHAINS && !grids.failed; at++) {
        if (set.best[at].throughput > grid->throughput) {
            copy_grid(grid, &set.best[at]);
        }
    }
    trd_pool_close(&grids, pool);
}

void trd_tile_grid_normalise(trd_tile_grid *grid)
{
    const int32_t rows = grid->shape.rows;
    const double totals[] = {total_of(grid->shares, rows),
                             total_of(grid->shares + rows, grid->shape.columns)};
    for (int32_t line = 0; line < rows + grid->shape.columns; line++) {
        grid->shares[line] /= totals[line >= rows];
    }
}

void trd_tile_grid_zones(const trd_tile_problem *problem, const trd_tile_grid *grid,
                         trd_tile_zone *zones)
{
    const trd_tile_shape shape = grid->shape;
    trd_tile_rect box = {0};
    for (int32_t row = 0; row < shape.rows; row++) {
        box = (trd_tile_rect){0, box.y + box.height, 0, grid->shares[row]};
        for (int32_t column = 0; column < shape.columns; column++) {
            box.x += box.width;
            box.width = grid->shares[shape.rows + column];
            zones[problem->processor[grid->rank[row * shape.columns + column]]] =
                (trd_tile_zone){{box}, 1};
        }
    }
}
