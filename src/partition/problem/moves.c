#include "partition/problem/moves.h"

#include <math.h>

static void move_entries(const trd_entries *entries, const trd_layout *earlier,
                         const trd_layout *later, trd_tally *pairs)
{
    for (int64_t at = 0; at < entries->count; at++) {
        const int32_t place[] = {entries->row[at], entries->column[at]};
        const int64_t from = trd_tile_of(2, &earlier->cuts, place);
        const int64_t to = trd_tile_of(2, &later->cuts, place);
        trd_tally_add(pairs, (int32_t)from, (int32_t)to, from != to, 1);
    }
}

static toroid_status move_cells(const trd_problem *problem, const trd_layout *earlier,
                                const trd_layout *later, trd_tally *pairs, trd_pool *scratch,
                                toroid_error *error)
{
    const trd_geometry *geometry = &problem->geometry;
    int32_t *from = TRD_NEW(scratch, geometry->cells, int32_t);
    int32_t *to = TRD_NEW(scratch, geometry->cells, int32_t);
    double *weights = TRD_NEW(scratch, geometry->row_length, double);
    TRD_TRY(trd_pool_check(scratch, "the owner of each cell", error));
    TRD_TRY(trd_layout_paint(earlier, geometry, from, error));
    TRD_TRY(trd_layout_paint(later, geometry, to, error));
    for (int64_t row = 0, cell = 0; row < geometry->rows; row++) {
        trd_problem_row(problem, row, weights);
        for (int32_t at = 0; at < geometry->row_length; at++, cell++) {
            if (from[cell] != to[cell] && from[cell] != TRD_NO_PART && weights[at] >= 0) {
                trd_tally_add(pairs, from[cell], to[cell], 1, weights[at]);
            }
        }
    }
    return TOROID_OK;
}

toroid_status trd_moves_between(const trd_problem *problem, const trd_layout *earlier,
                                const trd_layout *later, trd_pool *pool, trd_moves *moves,
                                toroid_error *error)
{
    trd_loads loads;
    toroid_status status = trd_loads_of_layout(problem, earlier, pool, &loads, error);
    TRD_TRY(status == TOROID_BAD_PLAN ? TOROID_OK : status);
    *moves = (trd_moves){.pairs = {.pool = pool},
                         .earlier_cost = status == TOROID_OK ? loads.cost : (double)NAN};
    if (problem->grid->sparse) {
        move_entries(&problem->grid->entries, earlier, later, &moves->pairs);
    } else {
        trd_pool scratch = {0};
        status = move_cells(problem, earlier, later, &moves->pairs, &scratch, error);
        trd_pool_free(&scratch);
        TRD_TRY(status);
    }
    trd_tally_sort(&moves->pairs);
    for (int64_t at = 0; at < moves->pairs.used; at++) {
        moves->weight += moves->pairs.pairs[at].sum;
        moves->cells += moves->pairs.pairs[at].count;
    }
    return trd_pool_check(pool, "the moves", error);
}
