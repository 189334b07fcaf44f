/* A pass over all the boxes that fit a limit.
 *
 * Fixing a box's two ends along the first axis leaves the same problem with one axis fewer. Along
 * the last axis, only the longest box from each start matters, since prices are not negative. For
 * the same reason a box is passed over if one that was taken holds it. */
#include <assert.h>
#include <string.h>

#include "partition/bounds/prices.h"

typedef struct segment {
    int32_t low;
    int32_t high;
    double price;
} segment;

typedef struct sweep {
    const trd_corner_grid *grid;
    const trd_box_sample *sample;
    double limit;
    /* Per axis: those of the boxes that are fixed along the axes before it. */
    trd_corner_terms terms[TRD_AXES];
    double *top[TRD_AXES];
    int32_t *first_end[TRD_AXES]; /* per start, the ends that the limits on a side allow */
    int32_t *last_end[TRD_AXES];
    int32_t span[TRD_AXES];
    /* Along the last axis. */
    double *least_end; /* the least term of the load at this end or a later one */
    int32_t *taken;    /* per start, the end of a taken box that is no smaller on other axes */
    segment *segments;
} sweep;

static void add_to_sample(const sweep *work, int64_t point, float price)
{
    const trd_box_sample *sample = work->sample;
    const int axes = work->grid->axes;
    float *prices = sample->price + point * sample->per_point;
    int slot = 0;
    while (prices[slot] != sample->least[point]) {
        slot++;
    }
    prices[slot] = price;
    for (int axis = 0; axis < axes; axis++) {
        sample->span[(point * sample->per_point + slot) * axes + axis] = work->span[axis];
    }
    for (int at = 0; at < sample->per_point; at++) {
        price = TRD_MIN(price, prices[at]);
    }
    sample->least[point] = price;
}

/* A load may fall as a box grows, since a ghost may cost more than a cell. With `least_end` the
 * test turns false only past the last end that fits. Both ends of the segments ascend. */
static int32_t find_segments(const sweep *work)
{
    const int axis = work->grid->axes - 1;
    const int32_t side = (int32_t)work->grid->side[axis];
    const trd_corner_terms terms = work->terms[axis];
    assert(terms.load != NULL);
    const double cap = work->grid->sums->request->max_cells;
    const int32_t *last_end = work->last_end[axis];
    double *least_end = work->least_end;
    double least = HUGE_VAL;
    for (int32_t at = side; at > 0; at--) {
        least_end[at] = least = TRD_MIN(least, terms.load[side + 1 + at]);
    }
    int32_t count = 0;
    for (int32_t low = 0, high = 0; low < side && high < side; low++) {
        const double room = work->limit - terms.load[low];
        const int32_t before = high = TRD_MAX(high, low);
        while (high < last_end[low] && least_end[high + 1] <= room &&
               (terms.cells == NULL || terms.cells[low] - terms.cells[high + 1] <= cap)) {
            high++;
        }
        if (high > before && high > work->taken[low] && high >= work->first_end[axis][low]) {
            work->taken[low] = high;
            work->segments[count++] = (segment){low, high, terms.price[low] - terms.price[high]};
        }
    }
    return count;
}

/* A sliding maximum. The segments from `head` to `tail` are those that may yet be the costliest. */
static void raise_line(segment *segments, int32_t count, double *top)
{
    int32_t head = 0;
    int32_t tail = 0;
    for (int32_t next = 0, at = 0; next < count || head < tail; at++) {
        at = head < tail ? at : segments[next].low;
        if (next < count && segments[next].low == at) {
            while (tail > head && segments[tail - 1].price <= segments[next].price) {
                tail--;
            }
            segments[tail++] = segments[next++];
        }
        top[at] = TRD_MAX(top[at], segments[head].price);
        head += segments[head].high == at + 1;
    }
}

static void sweep_line(sweep *work, int64_t first)
{
    const int axis = work->grid->axes - 1;
    const int32_t count = find_segments(work);
    for (const segment *each = work->segments; each < work->segments + count; each++) {
        if ((float)each->price > work->sample->least[first + each->low]) {
            work->span[axis] = each->high - each->low;
            add_to_sample(work, first + each->low, (float)each->price);
        }
    }
    raise_line(work->segments, count, work->top[axis]);
}

TRD_VECTORISED static void combine(const double *restrict low, const double *restrict high,
                                   double sign, int64_t count, double *restrict sum)
{
    for (int64_t at = 0; at < count; at++) {
        sum[at] = low[at] + sign * high[at];
    }
}

TRD_VECTORISED static void raise_all(const double *restrict least, int64_t count,
                                     double *restrict values)
{
    for (int64_t at = 0; at < count; at++) {
        values[at] = TRD_MAX(values[at], least[at]);
    }
}

