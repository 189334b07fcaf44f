#include "partition/methods/boxes/strips.h"

#include <math.h>
#include <string.h>

/* No strip is tried that is more than this many times wider than its boxes are long. */
static const double widest = 3.5;
/* The share of the last strip's overhead that the next is taken to have at least. */
static const double optimism = 0.7;

trd_strips trd_strips_new(const trd_estimator *estimator, trd_budget *budget, trd_pool *pool)
{
    const trd_prefix_sums *sums = estimator->sums;
    const int32_t parts = sums->request->parts;
    trd_strips strips = {.estimator = estimator, .budget = budget, .most = parts + parts / 2 + 8};
    strips.mean_speed = estimator->speed_sum != NULL ? estimator->speed_sum[parts] / parts : 1;
    int32_t longest = 0;
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        longest = TRD_MAX(longest, sums->lattice.side[axis]);
    }
    for (int level = 0; level < sums->lattice.axes - 1; level++) {
        strips.reach[level] = TRD_NEW(pool, strips.most + 1, trd_reach);
        strips.prefixes[level] = TRD_NEW(pool, longest + 1, trd_prefix);
    }
    return strips;
}

/* A row of boxes along the last axis of the order. */
typedef struct strip_chain {
    trd_axis_scan scan;
    int32_t end;
    int32_t last_start;
    double slowness; /* of the next box's processor */
    double limit;
    double cell_rate; /* makes a box at "max-cells" cost the limit */
    bool reshapes;
    int64_t looks;
} strip_chain;

static inline double chain_load(const strip_chain *row, const trd_prefix *start,
                                const trd_prefix *end)
{
    const trd_content content = row->reshapes ? trd_trimmed_between(&row->scan, start, end, 1)
                                              : trd_between(&row->scan, start, end);
    const double load = trd_load_at_slowness(content, row->slowness);
    const double crowding = content.cells * row->cell_rate;
    return TRD_MAX(load, crowding);
}

/* The furthest end of a box from `start` that fits, or `start` itself. A box up to `beyond` does
 * not fit. */
static trd_prefix furthest_end(strip_chain *row, const trd_prefix *start, int32_t beyond,
                               int32_t guess)
{
    trd_prefix fits = *start;
    double fitting_load = trd_empty_load(start);
    const int32_t nearest = trd_first_end(row->scan.sums, row->scan.axis, start->at);
    beyond = TRD_MIN(beyond, row->last_start + 1);
    for (int step = 0; TRD_MAX(fits.at + 1, nearest) < beyond; step++) {
        const trd_prefix prefix =
            trd_prefix_at(&row->scan, TRD_CLAMP(guess, TRD_MAX(fits.at + 1, nearest), beyond - 1));
        const double found = chain_load(row, start, &prefix);
        const double slope = (found - fitting_load) / (prefix.at - fits.at);
        if (found <= row->limit) {
            fits = prefix;
            fitting_load = found;
        } else {
            beyond = prefix.at;
        }
        /* Follow the slope so far, but halve the range where that is slow to close in. */
        const double width = beyond - fits.at;
        const double ahead = (row->limit - fitting_load) / TRD_MAX(slope, 1e-300);
        guess = fits.at +
                (int32_t)(step >= 3 && step % 2 == 1 ? width / 2 : TRD_CLAMP(ahead, 0, width));
        row->looks++;
    }
    return fits;
}

static double count_chain(trd_strips *strips, const trd_box *box, int axis, int32_t first)
{
    const trd_prefix_sums *sums = strips->estimator->sums;
    const trd_request *request = sums->request;
    strip_chain row = {.last_start = trd_last_start(sums, axis, box->high[axis]),
                       .slowness = 1,
                       .reshapes = strips->estimator->reshapes,
                       .limit = strips->threshold,
                       .cell_rate = strips->threshold / (request->max_cells + 0.5)};
    trd_scan_open(&row.scan, sums, box, axis);
    const trd_prefix last = trd_prefix_at(&row.scan, box->high[axis]);
    trd_prefix start = trd_prefix_at(&row.scan, box->low[axis]);
    double count = HUGE_VAL;
    for (int32_t part = first, width = 0; part < strips->most; part++) {
        if (request->problem.speed != NULL) {
            row.slowness = 1 / request->problem.speed[part % request->parts];
        }
        if (request->caps != NULL) {
            row.cell_rate = row.limit / (request->caps[part % request->parts] + 0.5);
        }
        const double rest = chain_load(&row, &start, &last);
        if (width == 0 && rest > row.limit) {
            width = (int32_t)((last.at - start.at) * (row.limit / rest));
        }
        const trd_prefix end =
            rest <= row.limit ? last : furthest_end(&row, &start, last.at, start.at + width);
        if (strips->boxes != NULL) {
            strips->boxes[part] = *box;
            strips->boxes[part].low[axis] = start.at;
            strips->boxes[part].high[axis] = end.at;
        }
        if (end.at == last.at || end.at == start.at) {
            count = end.at == last.at ? part - first + fmax(rest / row.limit, 1e-6) : HUGE_VAL;
            break;
        }
        width = end.at - start.at;
        start = end;
    }
    trd_spend(strips->budget, 2 * row.looks + 8);
    return count;
}

