/* Cell prices: a bound for parts that are boxes.
 *
 * A box fits T if it keeps the constraints and its load on the fastest processor is at most T. Put
 * any prices y >= 0 on the blocks that every plan must cover, and let Y(v) be at least the price of
 * each box that fits and holds block v. In a box B that fits, y / Y adds up to at most
 * y(B) / y(B) = 1. So if y / Y adds up to more than P over the grid, P boxes that fit cannot cover
 * it, and every plan costs more than T. The same is true if some Y is 0 where y is not.
 *
 * The best prices solve the dual of covering the grid with fractions of boxes. We approach them by
 * iterative scaling on a sample of the boxes. That needs no proof, since any prices are sound: only
 * the sweep that finds Y must see every box.
 *
 * Rounding. Prices are multiples of `quantum` and at most 1, so their sums are exact. A box counts
 * as fitting even if it is over T by all that the sums of its load can be off. */
#include "partition/bounds/prices.h"

#include <string.h>

#include "base/quick_math.h"

enum { MOST_TERMS = 1 << 23, BOXES_PER_POINT = 6, ROUNDS_PER_SWEEP = 8, FEWEST_SWEEPS = 3 };

static const double quantum = 0x1p-28;

typedef struct pricing {
    trd_corner_grid grid;
    trd_corner_terms terms;
    trd_box_sample sample;
    int32_t *original; /* per point, that of the same block in the first lap */
    double *price;     /* 0 beyond the first lap */
    double *field;     /* Y, or how often the sample covers each block */
    float *step;       /* the last change in the logarithm of the price, for momentum */
} pricing;

static double rounded(double price)
{
    return (double)((int32_t)(TRD_MIN(price, 1) / quantum) + 1) * quantum;
}

/* Boxes may leave land out, unless the method covers the grid. */
static void start_prices(const pricing *work, double cost)
{
    const trd_corner_grid *grid = &work->grid;
    const trd_request *request = grid->sums->request;
    const double per_cell = 0.1 * request->parts / (double)request->problem.existing;
    for (int64_t point = 0; point < grid->points; point++) {
        trd_box block = {0};
        trd_corner_position(grid, point, block.low);
        int64_t original = 0;
        bool is_block = true;
        for (int axis = 0; axis < grid->axes; axis++) {
            const int source = grid->source[axis];
            is_block &= block.low[source] < grid->side[axis];
            original += block.low[source] % grid->sums->lattice.side[source] * grid->stride[axis];
            block.high[source] = block.low[source] + 1;
        }
        work->original[point] = (int32_t)(is_block ? original : point);
        if (is_block && original == point) {
            const trd_content content = trd_box_content(grid->sums, &block);
            if (content.cells > 0 || (trd_covers_land(request) && content.weight > 0)) {
                work->price[point] = rounded(content.weight / cost + content.cells * per_cell);
            }
        }
    }
}

/* Running sums along every axis: from the far end if `direction` is -1. */
TRD_VECTORISED static void accumulate(const trd_corner_grid *grid, int direction, double *values)
{
    double *start = direction > 0 ? values : values + grid->points - 1;
    for (int axis = 0; axis < grid->axes; axis++) {
        const int64_t stride = grid->stride[axis];
        const int64_t size = stride * (grid->side[axis] + 1);
        for (int64_t first = 0; first < grid->points; first += size) {
            for (int64_t at = first + stride; at < first + size; at++) {
                start[direction * at] += start[direction * (at - stride)];
            }
        }
    }
}

static void sum_prices(const pricing *work)
{
    for (int64_t point = 0; point < work->grid.points; point++) {
        work->terms.price[point] = work->price[work->original[point]];
    }
    accumulate(&work->grid, -1, work->terms.price);
}

/* Divides y by Y and returns the sum: at least so many boxes that fit `cost` cover the grid. */
static double boxes_needed(const pricing *work, double cost, trd_pool *pool)
{
    const trd_corner_grid *grid = &work->grid;
    const trd_request *request = grid->sums->request;
    const double largest_term =
        ldexp(request->problem.most_load * request->problem.scale, grid->axes) /
        fmin(1, trd_speeds_of(request).fastest);
    double *top = work->field;
    sum_prices(work);
    trd_sweep_boxes(grid, &work->terms, cost + ldexp(largest_term, grid->axes - 48), top,
                    &work->sample, pool);
    for (int64_t point = 0; point < grid->points; point++) {
        top[work->original[point]] = TRD_MAX(top[work->original[point]], top[point]);
    }
    double sum = 0;
    for (int64_t point = 0; point < grid->points; point++) {
        if (work->price[point] > 0 && top[point] > 0) {
            sum += work->price[point] / top[point];
            work->price[point] = rounded(work->price[point] / top[point]);
        } else if (work->price[point] > 0) {
            sum = HUGE_VAL;
        }
    }
    return sum * (1 - 1e-9);
}

