#include "tile/factorisation/cost.h"
#include "tile/tile_plan.h"

typedef struct figures {
    double sum;
    double max;
    double time; /* over that of a perfect balance */
} figures;

/* The length that two stretches cover. */
static double covered(double start, double length, double other_start, double other_length)
{
    const double shared =
        fmin(start + length, other_start + other_length) - fmax(start, other_start);
    return length + other_length - fmax(shared, 0);
}

static double half_perimeter(const trd_tile_problem *problem, const trd_tile_zone *zone)
{
    const trd_tile_rect *a = &zone->boxes[0];
    const trd_tile_rect *b = &zone->boxes[1];
    const double width = zone->count == 1 ? a->width : covered(a->x, a->width, b->x, b->width);
    const double height = zone->count == 1 ? a->height : covered(a->y, a->height, b->y, b->height);
    return width * problem->width + height * problem->height;
}

static figures figures_of(const trd_tile_layout *layout)
{
    const trd_tile_problem *problem = &layout->problem;
    figures found = {0, 0, 1};
    for (int32_t at = 0; at < problem->count; at++) {
        const trd_tile_rect *box = &layout->zones[at].boxes[0];
        const double lengths = half_perimeter(problem, &layout->zones[at]);
        found.sum += lengths;
        found.max = fmax(found.max, lengths);
        if (problem->scheme == TRD_TILE_GRID) {
            const double share = problem->speed[at] / problem->total_speed;
            found.time = fmax(found.time, box->width * box->height / share);
        }
    }
    return found;
}

double trd_tile_cost(const trd_tile_layout *layout, trd_pool *pool)
{
    if (layout->zones == NULL) {
        return trd_tile_kernel_time(&layout->problem, layout->owners, pool);
    }
    const figures found = figures_of(trd_tile_top_level(layout));
    if (layout->problem.scheme == TRD_TILE_GRID) {
        return found.time;
    }
    return layout->problem.objective == TRD_TILE_SUM ? found.sum : found.max;
}

static void put_pair(trd_field *parent, const char *key, int32_t first, int32_t second)
{
    trd_put_int32s(parent, key, (int32_t[]){first, second}, 2);
}

static void put_figures(trd_field *parent, figures found)
{
    trd_put_real(parent, "sum", found.sum);
    trd_put_real(parent, "max", found.max);
    trd_put_real(parent, "time", found.time);
}

static void put_problem(trd_field *record, const trd_tile_problem *problem)
{
    const bool by_time = problem->scheme == TRD_TILE_GRID || !trd_tile_has_zones(problem);
    trd_put_text(record, "kernel", trd_tile_kernel_name(problem->kernel));
    trd_put_text(record, "scheme", trd_tile_scheme_name(problem->scheme));
    trd_put_text(record, "objective",
                 by_time                              ? "time"
                 : problem->objective == TRD_TILE_SUM ? "sum"
                                                      : "max");
    trd_put_int(record, "processors", problem->count);
    trd_put_reals(record, "speeds", problem->speed, problem->count);
    if (problem->blocks.rows > 0) {
        put_pair(record, "blocks", problem->blocks.rows, problem->blocks.columns);
    }
}

static void put_grid(trd_field *record, const trd_tile_layout *layout)
{
    const trd_tile_grid *grid = &layout->grid;
    put_pair(record, "shape", grid->shape.rows, grid->shape.columns);
    trd_put_reals(record, "heights", grid->shares, grid->shape.rows);
    trd_put_reals(record, "widths", grid->shares + grid->shape.rows, grid->shape.columns);
    int64_t *processors = trd_put_ints(record, "processors", NULL, layout->problem.count);
    for (int32_t cell = 0; cell < layout->problem.count && processors != NULL; cell++) {
        processors[cell] = layout->problem.processor[grid->rank[cell]];
    }
}