/* The dynamic programme along one of the other axes: for each number of boxes, the furthest that
 * strips of that many can reach. */
typedef struct stack {
    trd_strips *strips;
    int level;
    trd_box box;
    trd_axis_scan scan;
    int32_t first;
    int32_t most;
    int32_t low;
    int32_t high;
    int32_t last_start;
    const trd_prefix *prefixes; /* from `low` on */
    trd_reach *reach;
    int32_t known; /* reach[] is filled in up to here */
    double best;   /* the count for the whole box */
    int32_t best_from;
    double strip_size; /* the boxes in a strip that is about as wide as they are long */
} stack;

static double count_boxes(trd_strips *strips, int level, const trd_box *box, int32_t first);

/* How many boxes the strip would need if cutting it up were free. */
static inline double least_boxes(const stack *work, int32_t start, int32_t end)
{
    const trd_strips *strips = work->strips;
    const trd_prefix *low = &work->prefixes[start - work->low];
    const trd_prefix *high = &work->prefixes[end - work->low];
    const bool reshapes = strips->estimator->reshapes;
    const trd_content content =
        reshapes ? trd_cells_between(&work->scan, low, high) : trd_between(&work->scan, low, high);
    const double by_load = trd_load_at_speed(content, strips->mean_speed) / strips->threshold;
    const double by_cells = content.cells / work->scan.sums->request->max_cells;
    const double by_size = reshapes ? trd_boxes_to_hold(&work->scan, low, high) : 0;
    return TRD_MAX(TRD_MAX(by_load, by_cells), by_size);
}

static double count_strip(stack *work, int32_t before, int32_t start, int32_t end)
{
    trd_box strip = work->box;
    strip.low[work->scan.axis] = start;
    strip.high[work->scan.axis] = end;
    return count_boxes(work->strips, work->level + 1, &strip, work->first + before);
}

static void record(stack *work, int32_t before, double count, int32_t end)
{
    if (before + count > work->most) {
        return;
    }
    if (end == work->high && before + count < work->best) {
        work->best = before + count;
        work->best_from = before;
    }
    const int32_t total = before + (int32_t)ceil(count);
    for (; work->known < total; work->known++) {
        work->reach[work->known + 1] = (trd_reach){work->reach[work->known].end, -1};
    }
    for (int32_t more = total; more <= work->known && work->reach[more].end <= end; more++) {
        if (more > total || work->reach[more].end < end) {
            work->reach[more] = (trd_reach){end, more == total ? before : -1};
        }
    }
}

/* How much wider the strip is than its boxes are long, along all the other axes together. */
static double wideness(const stack *work, int32_t width, double boxes)
{
    const trd_estimator *estimator = work->strips->estimator;
    const trd_prefix_sums *sums = estimator->sums;
    const int along = work->scan.axis;
    for (int level = work->level + 1; level < sums->lattice.axes; level++) {
        const int axis = work->strips->order[level];
        const double length =
            (double)(work->box.high[axis] - work->box.low[axis]) * sums->axis[axis].block;
        const double ratio = (double)width * sums->axis[along].block * estimator->edge[axis] /
                             (length * estimator->edge[along]);
        boxes *= TRD_MIN(ratio, 1);
    }
    return boxes;
}

/* The last valid end from `end` to `limit` at which least_boxes is at most `boxes`, or `end`. */
static int32_t likely_end(const stack *work, int32_t start, int32_t end, int32_t limit,
                          double boxes)
{
    const int32_t nearest = end;
    for (int32_t step = 1; step > 0;) {
        const bool fits = end + step <= limit && least_boxes(work, start, end + step) <= boxes;
        end += fits ? step : 0;
        step = fits ? 2 * step : step / 2;
    }
    return end == work->high || end <= work->last_start ? end
           : nearest <= work->last_start                ? work->last_start
                                                        : work->high;
}

/* Tries the strips that follow `before` boxes. Only the widest strip of each number of boxes
 * counts, and only if it reaches further than that total has so far; the last strip counted
 * predicts both. */
