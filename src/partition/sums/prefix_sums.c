/* Filling in the running sums. */
#include "partition/sums/prefix_sums.h"

#include <math.h>
#include <string.h>

#include "partition/sums/cell_sums.h"
#include "partition/sums/fold.h"

enum { MOST_SHARES = 64, SUMS_PER_SHARE = 1 << 17 };

static void lay_out_lattice(trd_prefix_sums *sums)
{
    const trd_request *request = sums->request;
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
            sums->depth *= length;
            continue;
        }
        sides[axes] = trd_divide_up(length, block);
        sums->axis[axes++] = (trd_lattice_axis){
            .source = source,
            .block = block,
            .length = length,
            .min_width = request->min_width[source],
            .max_size = request->max_size[source],
            .ring = trd_is_ring(&problem->stencil, source),
            .wraps = request->wrap && geometry->periodic[source] && block < length,
            .halo = trd_in_units(problem, problem->halo[source])};
    }
    trd_geometry_make(axes, sides, &sums->lattice, NULL);
}

/* Sums the cells of the blocks at one position along the lattice's first axis. Each cell, and each
 * edge that leads on from it into another block, goes to the far corner of its block. */
typedef struct layer {
    const trd_prefix_sums *sums;
    int64_t *totals;
    double *weights;
    double *next;
    double *values;
} layer;

/* Adds a row's values to one channel. `along` is the row's axis, or NULL if that stays whole. */
static void add_values(const layer *work, const trd_lattice_axis *along, int64_t *totals)
{
    const trd_problem *problem = &work->sums->request->problem;
    const int32_t length = problem->geometry.row_length;
    const int32_t block = along != NULL ? along->block : length;
    const int64_t step = along != NULL ? along->step : 0;
    if (block == 1) {
        for (int32_t at = 0; at < length; at++) {
            totals[(at + 1) * step] += (int64_t)work->values[at];
        }
        return;
    }
    for (int32_t at = 0; at < length; at++) {
        totals[(at / block + 1) * step] += (int64_t)work->values[at];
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
static bool find_faces(const layer *work, const trd_lattice_axis *along, int64_t row)
{
    const trd_problem *problem = &work->sums->request->problem;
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
    const trd_prefix_sums *sums = work->sums;
    const trd_problem *problem = &sums->request->problem;
    const int32_t length = problem->geometry.row_length;
    const trd_lattice_axis *along = NULL;
    int64_t *totals = work->totals;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const trd_lattice_axis *other = &sums->axis[axis];
        if (other->source == problem->geometry.axes - 1) {
            along = other;
        } else if (axis > 0) {
            const int32_t place = trd_coordinate(&problem->geometry, row * length, other->source);
            totals += (place / other->block + 1) * other->step;
        }
    }
    trd_problem_row(problem, row, work->weights);
    memcpy(work->values, work->weights, (size_t)length * sizeof(double));
    keep_where(work->weights, work->weights, problem->scale, length, work->values);
    add_values(work, along, totals + TRD_WEIGHT_SUM);
    if (!sums->detailed) {
        return;
    }
    for (int32_t at = 0; at < length; at++) {
        work->values[at] = work->weights[at] >= 0;
    }
    add_values(work, along, totals + TRD_CELL_SUM);
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        if (find_faces(work, &sums->axis[axis], row)) {
            add_values(work, along, totals + TRD_FACE_SUM + axis);
        }
    }
}

/* Turns `count` sums into running sums along an axis. The axis's own faces are not summed along it;
 * on a ring, those at its end are at its start too. */
static void run_along(const trd_prefix_sums *sums, int axis, int64_t *totals, int64_t count)
{
    const int64_t step = sums->axis[axis].step;
    const int64_t span = step * sums->lattice.side[axis];
    const int64_t own = sums->detailed ? TRD_FACE_SUM + axis : step;
    for (int64_t *line = totals; line < totals + count; line += span + step) {
        for (int64_t at = 0; at < span; at++) {
            line[at + step] += line[at];
        }
        for (int64_t at = span - sums->channels + own; sums->detailed && at >= 0;
             at -= sums->channels) {
            line[at + step] -= line[at];
        }
        for (int64_t at = own; at < step; at += sums->channels) {
            line[at] = line[at + span];
        }
    }
}

static void store(const trd_prefix_sums *sums, int64_t first, const int64_t *totals, int64_t count)
{
    if (sums->wide) {
        memcpy((int64_t *)sums->values + first, totals, (size_t)count * sizeof *totals);
        return;
    }
    uint32_t *narrow = (uint32_t *)sums->values + first;
    for (int64_t at = 0; at < count; at++) {
        narrow[at] = (uint32_t)totals[at];
    }
}

static layer new_layer(const trd_prefix_sums *sums, int64_t totals, trd_pool *pool)
{
    const int32_t length = sums->request->problem.geometry.row_length;
    return (layer){sums, TRD_NEW(pool, totals, int64_t), TRD_NEW(pool, length, double),
                   TRD_NEW(pool, length, double), TRD_NEW(pool, length, double)};
}

static void fill_layer(const layer *work, int32_t x)
{
    const trd_prefix_sums *sums = work->sums;
    const trd_geometry *geometry = &sums->request->problem.geometry;
    const int64_t count = sums->axis[0].step;
    const int64_t inner = geometry->stride[sums->axis[0].source] / geometry->row_length;
    const int64_t first = trd_position(sums, 0, x) * inner;
    const int64_t end = trd_position(sums, 0, x + 1) * inner;
    memset(work->totals, 0, (size_t)count * sizeof *work->totals);
    for (int64_t outer = 0; outer < geometry->rows; outer += inner * sums->axis[0].length) {
        for (int64_t row = first; row < end; row++) {
            add_row(work, outer + row);
        }
    }
    for (int axis = 1; axis < sums->lattice.axes; axis++) {
        run_along(sums, axis, work->totals, count);
    }
    store(sums, (x + 1) * count, work->totals, count);
}

