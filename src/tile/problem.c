#include "tile/problem.h"

#include <stdlib.h>

#include "base/option_value.h"
#include "tile/membership.h"

const char *trd_tile_scheme_name(trd_tile_scheme scheme)
{
    static const char *const names[] = {"strips",    "grid",       "columns",
                                        "recursive", "rectangles", "free"};
    return names[scheme];
}

const char *trd_tile_kernel_name(trd_tile_kernel kernel)
{
    static const char *const names[] = {"product", "lu", "cholesky"};
    return names[kernel];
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

void trd_tile_set_speeds(trd_tile_problem *problem, const double *speeds, int32_t count,
                         trd_pool *pool)
{
    problem->count = count;
    problem->speed = speeds;
    problem->total_speed = 0;
    problem->processor = TRD_NEW(pool, count, int32_t);
    problem->area = TRD_NEW(pool, count, double);
    problem->area_below = TRD_NEW(pool, count + 1, double);
    problem->root_below = TRD_NEW(pool, count + 1, double);
    trd_tile_entry *sorted = TRD_NEW(pool, count, trd_tile_entry);
    if (pool->failed) {
        return;
    }
    for (int32_t at = 0; at < count; at++) {
        sorted[at] = (trd_tile_entry){speeds[at], at};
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
}

static toroid_status read_speeds(trd_list speeds, trd_pool *pool, trd_tile_problem *problem,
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
    trd_tile_set_speeds(problem, speeds.values, (int32_t)speeds.count, pool);
    return trd_pool_check(pool, "the speeds", error);
}

static toroid_status read_kernel(const toroid_options *options, trd_tile_problem *problem,
                                 toroid_error *error)
{
    const bool lu = trd_option_switch(options, TRD_OPTION_LU);
    const bool cholesky = trd_option_switch(options, TRD_OPTION_CHOLESKY);
    if (lu && cholesky) {
        return TRD_REFUSE(error, "a plan is for one kernel; give --lu or --cholesky, not both");
    }
    problem->kernel = lu ? TRD_TILE_LU : cholesky ? TRD_TILE_CHOLESKY : TRD_TILE_PRODUCT;
    if (!trd_option_is_set(options, TRD_OPTION_SCHEME)) {
        problem->scheme = lu || cholesky ? TRD_TILE_FREE : TRD_TILE_RECTANGLES;
    }
    return TOROID_OK;
}

/* The options say which processors share a node, or else the file that the speeds came from. */
static toroid_status read_hosts(const toroid_options *options, trd_pool *pool,
                                trd_tile_problem *problem, toroid_error *error)
{
    const int64_t slots = trd_option_int(options, TRD_OPTION_SLOTS);
    trd_list hosts = trd_option_list(options, TRD_OPTION_HOSTS);
    if (slots > 0 && hosts.count > 0) {
        return TRD_REFUSE(error, "give --slots or --hosts, not both");
    }
    if (hosts.count > 0 && hosts.count != problem->count) {
        return TRD_REFUSE(error,
                          "--hosts must list the node of each of the %d processors, but "
                          "lists %" PRId64,
                          problem->count, hosts.count);
    }
    if (hosts.count == 0 && problem->speed == trd_option_list(options, TRD_OPTION_SPEEDS).values) {
        hosts = trd_option_hosts(options, TRD_OPTION_SPEEDS);
    }
    if (slots == 0 && hosts.count == 0) {
        return TOROID_OK;
    }
    trd_tile_entry *entries = TRD_NEW(pool, problem->count, trd_tile_entry);
    for (int32_t at = 0; at < problem->count && entries != NULL; at++) {
        entries[at] =
            (trd_tile_entry){slots > 0 ? floor(at / (double)slots) : hosts.values[at], at};
    }
    problem->hosts = trd_tile_group_by_key(problem, entries, problem->count, pool);
    return trd_pool_check(pool, "the nodes", error);
}

const char *trd_tile_units(const trd_tile_problem *problem)
{
    return problem->hosts.count == problem->count ? "nodes" : "processors";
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
        return TRD_REFUSE(error, "--grid takes ROWSxCOLUMNS whose product is the %d %s",
                          problem->count, trd_tile_units(problem));
    }
    problem->grid = (trd_tile_shape){(int32_t)sides.values[0], (int32_t)sides.values[1]};
    return TOROID_OK;
}

static toroid_status check_factorisation(const trd_tile_problem *problem, toroid_error *error)
{
    const char *name = trd_tile_kernel_name(problem->kernel);
    const trd_tile_shape blocks = problem->blocks;
    if (blocks.rows == 0) {
        return TRD_REFUSE(error, "--%s needs --blocks", name);
    }
    if (problem->scheme == TRD_TILE_RECURSIVE || problem->scheme == TRD_TILE_RECTANGLES) {
        return TRD_REFUSE(error,
                          "--%s takes --scheme strips, grid, columns or free; leave "
                          "--scheme out to let toroid choose",
                          name);
    }
    if (problem->straight) {
        return TRD_REFUSE(error, "--straight cannot go with --%s, whose zones are not rectangles",
                          name);
    }
    if (problem->kernel == TRD_TILE_CHOLESKY && blocks.rows != blocks.columns) {
        return TRD_REFUSE(error, "--cholesky needs a square matrix, not %dx%d blocks", blocks.rows,
                          blocks.columns);
    }
    if (!trd_tile_has_zones(problem) && problem->objective == TRD_TILE_MAX) {
        return TRD_REFUSE(error,
                          "--objective max is a cost of zones; with --%s it needs --scheme "
                          "strips or columns",
                          name);
    }
    return TOROID_OK;
}

static toroid_status check_clashes(const trd_tile_problem *problem, toroid_error *error)
{
    const trd_tile_shape blocks = problem->blocks;
    const trd_tile_shape grid = problem->grid;
    if (problem->kernel != TRD_TILE_PRODUCT) {
        TRD_TRY(check_factorisation(problem, error));
    }
    if (blocks.rows == 0) {
        return problem->straight ? TRD_REFUSE(error, "--straight needs --blocks") : TOROID_OK;
    }
    if (problem->straight && problem->scheme == TRD_TILE_FREE) {
        return TRD_REFUSE(
            error, "--straight cannot go with --scheme free, whose zones are not rectangles");
    }
    if (problem->scheme == TRD_TILE_STRIPS && problem->count > blocks.columns) {
        return TRD_REFUSE(error, "there are more %s (%d) than columns of blocks (%d)",
                          trd_tile_units(problem), problem->count, blocks.columns);
    }
    if (problem->scheme == TRD_TILE_GRID &&
        (grid.rows > blocks.rows || grid.columns > blocks.columns)) {
        return TRD_REFUSE(error, "a grid of %dx%d %s does not fit %dx%d blocks", grid.rows,
                          grid.columns, trd_tile_units(problem), blocks.rows, blocks.columns);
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
                                  .straight = trd_option_switch(options, TRD_OPTION_STRAIGHT)};
    TRD_TRY(read_kernel(options, problem, error));
    TRD_TRY(read_speeds(speeds, pool, problem, error));
    TRD_TRY(read_blocks(trd_option_list(options, TRD_OPTION_BLOCKS), problem, error));
    TRD_TRY(read_hosts(options, pool, problem, error));
    /* On one node, or with one processor in each, there is only one level to tile. */
    trd_tile_problem *outer = problem;
    if (problem->hosts.count > 1 && problem->hosts.count < problem->count) {
        outer = TRD_NEW(pool, 1, trd_tile_problem);
        TRD_TRY(trd_pool_check(pool, "the nodes", error));
        *outer = *problem;
        trd_tile_set_speeds(outer, problem->hosts.speed, problem->hosts.count, pool);
        TRD_TRY(trd_pool_check(pool, "the nodes", error));
        problem->nodes = outer;
        problem->grid = trd_tile_compact_grid(problem);
    } else {
        problem->hosts = (trd_tile_membership){0};
    }
    TRD_TRY(read_grid(trd_option_list(options, TRD_OPTION_GRID), outer, error));
    return check_clashes(outer, error);
}