static void put_zones(trd_field *root, const trd_tile_layout *layout)
{
    const trd_tile_problem *problem = &layout->problem;
    if (layout->zones == NULL) {
        return;
    }
    put_figures(root, figures_of(layout));
    trd_field *zones = trd_put_list(root, "zones");
    double *lengths = trd_put_reals(root, "half_perimeters", NULL, problem->count);
    for (int32_t at = 0; at < problem->count && lengths != NULL; at++) {
        trd_field *zone = trd_put_list(zones, NULL);
        for (int piece = 0; piece < layout->zones[at].count; piece++) {
            const trd_tile_rect box = layout->zones[at].boxes[piece];
            trd_put_reals(zone, NULL, (double[]){box.x, box.y, box.width, box.height}, 4);
        }
        lengths[at] = half_perimeter(problem, &layout->zones[at]);
    }
}

static void put_owners(trd_field *record, const int32_t *owners, int32_t count)
{
    int32_t runs = 0;
    for (int32_t at = 0; at < count; at++) {
        runs += at == 0 || owners[at] != owners[at - 1];
    }
    int64_t *values = trd_put_ints(record, "values", NULL, runs);
    int64_t *lengths = trd_put_ints(record, "lengths", NULL, runs);
    for (int32_t at = 0, run = -1; at < count && values != NULL && lengths != NULL; at++) {
        run += at == 0 || owners[at] != owners[at - 1];
        values[run] = owners[at];
        lengths[run]++;
    }
}

static void put_usage(trd_field *record, const trd_tile_block_counts *counted, int32_t count)
{
    int64_t *blocks = trd_put_ints(record, "counts", NULL, count);
    int64_t *rows = trd_put_ints(record, "rows", NULL, count);
    int64_t *columns = trd_put_ints(record, "columns", NULL, count);
    trd_field *boxes = counted->rectangles ? trd_put_list(record, "boxes") : NULL;
    int32_t idle = 0;
    for (int32_t at = 0; at < count && blocks != NULL && rows != NULL && columns != NULL; at++) {
        const trd_tile_usage *held = &counted->usage[at];
        blocks[at] = held->blocks;
        rows[at] = held->touched[0];
        columns[at] = held->touched[1];
        idle += held->blocks == 0;
        trd_field *box = trd_put_record(boxes, NULL);
        trd_put_int32s(box, "start", held->first, 2);
        trd_put_int32s(box, "size", held->touched, 2);
    }
    trd_put_int(record, "idle", idle);
}

/* Processor p is at row p / columns of the grid, as in ScaLAPACK's default. */
static int32_t *cyclic_owners(const trd_tile_problem *problem, trd_pool *pool)
{
    const trd_tile_shape grid = problem->grid;
    const int32_t columns = problem->blocks.columns;
    int32_t *owners = TRD_NEW(pool, trd_tile_block_count(problem), int32_t);
    for (int32_t at = 0; at < trd_tile_block_count(problem) && owners != NULL; at++) {
        owners[at] = at / columns % grid.rows * grid.columns + at % columns % grid.columns;
    }
    return owners;
}

static void replace_by_nodes(const trd_tile_problem *problem, int32_t *owners)
{
    for (int32_t at = 0; at < trd_tile_block_count(problem) && problem->nodes != NULL; at++) {
        owners[at] = problem->hosts.of_processor[owners[at]];
    }
}

/* Of block-cyclic: each node spans so many of the grid's rows and columns. */
static double cyclic_sum_of_nodes(const trd_tile_problem *problem, trd_pool *pool)
{
    trd_tile_problem cells = *problem->nodes;
    const trd_tile_shape grid = cells.blocks = problem->grid;
    const trd_tile_block_counts counted =
        trd_tile_count_blocks(&cells, problem->hosts.of_processor, pool);
    double sum = 0;
    for (int32_t node = 0; node < cells.count && counted.usage != NULL; node++) {
        sum += counted.usage[node].touched[0] * problem->height / grid.rows +
               counted.usage[node].touched[1] * problem->width / grid.columns;
    }
    return sum;
}