typedef struct sharing {
    const trd_prefix_sums *sums;
    int64_t shares;
} sharing;

static void fill_layers(void *context, int64_t share, trd_pool *scratch)
{
    const sharing *all = context;
    const int64_t side = all->sums->lattice.side[0];
    const layer work = new_layer(all->sums, all->sums->axis[0].step, scratch);
    const int64_t end = side * (share + 1) / all->shares;
    for (int64_t x = side * share / all->shares; x < end && !scratch->failed; x++) {
        fill_layer(&work, (int32_t)x);
    }
}

/* As run_along, on the table itself and for a share of each layer. */
#define RUN_DOWN(type)                                                                             \
    do {                                                                                           \
        type *const top = (type *)sums->values + first; /* NOLINT(bugprone-macro-parentheses) */   \
        for (int64_t offset = 0; offset < span; offset += step) {                                  \
            for (int64_t at = offset; at < offset + count; at++) {                                 \
                top[at + step] += top[at];                                                         \
            }                                                                                      \
        }                                                                                          \
        for (int64_t offset = span - step; offset >= 0 && own < count; offset -= step) {           \
            for (int64_t at = offset + own; at < offset + count; at += sums->channels) {           \
                top[at + step] -= top[at];                                                         \
            }                                                                                      \
        }                                                                                          \
        for (int64_t at = own; at < count; at += sums->channels) {                                 \
            top[at] = top[at + span];                                                              \
        }                                                                                          \
    } while (0)

static void run_down(void *context, int64_t share, trd_pool *scratch)
{
    (void)scratch;
    const sharing *all = context;
    const trd_prefix_sums *sums = all->sums;
    const int64_t step = sums->axis[0].step;
    const int64_t span = step * sums->lattice.side[0];
    const int64_t corners = step / sums->channels;
    const int64_t first = corners * share / all->shares * sums->channels;
    const int64_t count = corners * (share + 1) / all->shares * sums->channels - first;
    const int64_t own = sums->detailed ? TRD_FACE_SUM : count;
    if (sums->wide) {
        RUN_DOWN(int64_t);
    } else {
        RUN_DOWN(uint32_t);
    }
}

/* Where the lattice is a single row, there are no layers to share out. */
static void fill_row(const trd_prefix_sums *sums, int64_t count, trd_pool *pool)
{
    trd_pool scratch = {0};
    const layer work = new_layer(sums, count, &scratch);
    if (!scratch.failed) {
        for (int64_t row = 0; row < sums->request->problem.geometry.rows; row++) {
            add_row(&work, row);
        }
        run_along(sums, 0, work.totals, count);
        store(sums, 0, work.totals, count);
    }
    trd_pool_close(&scratch, pool);
}

static toroid_status fill_sums(trd_prefix_sums *sums, trd_run *run, trd_pool *pool,
                               toroid_error *error)
{
    const trd_problem *problem = &sums->request->problem;
    sums->detailed = problem->has_holes || problem->has_edge_weights;
    sums->channels = sums->detailed ? TRD_FACE_SUM + sums->lattice.axes : 1;
    const double largest = sums->detailed ? problem->most_load : problem->total;
    sums->wide = fmax(largest * problem->scale, (double)problem->existing) > UINT32_MAX;
    int64_t count = sums->channels;
    for (int axis = sums->lattice.axes - 1; axis >= 0; axis--) {
        sums->axis[axis].step = count;
        count = trd_multiply(count, sums->lattice.side[axis] + 1, &count) ? count : INT64_MAX;
    }
    sums->values = trd_pool_alloc(pool, count, sums->wide ? sizeof(int64_t) : sizeof(uint32_t));
    TRD_TRY(trd_pool_check(pool, "the table of sums", error));
    if (sums->axis[0].source == problem->geometry.axes - 1) {
        fill_row(sums, count, pool);
    } else {
        sharing all = {sums,
                       TRD_CLAMP(count / SUMS_PER_SHARE, 1, TRD_MIN(run->threads, MOST_SHARES))};
        trd_run_tasks(run, all.shares, fill_layers, &all, pool);
        trd_run_tasks(run, all.shares, run_down, &all, pool);
    }
    return trd_pool_check(pool, "the table of sums", error);
}

trd_prefix_sums trd_prefix_sums_outline(const trd_request *request)
{
    trd_prefix_sums sums = {.request = request, .depth = 1};
    lay_out_lattice(&sums);
    return sums;
}

toroid_status trd_prefix_sums_make(const trd_request *request, trd_run *run, trd_pool *pool,
                                   trd_prefix_sums *sums, toroid_error *error)
{
    *sums = trd_prefix_sums_outline(request);
    if (request->problem.grid->sparse) {
        sums->sparse = trd_sparse_sums_new(request->problem.grid, request->problem.scale, pool);
        return trd_pool_check(pool, "the index of the matrix", error);
    }
    const trd_problem *problem = &request->problem;
    if (trd_has_fold(&problem->stencil) && !problem->stencil.ghosts) {
        sums->fold = trd_fold_sums(problem, pool);
    }
    if (problem->stencil.ghosts || problem->counts_land) {
        sums->cells = trd_cell_sums_new(sums, pool);
        return trd_pool_check(pool, "the table of sums", error);
    }
    return fill_sums(sums, run, pool, error);
}
