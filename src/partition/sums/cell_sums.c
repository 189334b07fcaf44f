#include "partition/sums/cell_sums.h"

#include <string.h>

static void lay_out_axes(const trd_prefix_sums *sums, trd_cell_sums *table)
{
    const trd_stencil *stencil = &sums->request->problem.stencil;
    for (int source = 0, next = 0; source < stencil->geometry.axes; source++) {
        const int32_t side = stencil->geometry.side[source];
        const int32_t width = stencil->ghosts ? stencil->width[source] : 0;
        const bool cut = next < sums->lattice.axes && sums->axis[next].source == source;
        if (!cut && (width == 0 || stencil->boundary[source] == TRD_OPEN) &&
            !trd_has_fold(stencil)) {
            table->depth *= side;
            continue;
        }
        const int64_t above =
            trd_folds(stencil, source) ? trd_mirror_sum(stencil, source) + 1 - side : 0;
        if (cut) {
            table->of_lattice[next] = table->axes;
        }
        table->axis[table->axes++] =
            (trd_cell_axis){.source = source,
                            .lattice = cut ? next++ : -1,
                            .length = side + (int32_t)TRD_MIN(width, above),
                            .width = width,
                            .periodic = stencil->boundary[source] == TRD_PERIODIC};
    }
}

/* Ghosts need a channel of their own only where their prices differ. */
static void choose_channels(const trd_problem *problem, trd_cell_sums *table)
{
    const double cells = (double)problem->geometry.cells;
    const double weight = problem->total + problem->land_weight * cells;
    const double price = problem->halo[0] * cells + problem->ghost_weight * weight;
    table->channels = 1;
    table->cell_channel = problem->has_holes ? table->channels++ : TRD_NO_CHANNEL;
    table->price_channel = problem->counts_land ? TRD_NO_CHANNEL : table->cell_channel;
    table->price_factor = trd_in_units(problem, problem->halo[0]);
    if (problem->ghost_weight > 0) {
        table->price_channel = table->channels++;
        table->price_factor = 1;
    }
    const double most = fmax(cells, fmax(weight, price) * problem->scale);
    table->wide = most * (1 + trd_has_fold(&problem->stencil)) > UINT32_MAX;
}

static inline void add_at(const trd_cell_sums *table, int64_t index, int64_t value)
{
    if (table->wide) {
        ((int64_t *)table->values)[index] += value;
    } else {
        ((uint32_t *)table->values)[index] += (uint32_t)value;
    }
}

/* Adds each cell of a row to the far corner of its place. `step` is 0 if rows are summed away. */
static void add_row(trd_cell_sums table, const trd_problem *problem, const double *weights,
                    int64_t index, int64_t step)
{
    for (int32_t x = 0; x < problem->geometry.row_length; x++) {
        const double weight = weights[x] >= 0 ? weights[x] : problem->land_weight;
        index += step;
        add_at(&table, index, (int64_t)(weight * problem->scale));
        if (problem->has_holes) {
            add_at(&table, index + table.cell_channel, weights[x] >= 0);
        }
        if (problem->ghost_weight > 0) {
            add_at(&table, index + table.price_channel,
                   (int64_t)(trd_ghost_price(problem, weights[x]) * problem->scale));
        }
    }
}

static void add_cells(const trd_cell_sums *table, const trd_problem *problem, double *weights)
{
    const trd_geometry *geometry = &problem->geometry;
    const int32_t length = geometry->row_length;
    const trd_cell_axis *last = &table->axis[table->axes - 1];
    const bool along_rows = last->source == geometry->axes - 1;
    for (int64_t row = 0; row < geometry->rows; row++) {
        int64_t index = 0;
        for (const trd_cell_axis *along = table->axis; along <= last - along_rows; along++) {
            index += (trd_coordinate(geometry, row * length, along->source) + 1) * along->step;
        }
        trd_problem_row(problem, row, weights);
        add_row(*table, problem, weights, index, along_rows ? last->step : 0);
    }
    for (int64_t row = geometry->rows;
         trd_has_fold(&problem->stencil) && row < table->axis[0].length; row++) {
        for (int32_t x = 0; x < length; x++) {
            const int64_t cell = geometry->cells - length + x;
            weights[x] = trd_problem_weight(
                problem, trd_cell_above(&problem->stencil, cell, row + 1 - geometry->rows));
        }
        add_row(*table, problem, weights, (row + 1) * table->axis[0].step, last->step);
    }
}

static void run_along(trd_cell_sums table, const trd_cell_axis *along, int64_t count)
{
    const int64_t step = along->step;
    const int64_t span = step * along->length;
    for (int64_t first = 0; first < count; first += span + step) {
        for (int64_t at = first; at < first + span; at++) {
            add_at(&table, at + step, trd_cell_value(&table, at));
        }
    }
}

