/* Filling in the running sums. */
#include "partition/sums/prefix_sums.h"

#include <math.h>
#include <string.h>

enum { MOST_SHARES = 64, SUMS_PER_SHARE = 1 << 17 };

static void lay_out_lattice(trd_table *table)
{
    const trd_request *request = table->request;
    const trd_problem *problem = &request->problem;
    const trd_geometry *geometry = &problem->geometry;
    int64_t sides[TRD_AXES];
    int axes = 0;
    for (int source = 0; source < geometry->axes; source++) {
        const int32_t length = geometry->side[source];
        const bool one_slab = request->has_grid && request->slabs[source] == 1;
        const int32_t block = one_slab ? length : request->block[source];
        const bool only_axis = axes == 0 && source == geometry->axes - 1;
        if (block == length && !only_axis && !problem->grid->sparse) {
            table->depth *= length;
            continue;
        }
        sides[axes] = trd_divide_up(length, block);
        table->axis[axes++] =
            (trd_table_axis){.source = source,
                             .block = block,
                             .length = length,
                             .min_width = request->min_width[source],
                             .ring = trd_is_ring(&problem->stencil, source),
                             .wraps = request->wrap && geometry->periodic[source] && block < length,
                             .halo = trd_in_units(problem, problem->halo[source])};
    }
    trd_geometry_make(axes, sides, &table->lattice, NULL);
}

/* Sums the cells of the blocks at one position along the lattice's first axis. Each cell, and each
 * edge that leads on from it into another block, goes to the far corner of its block. */
typedef struct layer {
    const trd_table *table;
    int64_t *sums;
    double *weights;
    double *next;
    double *values;
} layer;

/* Adds a row's values to one channel. `along` is the row's axis, or NULL if that stays whole. */
static void add_values(const layer *work, const trd_table_axis *along, int64_t *sums)
{
    const trd_problem *problem = &work->table->request->problem;
    const int32_t length = problem->geometry.row_length;
    const int32_t block = along != NULL ? along->block : length;
    const int64_t step = along != NULL ? along->step : 0;
    if (block == 1) {
        for (int32_t at = 0; at < length; at++) {
            sums[(at + 1) * step] += (int64_t)work->values[at];
        }
        return;
    }
    for (int32_t at = 0; at < length; at++) {
        sums[(at / block + 1) * step] += (int64_t)work->values[at];
    }
}

TRD_VECTORISED static void keep_where(const double *restrict a, const double *restrict b,
                                      double scale, int32_t count, double *restrict values)
{
    for (int32_t at = 0; at < count; at++) {
        values[at] = a[at] >= 0 && b[at] >= 0 ? values[at] * scale : 0;
    }
}

/* False if no edge leads from the row into another block along the axis. */
static bool find_faces(const layer *work, const trd_table_axis *along, int64_t row)
{
    const trd_problem *problem = &work->table->request->problem;
    const int32_t length = problem->geometry.row_length;
    const bool in_row = along->source == problem->geometry.axes - 1;
    const int32_t next = trd_coordinate(&problem->geometry, row * length, along->source) + 1;
    if ((!in_row && next % along->block != 0 && next != along->length) ||
        !trd_problem_next_row(problem, along->source, row, work->weights, work->next)) {
        return false;
    }
    for (int32_t at = 1; in_row && along->block > 1 && at < length; at++) {
        work->next[at - 1] = at % along->block == 0 ? work->next[at - 1] : TRD_HOLE;
    }
    trd_problem_edge_row(problem, along->source, row, work->values);
    keep_where(work->weights, work->next, problem->scale, length, work->values);
    return true;
}