/* `cyclic` has block-cyclic's owners, and is left with their nodes. */
static void put_factorisation(trd_field *record, const trd_tile_layout *layout, int32_t *cyclic,
                              trd_pool *pool)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_layout *outer = trd_tile_top_level(layout);
    const double time = trd_tile_kernel_time(problem, layout->owners, pool);
    trd_put_real(record, "time", time);
    trd_put_real(record, "least_time", trd_tile_least_kernel_time(problem, pool));
    trd_put_int(record, "sent", trd_tile_kernel_sent(&outer->problem, outer->owners, pool));
    /* A node, as one processor, takes no longer than the slowest of its own. */
    trd_put_int(record, "least_sent", trd_tile_least_sent(&outer->problem, time));
    trd_field *baseline = trd_put_record(record, "block_cyclic");
    trd_put_real(baseline, "time", trd_tile_kernel_time(problem, cyclic, pool));
    replace_by_nodes(problem, cyclic);
    trd_put_int(baseline, "sent", trd_tile_kernel_sent(&outer->problem, cyclic, pool));
}

static void put_blocks(trd_field *record, const trd_tile_layout *layout, const int32_t *cyclic,
                       trd_pool *pool)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_block_counts counted = trd_tile_count_blocks(problem, layout->owners, pool);
    const trd_tile_block_counts cyclic_counts = trd_tile_count_blocks(problem, cyclic, pool);
    if (pool->failed) {
        return;
    }
    trd_put_real(record, "time", counted.time);
    trd_put_real(record, "least_time", fmin(counted.time, trd_tile_least_time(problem, pool)));
    trd_put_int(record, "moved", counted.moved);
    trd_field *baseline = trd_put_record(record, "block_cyclic");
    trd_put_real(baseline, "time", cyclic_counts.time);
    trd_put_int(baseline, "moved", cyclic_counts.moved);
    put_usage(record, &counted, problem->count);
    put_owners(trd_put_record(record, "owners"), layout->owners, trd_tile_block_count(problem));
}

/* `cyclic` has the nodes of block-cyclic's owners, or is NULL without whole blocks. */
static void put_nodes(trd_field *record, const trd_tile_layout *layout, const int32_t *cyclic,
                      trd_pool *pool)
{
    const trd_tile_layout *nodes = layout->nodes;
    trd_put_int32s(record, "of_processor", layout->problem.hosts.of_processor,
                   layout->problem.count);
    trd_put_reals(record, "speeds", nodes->problem.speed, nodes->problem.count);
    put_zones(record, nodes);
    trd_field *baseline = trd_put_record(record, "block_cyclic");
    trd_put_real(baseline, "sum", cyclic_sum_of_nodes(&layout->problem, pool));
    if (cyclic != NULL) {
        trd_put_int(record, "moved",
                    trd_tile_count_blocks(&nodes->problem, nodes->owners, pool).moved);
        trd_put_int(baseline, "moved", trd_tile_count_blocks(&nodes->problem, cyclic, pool).moved);
    }
}

void trd_tile_put_layout(trd_field *root, const trd_tile_layout *layout, trd_pool *pool)
{
    const trd_tile_problem *problem = &layout->problem;
    const trd_tile_shape grid = problem->grid;
    trd_field *baseline = trd_put_record(root, "block_cyclic");
    put_pair(baseline, "grid", grid.rows, grid.columns);
    const double sum = grid.rows * problem->width + grid.columns * problem->height;
    put_figures(baseline,
                (figures){sum, sum / problem->count, 1 / (problem->count * problem->area[0])});
    put_problem(trd_put_record(root, "problem"), problem);
    put_zones(root, layout);
    if (problem->scheme == TRD_TILE_GRID) {
        put_grid(trd_put_record(root, "grid"), trd_tile_top_level(layout));
    }
    int32_t *cyclic = layout->owners != NULL ? cyclic_owners(problem, pool) : NULL;
    if (cyclic != NULL) {
        put_blocks(trd_put_record(root, "blocks"), layout, cyclic, pool);
        if (problem->kernel != TRD_TILE_PRODUCT) {
            put_factorisation(trd_put_record(root, "factorisation"), layout, cyclic, pool);
        } else {
            replace_by_nodes(problem, cyclic);
        }
    }
    if (layout->nodes != NULL) {
        put_nodes(trd_put_record(root, "nodes"), layout, cyclic, pool);
    }
    trd_pool_release(pool, cyclic);
}