const trd_cell_sums *trd_cell_sums_new(const trd_prefix_sums *sums, trd_pool *pool)
{
    const trd_problem *problem = &sums->request->problem;
    trd_cell_sums *table = TRD_NEW(pool, 1, trd_cell_sums);
    double *weights = TRD_NEW(pool, problem->geometry.row_length, double);
    if (pool->failed) {
        return NULL;
    }
    table->depth = 1;
    lay_out_axes(sums, table);
    choose_channels(problem, table);
    int64_t count = table->channels;
    for (int axis = table->axes - 1; axis >= 0; axis--) {
        table->axis[axis].step = count;
        count = trd_multiply(count, table->axis[axis].length + 1, &count) ? count : INT64_MAX;
    }
    table->values = trd_pool_alloc(pool, count, table->wide ? sizeof(int64_t) : sizeof(uint32_t));
    if (pool->failed) {
        return NULL;
    }
    add_cells(table, problem, weights);
    for (int axis = 0; axis < table->axes; axis++) {
        run_along(*table, &table->axis[axis], count);
    }
    trd_pool_release(pool, weights);
    return table;
}

void trd_ranges_of_box(const trd_prefix_sums *sums, const trd_box *box, trd_cell_range *inner,
                       trd_cell_range *grown)
{
    for (int axis = 0; axis < sums->cells->axes; axis++) {
        const trd_cell_axis *along = &sums->cells->axis[axis];
        const int cut = along->lattice;
        const int64_t low = cut >= 0 ? trd_position(sums, cut, box->low[cut]) : 0;
        const int64_t high = cut >= 0 ? trd_position(sums, cut, box->high[cut])
                                      : sums->request->problem.geometry.side[along->source];
        inner[axis] = trd_range_of(along, low, high);
        if (grown != NULL) {
            grown[axis] = trd_range_of(along, low - along->width, high + along->width);
        }
    }
}

static inline int64_t sum_along_last(const trd_cell_sums *table, const trd_cell_range *range,
                                     int64_t index)
{
    const trd_cell_axis *along = &table->axis[table->axes - 1];
    const int64_t sum = trd_cell_value(table, index + range->high * along->step) -
                        trd_cell_value(table, index + range->low * along->step);
    return range->laps == 0
               ? sum
               : sum + range->laps * trd_cell_value(table, index + along->length * along->step);
}

static int64_t sum_from(const trd_cell_sums *table, const trd_cell_range *ranges, int axis,
                        int64_t index)
{
    const trd_cell_range *range = &ranges[axis];
    if (axis == TRD_AXES - 1 || axis == table->axes - 1) {
        return sum_along_last(table, range, index);
    }
    const trd_cell_axis *along = &table->axis[axis];
    const int64_t high = index + range->high * along->step;
    const int64_t low = index + range->low * along->step;
    const int64_t sum =
        axis == table->axes - 2
            ? sum_along_last(table, range + 1, high) - sum_along_last(table, range + 1, low)
            : sum_from(table, ranges, axis + 1, high) - sum_from(table, ranges, axis + 1, low);
    return range->laps == 0 ? sum
                            : sum + range->laps * sum_from(table, ranges, axis + 1,
                                                           index + along->length * along->step);
}

double trd_any_cell_sum(const trd_cell_sums *table, int channel, const trd_cell_range *ranges)
{
    if (channel != TRD_NO_CHANNEL) {
        return (double)sum_from(table, ranges, 0, channel);
    }
    double positions = table->depth;
    for (int axis = 0; axis < table->axes; axis++) {
        const trd_cell_range *range = &ranges[axis];
        positions *=
            (double)((int64_t)range->laps * table->axis[axis].length + range->high - range->low);
    }
    return positions;
}

double trd_price_of_ghosts(const trd_prefix_sums *sums, const trd_cell_range *inner,
                           const trd_cell_range *grown)
{
    const trd_cell_sums *table = sums->cells;
    const double own = trd_cell_sum(table, table->price_channel, inner);
    if (sums->request->problem.stencil.corners) {
        return table->price_factor * (trd_cell_sum(table, table->price_channel, grown) - own);
    }
    trd_cell_range arm[TRD_AXES];
    memcpy(arm, inner, (size_t)table->axes * sizeof *arm);
    double sum = 0;
    for (int axis = 0; axis < table->axes; axis++) {
        arm[axis] = grown[axis];
        sum += trd_cell_sum(table, table->price_channel, arm) - own;
        arm[axis] = inner[axis];
    }
    return table->price_factor * sum;
}