static void add_row(const layer *work, int64_t row)
{
    const trd_table *table = work->table;
    const trd_problem *problem = &table->request->problem;
    const int32_t length = problem->geometry.row_length;
    const trd_table_axis *along = NULL;
    int64_t *sums = work->sums;
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        const trd_table_axis *other = &table->axis[axis];
        if (other->source == problem->geometry.axes - 1) {
            along = other;
        } else if (axis > 0) {
            const int32_t place = trd_coordinate(&problem->geometry, row * length, other->source);
            sums += (place / other->block + 1) * other->step;
        }
    }
    trd_problem_row(problem, row, work->weights);
    memcpy(work->values, work->weights, (size_t)length * sizeof(double));
    keep_where(work->weights, work->weights, problem->scale, length, work->values);
    add_values(work, along, sums + TRD_WEIGHT_SUM);
    if (!table->detailed) {
        return;
    }
    for (int32_t at = 0; at < length; at++) {
        work->values[at] = work->weights[at] >= 0;
    }
    add_values(work, along, sums + TRD_CELL_SUM);
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        if (find_faces(work, &table->axis[axis], row)) {
            add_values(work, along, sums + TRD_FACE_SUM + axis);
        }
    }
}

/* Turns `count` sums into running sums along an axis. The axis's own faces are not summed along it;
 * on a ring, those at its end are at its start too. */
static void run_along(const trd_table *table, int axis, int64_t *sums, int64_t count)
{
    const int64_t step = table->axis[axis].step;
    const int64_t span = step * table->lattice.side[axis];
    const int64_t own = table->detailed ? TRD_FACE_SUM + axis : step;
    for (int64_t *line = sums; line < sums + count; line += span + step) {
        for (int64_t at = 0; at < span; at++) {
            line[at + step] += line[at];
        }
        for (int64_t at = span - table->channels + own; table->detailed && at >= 0;
             at -= table->channels) {
            line[at + step] -= line[at];
        }
        for (int64_t at = own; at < step; at += table->channels) {
            line[at] = line[at + span];
        }
    }
}

static void store(const trd_table *table, int64_t first, const int64_t *sums, int64_t count)
{
    if (table->wide) {
        memcpy((int64_t *)table->sums + first, sums, (size_t)count * sizeof *sums);
        return;
    }
    uint32_t *narrow = (uint32_t *)table->sums + first;
    for (int64_t at = 0; at < count; at++) {
        narrow[at] = (uint32_t)sums[at];
    }
}

static layer new_layer(const trd_table *table, int64_t sums, trd_pool *pool)
{
    const int32_t length = table->request->problem.geometry.row_length;
    return (layer){table, TRD_NEW(pool, sums, int64_t), TRD_NEW(pool, length, double),
                   TRD_NEW(pool, length, double), TRD_NEW(pool, length, double)};
}

static void fill_layer(const layer *work, int32_t x)
{
    const trd_table *table = work->table;
    const trd_geometry *geometry = &table->request->problem.geometry;
    const int64_t count = table->axis[0].step;
    const int64_t inner = geometry->stride[table->axis[0].source] / geometry->row_length;
    const int64_t first = trd_position(table, 0, x) * inner;
    const int64_t end = trd_position(table, 0, x + 1) * inner;
    memset(work->sums, 0, (size_t)count * sizeof *work->sums);
    for (int64_t outer = 0; outer < geometry->rows; outer += inner * table->axis[0].length) {
        for (int64_t row = first; row < end; row++) {
            add_row(work, outer + row);
        }
    }
    for (int axis = 1; axis < table->lattice.axes; axis++) {
        run_along(table, axis, work->sums, count);
    }
    store(table, (x + 1) * count, work->sums, count);
}

typedef struct sharing {
    const trd_table *table;
    int64_t shares;
} sharing;

static void fill_layers(void *context, int64_t share, trd_pool *scratch)
{
    const sharing *all = context;
    const int64_t side = all->table->lattice.side[0];
    const layer work = new_layer(all->table, all->table->axis[0].step, scratch);
    const int64_t end = side * (share + 1) / all->shares;
    for (int64_t x = side * share / all->shares; x < end && !scratch->failed; x++) {
        fill_layer(&work, (int32_t)x);
    }
}