static void fix_ends(const sweep *work, int axis, int64_t low, int64_t high)
{
    const trd_corner_terms *from = &work->terms[axis];
    const trd_corner_terms *to = &work->terms[axis + 1];
    assert(from->load != NULL);
    const int64_t size = work->grid->stride[axis];
    const int64_t table = size * (work->grid->side[axis] + 1);
    const int corners = 1 << (work->grid->axes - 1 - axis);
    for (int corner = 0; corner < corners; corner++) {
        combine(from->load + corner * table + low * size,
                from->load + (corners + corner) * table + high * size, 1, size,
                to->load + corner * size);
    }
    combine(from->price + low * size, from->price + high * size, -1, size, to->price);
    if (from->cells != NULL) {
        combine(from->cells + low * size, from->cells + high * size, -1, size, to->cells);
    }
}

/* From each start the ends descend, so the next axis's `top` covers every box that holds the layer
 * before the end. `first` is the boxes' lowest corner along the axes before this one. */
static void sweep_axis(sweep *work, int axis, int64_t first)
{
    const trd_corner_grid *grid = work->grid;
    if (axis >= TRD_AXES - 1 || axis == grid->axes - 1) {
        sweep_line(work, first);
        return;
    }
    assert(work->terms[axis + 1].load != NULL && work->top[axis + 1] != NULL);
    const int64_t size = grid->stride[axis];
    for (int32_t low = 0; low < grid->sums->lattice.side[grid->source[axis]]; low++) {
        memset(work->top[axis + 1], 0, (size_t)size * sizeof(double));
        memset(work->taken, 0, (size_t)grid->side[grid->axes - 1] * sizeof *work->taken);
        for (int32_t high = work->last_end[axis][low]; high > low; high--) {
            if (high >= work->first_end[axis][low]) {
                work->span[axis] = (int32_t)((high - low) * size);
                fix_ends(work, axis, low, high);
                sweep_axis(work, axis + 1, first + low * size);
            }
            raise_all(work->top[axis + 1], size, work->top[axis] + (high - 1) * size);
        }
    }
}

static void find_ends(const sweep *work, int axis)
{
    const trd_prefix_sums *sums = work->grid->sums;
    const int source = work->grid->source[axis];
    const int32_t side = (int32_t)work->grid->side[axis];
    for (int32_t low = 0, first = 0, last = 0; low < side; low++) {
        while (first <= side && (first <= low || !trd_wide_enough(sums, source, low, first))) {
            first++;
        }
        while (last < side && trd_oversize(sums, source, low, last + 1) == 0) {
            last++;
        }
        work->first_end[axis][low] = first;
        work->last_end[axis][low] = last;
    }
}

void trd_sweep_boxes(const trd_corner_grid *grid, const trd_corner_terms *terms, double limit,
                     double *top, const trd_box_sample *sample, trd_pool *pool)
{
    trd_pool scratch = {0};
    const int64_t length = grid->side[grid->axes - 1] + 1;
    sweep work = {.grid = grid, .sample = sample, .limit = limit};
    work.terms[0] = *terms;
    work.top[0] = top;
    work.least_end = TRD_NEW(&scratch, length, double);
    work.taken = TRD_NEW(&scratch, length, int32_t);
    work.segments = TRD_NEW(&scratch, length, segment);
    for (int axis = 0; axis < grid->axes; axis++) {
        work.first_end[axis] = TRD_NEW(&scratch, grid->side[axis], int32_t);
        work.last_end[axis] = TRD_NEW(&scratch, grid->side[axis], int32_t);
    }
    for (int axis = 1; axis < grid->axes; axis++) {
        const int64_t size = grid->stride[axis - 1];
        work.terms[axis].load = TRD_NEW(&scratch, size << (grid->axes - axis), double);
        work.terms[axis].cells = terms->cells != NULL ? TRD_NEW(&scratch, size, double) : NULL;
        work.terms[axis].price = TRD_NEW(&scratch, size, double);
        work.top[axis] = TRD_NEW(&scratch, size, double);
    }
    if (!scratch.failed && grid->axes > 0) {
        memset(top, 0, (size_t)grid->points * sizeof *top);
        memset(sample->least, 0, (size_t)grid->points * sizeof(float));
        memset(sample->price, 0, (size_t)(grid->points * sample->per_point) * sizeof(float));
        for (int axis = 0; axis < grid->axes; axis++) {
            find_ends(&work, axis);
        }
        sweep_axis(&work, 0, 0);
    }
    pool->failed |= scratch.failed;
    trd_pool_free(&scratch);
}

double trd_sweep_work(const trd_corner_grid *grid)
{
    double work = (double)grid->side[grid->axes - 1];
    for (int axis = 0; axis < grid->axes - 1; axis++) {
        const trd_lattice_axis *along = &grid->sums->axis[grid->source[axis]];
        const double side = grid->sums->lattice.side[grid->source[axis]];
        const double widths = (double)trd_divide_up(along->max_size, along->block);
        work *= side * (along->wraps ? widths : fmin(widths, (side + 1) / 2));
    }
    return work;
}