/* Covers a box with a fraction that grows steeply with its price. */
static inline void cover_box(const pricing *work, int64_t point, const int32_t *span,
                             float sharpness)
{
    const int last = work->grid.axes - 1;
    /* Each pair of corners differs along the last axis, and the first of each has a plus sign. */
    int32_t plus[1 << (TRD_AXES - 1)];
    int32_t minus[1 << (TRD_AXES - 1)];
    plus[0] = 0;
    minus[0] = span[last];
    const double *sums = work->terms.price + point;
    double price = sums[0] - sums[minus[0]];
    int pairs = 1;
    for (int axis = 0; axis < last; axis++, pairs *= 2) {
        for (int at = 0; at < pairs; at++) {
            plus[pairs + at] = minus[at] + span[axis];
            minus[pairs + at] = plus[at] + span[axis];
            price += sums[plus[pairs + at]] - sums[minus[pairs + at]];
        }
    }
    const float exponent = sharpness * ((float)price - 1);
    if (exponent > -20) {
        const double fraction = trd_quick_exp(TRD_MIN(exponent, 8));
        for (int at = 0; at < pairs; at++) {
            work->field[point + plus[at]] += fraction;
            work->field[point + minus[at]] -= fraction;
        }
    }
}

/* Lowers the price of a block that the sample covers more than once, and raises the others. */
static void scale_prices(const pricing *work, float sharpness)
{
    const trd_corner_grid *grid = &work->grid;
    const trd_box_sample *sample = &work->sample;
    double *cover = work->field;
    sum_prices(work);
    memset(cover, 0, (size_t)grid->points * sizeof *cover);
    for (int64_t point = 0, box = 0; point < grid->points; point++) {
        for (int slot = 0; slot < sample->per_point; slot++, box++) {
            if (sample->price[box] > 0) {
                cover_box(work, point, sample->span + box * grid->axes, sharpness);
            }
        }
    }
    accumulate(grid, 1, cover);
    for (int64_t point = 0; point < grid->points; point++) {
        cover[work->original[point]] += work->original[point] != point ? cover[point] : 0;
    }
    for (int64_t point = 0; point < grid->points; point++) {
        if (work->price[point] > 0) {
            const float excess = trd_quick_log((float)TRD_MAX(cover[point], 1e-6));
            work->step[point] = 0.6F * work->step[point] - 1.5F * excess / sharpness;
            work->price[point] = rounded(work->price[point] * trd_quick_exp(work->step[point]));
        }
    }
}

/* Each sweep tests one cost, and the boxes that it needs suggest the next. */
static void seek_bound(trd_search *search, const pricing *work, int sweeps, trd_pool *pool)
{
    const trd_request *request = search->request;
    double cost = search->bound.value;
    start_prices(work, fmax(cost, 1) * trd_speeds_of(request).fastest);
    for (int sweep = 0; sweep < sweeps && !trd_run_poll(search->run); sweep++) {
        memset(work->step, 0, (size_t)work->grid.points * sizeof *work->step);
        for (int round = 0; round < ROUNDS_PER_SWEEP && sweep > 0; round++) {
            scale_prices(work, (float)(50 + 10 * sweep));
        }
        const double excess = boxes_needed(work, cost, pool) / request->parts;
        if (pool->failed || (excess <= 1 && sweep > 1 && cost <= 1.001 * search->bound.value)) {
            return;
        }
        if (excess > 1) {
            trd_bound_raise(&search->bound, &request->problem, nextafter(cost, HUGE_VAL),
                            "prices on the cells, of which no cheaper box holds its share", false);
            cost *= trd_quick_exp(0.8F * trd_quick_log((float)fmin(excess, 2)));
        } else {
            cost = (cost + search->bound.value) / 2;
        }
        cost = fmax(cost, search->bound.value);
    }
}

/* With phases, the bounds are worked out for each of several blends. */
static int affordable_sweeps(const trd_search *search, const trd_corner_grid *grid)
{
    const double allowance = trd_by_effort(search->run, 0x1p21, 0x1p28, 0x1p31) /
                             TRD_MAX(1, 2 * search->request->problem.phases.listed);
    const double rounds = ldexp((double)grid->points, grid->axes - 1) * ROUNDS_PER_SWEEP;
    const double sweep = trd_sweep_work(grid) + rounds * BOXES_PER_POINT;
    return ldexp((double)grid->points, grid->axes) > MOST_TERMS
               ? 0
               : (int)fmin(allowance / sweep, trd_by_effort(search->run, 5, 5, 16));
}

toroid_status trd_price_bound(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    const trd_request *request = search->request;
    if (request->method->kind == TRD_BY_OWNERS || search->sums->lattice.cells > MOST_TERMS) {
        return TOROID_OK;
    }
    pricing work = {trd_corner_grid_of(search->sums), .sample.per_point = BOXES_PER_POINT};
    const int64_t points = work.grid.points;
    const int axes = work.grid.axes;
    const int sweeps = affordable_sweeps(search, &work.grid);
    if (sweeps < FEWEST_SWEEPS) {
        return TOROID_OK;
    }
    work.terms.load = TRD_NEW(scratch, points << axes, double);
    work.terms.cells = isfinite(request->max_cells) ? TRD_NEW(scratch, points, double) : NULL;
    work.terms.price = TRD_NEW(scratch, points, double);
    work.sample.price = TRD_NEW(scratch, points * work.sample.per_point, float);
    work.sample.least = TRD_NEW(scratch, points, float);
    work.sample.span = TRD_NEW(scratch, points * work.sample.per_point * axes, int32_t);
    work.original = TRD_NEW(scratch, points, int32_t);
    work.price = TRD_NEW(scratch, points, double);
    work.field = TRD_NEW(scratch, points, double);
    work.step = TRD_NEW(scratch, points, float);
    if (!scratch->failed) {
        trd_fill_corner_terms(&work.grid, &work.terms);
        seek_bound(search, &work, sweeps, scratch);
    }
    return trd_pool_check(scratch, "the prices of the cells", error);
}