/* As run_along, on the table itself and for a share of each layer. */
#define RUN_DOWN(type)                                                                             \
    do {                                                                                           \
        type *const top = (type *)table->sums + first; /* NOLINT(bugprone-macro-parentheses) */    \
        for (int64_t offset = 0; offset < span; offset += step) {                                  \
            for (int64_t at = offset; at < offset + count; at++) {                                 \
                top[at + step] += top[at];                                                         \
            }                                                                                      \
        }                                                                                          \
        for (int64_t offset = span - step; offset >= 0 && own < count; offset -= step) {           \
            for (int64_t at = offset + own; at < offset + count; at += table->channels) {          \
                top[at + step] -= top[at];                                                         \
            }                                                                                      \
        }                                                                                          \
        for (int64_t at = own; at < count; at += table->channels) {                                \
            top[at] = top[at + span];                                                              \
        }                                                                                          \
    } while (0)

static void run_down(void *context, int64_t share, trd_pool *scratch)
{
    (void)scratch;
    const sharing *all = context;
    const trd_table *table = all->table;
    const int64_t step = table->axis[0].step;
    const int64_t span = step * table->lattice.side[0];
    const int64_t corners = step / table->channels;
    const int64_t first = corners * share / all->shares * table->channels;
    const int64_t count = corners * (share + 1) / all->shares * table->channels - first;
    const int64_t own = table->detailed ? TRD_FACE_SUM : count;
    if (table->wide) {
        RUN_DOWN(int64_t);
    } else {
        RUN_DOWN(uint32_t);
    }
}

/* Where the lattice is a single row, there are no layers to share out. */
static void fill_row(const trd_table *table, int64_t count, trd_pool *pool)
{
    trd_pool scratch = {0};
    const layer work = new_layer(table, count, &scratch);
    if (!scratch.failed) {
        for (int64_t row = 0; row < table->request->problem.geometry.rows; row++) {
            add_row(&work, row);
        }
        run_along(table, 0, work.sums, count);
        store(table, 0, work.sums, count);
    }
    trd_pool_close(&scratch, pool);
}

static toroid_status fill_table(trd_table *table, trd_run *run, trd_pool *pool, toroid_error *error)
{
    const trd_problem *problem = &table->request->problem;
    table->detailed = problem->has_holes || problem->has_edge_weights;
    table->channels = table->detailed ? TRD_FACE_SUM + table->lattice.axes : 1;
    const double largest = table->detailed ? problem->most_load : problem->total;
    table->wide = fmax(largest * problem->scale, (double)problem->existing) > UINT32_MAX;
    int64_t count = table->channels;
    for (int axis = table->lattice.axes - 1; axis >= 0; axis--) {
        table->axis[axis].step = count;
        count = trd_multiply(count, table->lattice.side[axis] + 1, &count) ? count : INT64_MAX;
    }
    table->sums = trd_pool_alloc(pool, count, table->wide ? sizeof(int64_t) : sizeof(uint32_t));
    TRD_TRY(trd_pool_check(pool, "the table of sums", error));
    if (table->axis[0].source == problem->geometry.axes - 1) {
        fill_row(table, count, pool);
    } else {
        sharing all = {table,
                       TRD_CLAMP(count / SUMS_PER_SHARE, 1, TRD_MIN(run->threads, MOST_SHARES))};
        trd_run_tasks(run, all.shares, fill_layers, &all, pool);
        trd_run_tasks(run, all.shares, run_down, &all, pool);
    }
    return trd_pool_check(pool, "the table of sums", error);
}

trd_table trd_table_outline(const trd_request *request)
{
    trd_table table = {.request = request, .depth = 1};
    lay_out_lattice(&table);
    return table;
}

toroid_status trd_table_make(const trd_request *request, trd_run *run, trd_pool *pool,
                             trd_table *table, toroid_error *error)
{
    *table = trd_table_outline(request);
    if (request->problem.grid->sparse) {
        table->sparse = trd_sparse_table_new(request->problem.grid, request->problem.scale, pool);
        return trd_pool_check(pool, "the index of the matrix", error);
    }
    return fill_table(table, run, pool, error);
}
