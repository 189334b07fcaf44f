#include "partition/sums/fold.h"

double *trd_fold_sums(const trd_problem *problem, trd_pool *pool)
{
    const int32_t length = problem->geometry.row_length;
    double *before = TRD_NEW(pool, (int64_t)length + 1, double);
    for (int32_t x = 0; x < length && before != NULL; x++) {
        const int64_t cell = problem->geometry.cells - length + x;
        const int64_t above = trd_cell_above(&problem->stencil, cell, 1);
        const bool exists = x < trd_fold_edges(&problem->stencil) &&
                            (problem->counts_land || (trd_problem_weight(problem, cell) >= 0 &&
                                                      trd_problem_weight(problem, above) >= 0));
        before[x + 1] =
            before[x] + (exists ? trd_in_units(problem, trd_problem_edge(problem, 0, cell)) : 0);
    }
    return before;
}

/* The weight of the edges from the columns `low` to `high`, which may run into a second lap. */
static double edges_from(const double *before, int64_t length, int64_t low, int64_t high)
{
    return low >= high ? 0
                       : before[TRD_MIN(high, length)] - before[TRD_MIN(low, length)] +
                             before[TRD_MAX(high - length, 0)] - before[TRD_MAX(low - length, 0)];
}

double trd_fold_halo(const trd_prefix_sums *sums, const trd_box *box)
{
    const trd_stencil *stencil = &sums->request->problem.stencil;
    const int32_t rows = stencil->geometry.side[0];
    const int64_t end_row = trd_mirror_sum(stencil, 0) - rows;
    const trd_box real = trd_box_on_grid(sums, box);
    const bool has_starts = real.low[0] < rows && real.high[0] == rows;
    const bool has_ends = real.low[0] <= end_row && end_row < real.high[0];
    if (!has_starts && !has_ends) {
        return 0;
    }
    const int64_t length = stencil->geometry.row_length;
    const int64_t low = real.low[1];
    const int64_t high = real.high[1];
    const int64_t mirror_low = (trd_mirror_sum(stencil, 1) + 1 - high + length) % length;
    const int64_t mirror_high = mirror_low + high - low;
    double halo = (has_starts ? edges_from(sums->fold, length, low, high) : 0) +
                  (has_ends ? edges_from(sums->fold, length, mirror_low, mirror_high) : 0);
    for (int64_t lap = -length; lap <= length && has_starts && has_ends; lap += length) {
        halo -= 2 * edges_from(sums->fold, length, TRD_MAX(low, mirror_low + lap),
                               TRD_MIN(high, mirror_high + lap));
    }
    return halo;
}