static void extend(stack *work, int32_t before)
{
    const int32_t start = work->reach[before].end;
    int32_t next = trd_first_end(work->scan.sums, work->scan.axis, start);
    int32_t limit = work->high;
    double fewest = 1;
    double ratio = 1;
    while (next <= work->high && trd_budget_left(work->strips->budget)) {
        const double hopeful = least_boxes(work, start, next) * (1 + (ratio - 1) * optimism);
        const double boxes = fmax(fewest, ceil(hopeful));
        if (before + boxes > work->most || before + hopeful >= work->best) {
            return;
        }
        const int32_t reached = work->reach[TRD_MIN(before + (int32_t)boxes, work->known)].end;
        if (boxes > 2 && work->reach[work->known].end > start &&
            wideness(work, next - start, boxes - 1) > widest) {
            return;
        }
        if (reached >= next && next < work->high) {
            next = TRD_MIN(reached + 1, work->high);
            continue;
        }
        limit = limit < next ? work->high : limit;
        const int32_t end = likely_end(work, start, next, limit, boxes / ratio);
        const double count = count_strip(work, before, start, end);
        const double least = least_boxes(work, start, end);
        record(work, before, count, end);
        ratio = isfinite(count) && least > 0.5 ? fmax(1, count / least) : ratio;
        if (count <= boxes || end == next || (next > work->last_start)) {
            fewest = fmax(boxes, ceil(count));
            next = end + 1;
            work->strip_size = isfinite(count) ? count / 2 : work->strip_size;
        } else {
            limit = isfinite(count) ? end - 1 : next + (end - next) / 2;
        }
    }
}

/* Of the next few numbers of boxes, the one that has come furthest for its number, or -1. */
static int32_t best_start(const stack *work, int32_t first, int32_t end)
{
    int32_t best = -1;
    double best_rate = 0;
    for (int32_t before = first; before < end; before++) {
        const trd_reach *reach = &work->reach[before];
        if (reach->from >= 0 && reach->end < work->high) {
            const trd_prefix *prefix = &work->prefixes[reach->end - work->low];
            const double weight =
                work->strips->estimator->reshapes
                    ? trd_cells_between(&work->scan, work->prefixes, prefix).weight
                    : prefix->weight - work->prefixes[0].weight;
            const double rate = weight / TRD_MAX(before, 1);
            best = best < 0 || rate > best_rate ? before : best;
            best_rate = best == before ? rate : best_rate;
        }
    }
    return best;
}

static void fill_stack(stack *work)
{
    work->reach[0] = (trd_reach){work->low, 0};
    for (int32_t next = 0; next <= work->known && next < work->best;) {
        const int32_t stride = (int32_t)TRD_MAX(1, work->strip_size / work->strips->starts);
        const int32_t end = TRD_MIN(next + stride, work->known + 1);
        const int32_t before = best_start(work, next, end);
        if (before >= 0) {
            extend(work, before);
        }
        next = end;
    }
}

static stack solve_stack(trd_strips *strips, int level, const trd_box *box, int32_t first)
{
    const trd_prefix_sums *sums = strips->estimator->sums;
    const int axis = strips->order[level];
    stack work = {.strips = strips,
                  .level = level,
                  .box = *box,
                  .first = first,
                  .most = strips->most - first,
                  .low = box->low[axis],
                  .high = box->high[axis],
                  .last_start = trd_last_start(sums, axis, box->high[axis]),
                  .prefixes = strips->prefixes[level],
                  .reach = strips->reach[level],
                  .best = HUGE_VAL};
    trd_scan_open(&work.scan, sums, box, axis);
    for (int32_t at = work.low; at <= work.high; at++) {
        strips->prefixes[level][at - work.low] = trd_prefix_at(&work.scan, at);
    }
    trd_spend(strips->budget, 2 * (int64_t)(work.high - work.low));
    trd_box *const boxes = strips->boxes;
    strips->boxes = NULL;
    fill_stack(&work);
    strips->boxes = boxes;
    return work;
}

/* Counts the chosen strips again, now that their boxes are to be written. */
static void retrace(stack *work)
{
    for (int32_t end = work->high, before = work->best_from; end > work->low;) {
        count_strip(work, before, work->reach[before].end, end);
        end = work->reach[before].end;
        before = work->reach[before].from;
    }
}

static double count_boxes(trd_strips *strips, int level, const trd_box *box, int32_t first)
{
    if (level == strips->estimator->sums->lattice.axes - 1) {
        return count_chain(strips, box, strips->order[level], first);
    }
    stack work = solve_stack(strips, level, box, first);
    if (strips->boxes != NULL) {
        retrace(&work);
    }
    return work.best;
}

double trd_count_strips(trd_strips *strips, const trd_box *root, trd_box *boxes)
{
    const trd_prefix_sums *sums = strips->estimator->sums;
    const bool layered = sums->lattice.axes > 1;
    stack work = layered ? solve_stack(strips, 0, root, 0) : (stack){0};
    const double count = layered ? work.best : count_chain(strips, root, 0, 0);
    if (!trd_budget_left(strips->budget)) {
        return HUGE_VAL;
    }
    if (count <= sums->request->parts) {
        /* The strips must come out as they did when counted, so nothing may cut this short. */
        trd_budget endless = {.left = INT64_MAX};
        trd_strips writer = *strips;
        writer.budget = &endless;
        writer.boxes = boxes;
        work.strips = &writer;
        memset(boxes, 0, (size_t)sums->request->parts * sizeof *boxes);
        if (layered) {
            retrace(&work);
        } else {
            count_chain(&writer, root, 0, 0);
        }
    }
    return count;
}
