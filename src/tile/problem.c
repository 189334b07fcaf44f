#include "tile/problem.h"

#include <stdlib.h>

#include "base/option_value.h"

const char *trd_tile_scheme_name(trd_tile_scheme scheme)
{
    static const char *const names[] = {"strips",    "grid",       "columns",
                                        "recursive", "rectangles", "free"};
    return names[scheme];
}

static int compare_entries(const void *a, const void *b)
{
    const trd_tile_entry *first = a;
    const trd_tile_entry *second = b;
    return first->key != second->key ? TRD_COMPARE(first->key, second->key)
                                     : TRD_COMPARE(first->index, second->index);
}

void trd_tile_sort(trd_tile_entry *entries, int64_t count)
{
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
}

trd_tile_shape trd_tile_compact_grid(const trd_tile_problem *problem)
{
    trd_tile_shape best = {1, problem->count};
    double least = HUGE_VAL;
    for (int32_t rows = 1; rows <= problem->count; rows++) {
        const int32_t columns = problem->count / rows;
        const double lengths = rows * problem->width + columns * problem->height;
        if (rows * columns == problem->count && lengths < least * (1 - 1e-12)) {
            best = (trd_tile_shape){rows, columns};
            least = lengths;
        }
    }
    return best;
}

static toroid_status rank_speeds(trd_list speeds, trd_pool *pool, trd_tile_problem *problem,
                                 toroid_error *error)
{
    if (speeds.values == NULL || speeds.count < 1) {
        return TRD_REFUSE(error, "no speeds were given; write --speeds 4x35,20x1 or --speeds FILE");
    }
    if (speeds.count > TRD_TILE_MOST_PROCESSORS) {
        return TRD_REFUSE(error, "--speeds: %" PRId64 " processors are more than the limit of %d",
                          speeds.count, TRD_TILE_MOST_PROCESSORS);
    }
    TRD_TRY(trd_option_check(trd_option_of(TRD_OPTION_SPEEDS), speeds, error));
    const int32_t count = problem->count = (int32_t)speeds.count;
    problem->speed = speeds.values;
    problem->processor = TRD_NEW(pool, count, int32_t);
    problem->area = TRD_NEW(pool, count, double);
    problem->area_below = TRD_NEW(pool, count + 1, double);
    problem->root_below = TRD_NEW(pool, count + 1, double);
    trd_tile_entry *sorted = TRD_NEW(pool, count, trd_tile_entry);
    TRD_TRY(trd_pool_check(pool, "the speeds", error));
    for (int32_t at = 0; at < count; at++) {
        sorted[at] = (trd_tile_entry){speeds.values[at], at};
    }
    trd_tile_sort(sorted, count);
    for (int32_t rank = 0; rank < count; rank++) {
        problem->total_speed += sorted[rank].key;
    }
    for (int32_t rank = 0; rank < count; rank++) {
        const double area = problem->area[rank] = sorted[rank].key / problem->total_speed;
        problem->processor[rank] = sorted[rank].index;
        problem->area_below[rank + 1] = problem->area_below[rank] + area;
        problem->root_below[rank + 1] = problem->root_below[rank] + sqrt(area);
    }
    trd_pool_release(pool, sorted);
    return TOROID_OK;
}

static toroid_status read_blocks(trd_list sides, trd_tile_problem *problem, toroid_error *error)
{
    problem->width = problem->height = 1;
    if (sides.count == 0) {
        return TOROID_OK;
    }
    if (sides.count > 2) {
        return TRD_REFUSE(error, "--blocks takes ROWSxCOLUMNS, or one number for a square matrix");
    }
    const double rows = sides.values[0];
    const double columns = sides.values[sides.count - 1];
    if (rows * columns > TRD_TILE_MOST_BLOCKS) {
        return TRD_REFUSE(error, "--blocks: %.0fx%.0f is more than the limit of %d blocks", rows,
                          columns, TRD_TILE_MOST_BLOCKS);
    }
    if (rows * columns < problem->count) {
        return TRD_REFUSE(error, "there are more processors (%d) than blocks (%.0fx%.0f)",
                          problem->count, rows, columns);
    }
    problem->blocks = (trd_tile_shape){(int32_t)rows, (int32_t)columns};
    problem->width = sqrt(columns / rows);
    problem->height = sqrt(rows / columns);
    return TOROID_OK;
}

static toroid_status read_grid(trd_list sides, trd_tile_problem *problem, toroid_error *error)
{
    if (sides.count == 0) {
        problem->grid = trd_tile_compact_grid(problem);
        return TOROID_OK;
    }
    if (problem->scheme != TRD_TILE_GRID) {
        return TRD_REFUSE(error, "--grid needs --scheme grid");
    }
    if (sides.count != 2 || sides.values[0] * sides.values[1] != problem->count) {
        return TRD_REFUSE(error, "--grid takes ROWSxCOLUMNS whose product is the %d processors",
                          problem->count);
    }
    problem->grid = (trd_tile_shape){(int32_t)sides.values[0], (int32_t)sides.values[1]};
    return TOROID_OK;
}

static toroid_status check_clashes(const trd_tile_problem *problem, toroid_error *error)
{
    const trd_tile_shape blocks = problem->blocks;
    const trd_tile_shape grid = problem->grid;
    if (blocks.rows == 0) {
        return problem->lu || problem->straight
                   ? TRD_REFUSE(error, "--%s needs --blocks", problem->lu ? "lu" : "straight")
                   : TOROID_OK;
    }
    if (problem->lu && problem->scheme > TRD_TILE_GRID) {
        return TRD_REFUSE(error, "--lu needs --scheme strips or grid");
    }
    if (problem->straight && (problem->lu || problem->scheme == TRD_TILE_FREE)) {
        return TRD_REFUSE(error, "--straight cannot go with %s, whose zones are not rectangles",
                          problem->lu ? "--lu" : "--scheme free");
    }
    if (problem->scheme == TRD_TILE_STRIPS && problem->count > blocks.columns) {
        return TRD_REFUSE(error, "there are more processors (%d) than columns of blocks (%d)",
                          problem->count, blocks.columns);
    }
    if (problem->scheme == TRD_TILE_GRID &&
        (grid.rows > blocks.rows || grid.columns > blocks.columns)) {
        return TRD_REFUSE(error, "a grid of %dx%d processors does not fit %dx%d blocks", grid.rows,
                          grid.columns, blocks.rows, blocks.columns);
    }
    return TOROID_OK;
}

toroid_status trd_tile_read_problem(trd_list speeds, const toroid_options *options, trd_pool *pool,
                                    trd_tile_problem *problem, toroid_error *error)
{
    int scheme = 0;
    int objective = 0;
    TRD_TRY(trd_option_choice(options, "tile", TRD_OPTION_SCHEME, &scheme, error));
    TRD_TRY(trd_option_choice(options, "tile", TRD_OPTION_OBJECTIVE, &objective, error));
    *problem = (trd_tile_problem){.scheme = (trd_tile_scheme)scheme,
                                  .objective = (trd_tile_objective)objective,
                                  .straight = trd_option_switch(options, TRD_OPTION_STRAIGHT),
                                  .lu = trd_option_switch(options, TRD_OPTION_LU)};
    TRD_TRY(rank_speeds(speeds, pool, problem, error));
    TRD_TRY(read_blocks(trd_option_list(options, TRD_OPTION_BLOCKS), problem, error));
    TRD_TRY(read_grid(trd_option_list(options, TRD_OPTION_GRID), problem, error));
    return check_clashes(problem, error);
}
