/* HYCOM's strips, cut so that each tile has an equal share of the weight. Both axes are on the
 * lattice here, and it has no blocks. */
#include <string.h>

#include "partition/codes/hycom.h"

typedef struct shape {
    int32_t strips;     /* beneath the Arctic one */
    int32_t top_tiles;  /* 0 without the fold */
    int32_t top_height; /* 0 without the fold */
    bool level;         /* the strips are of about one height, not of about one number of tiles */
} shape;

static double load_of(const trd_prefix_sums *sums, const trd_box *box)
{
    return trd_load(sums->request, trd_box_content(sums, box), 0);
}

/* Takes from `rest`, along an axis, the slab with `share` of its weight, but leaves room for
 * `later` slabs. */
static trd_box take_share(const trd_prefix_sums *sums, trd_box *rest, int axis, double share,
                          int32_t later)
{
    const int32_t width = sums->axis[axis].min_width;
    trd_axis_scan scan;
    trd_scan_open(&scan, sums, rest, axis);
    const double before = trd_prefix_at(&scan, rest->low[axis]).weight;
    const double wanted = before + share * (trd_prefix_at(&scan, rest->high[axis]).weight - before);
    int32_t high = rest->high[axis] - later * width;
    int32_t low = later > 0 ? rest->low[axis] + width : high;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (trd_prefix_at(&scan, middle).weight + trd_prefix_at(&scan, middle + 1).weight <
            2 * wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    trd_box slab = *rest;
    slab.high[axis] = rest->low[axis] = low;
    return slab;
}

/* The tiles for the next of `strips` strips, out of `left`. */
static int32_t next_length(const trd_prefix_sums *sums, shape form, const trd_box *rest,
                           int32_t strips, int32_t left)
{
    if (!form.level) {
        return left / strips;
    }
    trd_box strip = *rest;
    strip.high[TRD_Y] = rest->low[TRD_Y] + (rest->high[TRD_Y] - rest->low[TRD_Y]) / strips;
    const double all = trd_box_content(sums, rest).weight;
    const double share = all > 0 ? trd_box_content(sums, &strip).weight / all : 0;
    const double fewest = fmax(1, left - (strips - 1.0) * form.top_tiles);
    const double most = TRD_MIN(form.top_tiles, left - (strips - 1));
    return (int32_t)fmin(fmax(round(share * left), fewest), most);
}

static void lay_out(const trd_prefix_sums *sums, shape form, trd_box *boxes)
{
    const int32_t *side = sums->lattice.side;
    trd_box rest = {.high = {side[TRD_Y] - form.top_height, side[TRD_X]}};
    int32_t left = sums->request->parts - form.top_tiles;
    for (int32_t strips = form.strips; strips > 0; strips--) {
        const int32_t length = next_length(sums, form, &rest, strips, left);
        trd_box strip = take_share(sums, &rest, TRD_Y, (double)length / left, strips - 1);
        for (int32_t tiles = length; tiles > 0; tiles--) {
            *boxes++ = take_share(sums, &strip, TRD_X, 1.0 / tiles, tiles - 1);
        }
        left -= length;
    }
    for (int32_t tile = 0; tile < form.top_tiles; tile++) {
        const int32_t width = side[TRD_X] / form.top_tiles;
        *boxes++ = (trd_box){{side[TRD_Y] - form.top_height, tile * width},
                             {side[TRD_Y], (tile + 1) * width}};
    }
}

static int32_t most_slabs(const trd_prefix_sums *sums, int axis)
{
    return sums->lattice.side[axis] / sums->axis[axis].min_width;
}

typedef struct arctic_search {
    const trd_prefix_sums *sums;
    trd_budget budget;
    trd_box *trial;
    trd_box *best;
    double cost;
    int32_t top_tiles; /* of the best */
} arctic_search;

/* Infinite if a box is beyond "max-size". */
static double cost_of(const trd_prefix_sums *sums, const trd_box *boxes, int32_t count)
{
    double cost = 0;
    for (const trd_box *box = boxes; box < boxes + count; box++) {
        const bool fits = trd_oversize(sums, TRD_Y, box->low[TRD_Y], box->high[TRD_Y]) == 0 &&
                          trd_oversize(sums, TRD_X, box->low[TRD_X], box->high[TRD_X]) == 0;
        cost = fmax(cost, fits ? load_of(sums, box) : HUGE_VAL);
    }
    return cost;
}

/* Seeks the height at which the top strip costs as much as the rest. */
static void try_heights(arctic_search *work, shape form)
{
    const trd_prefix_sums *sums = work->sums;
    const int32_t parts = sums->request->parts;
    const int32_t beneath = parts - form.top_tiles;
    const int32_t least = sums->axis[TRD_Y].min_width;
    int32_t high = sums->lattice.side[TRD_Y] - form.strips * least;
    for (int32_t low = form.strips > 0 ? least : high; low <= high;) {
        form.top_height = low + (high - low) / 2;
        lay_out(sums, form, work->trial);
        trd_spend(&work->budget, 400 * (int64_t)parts);
        const double top = cost_of(sums, work->trial + beneath, form.top_tiles);
        const double rest = cost_of(sums, work->trial, beneath);
        if (fmax(top, rest) < work->cost) {
            work->cost = fmax(top, rest);
            work->top_tiles = form.top_tiles;
            memcpy(work->best, work->trial, (size_t)parts * sizeof *work->best);
        }
        if (top < rest) {
            low = form.top_height + 1;
        } else {
            high = form.top_height - 1;
        }
    }
}

/* Cuts a strip again, with each tile as wide as `limit` allows. Returns the cost. */
static double pack_strip(const trd_prefix_sums *sums, double limit, int32_t count, trd_box *boxes)
{
    const trd_lattice_axis *x = &sums->axis[TRD_X];
    for (int32_t at = 0; at < count; at++) {
        trd_box *box = &boxes[at];
        box->low[TRD_X] = at > 0 ? box[-1].high[TRD_X] : 0;
        int32_t high = x->length - (count - 1 - at) * x->min_width;
        int32_t low = at < count - 1 ? box->low[TRD_X] + x->min_width : high;
        while (low < high) {
            box->high[TRD_X] = high - (high - low) / 2;
            if (cost_of(sums, box, 1) <= limit) {
                low = box->high[TRD_X];
            } else {
                high = box->high[TRD_X] - 1;
            }
        }
        box->high[TRD_X] = low;
    }
    return cost_of(sums, boxes, count);
}

/* Equal weights are not yet equal loads, since coasts spare a tile some of its halo. */
static void balance_strip(const trd_prefix_sums *sums, int32_t count, trd_box *boxes,
                          trd_box *trial)
{
    double high = cost_of(sums, boxes, count);
    memcpy(trial, boxes, (size_t)count * sizeof *boxes);
    for (double low = high / 2; high - low > high / 4096;) {
        const double limit = (low + high) / 2;
        if (pack_strip(sums, limit, count, trial) <= limit) {
            memcpy(boxes, trial, (size_t)count * sizeof *boxes);
            high = limit;
        } else {
            low = limit;
        }
    }
}

/* The strips start as few as the top one's length allows, and grow until their tiles are flat. */
static void try_strips(arctic_search *work, int32_t top_tiles)
{
    const int32_t beneath = work->sums->request->parts - top_tiles;
    const int32_t most = TRD_MIN(beneath, most_slabs(work->sums, TRD_Y) - 1);
    const int32_t fewest = (int32_t)trd_divide_up(beneath, top_tiles);
    for (int32_t strips = fewest; strips <= TRD_MIN(most, 3 * fewest) &&
                                  (trd_budget_left(&work->budget) || !isfinite(work->cost));
         strips += 1 + strips / 16) {
        try_heights(work, (shape){.strips = strips, .top_tiles = top_tiles});
        try_heights(work, (shape){.strips = strips, .top_tiles = top_tiles, .level = true});
    }
}

toroid_status trd_search_arctic(trd_search *search, toroid_error *error)
{
    const trd_prefix_sums *sums = search->sums;
    const int32_t parts = search->request->parts;
    const double allowance = trd_by_effort(search->run, 3e8, 3e9, 3e10);
    arctic_search work = {sums, trd_budget_new(search->run, allowance),
                          TRD_NEW(search->pool, parts, trd_box),
                          TRD_NEW(search->pool, parts, trd_box), .cost = HUGE_VAL};
    TRD_TRY(trd_pool_check(search->pool, "the tiles", error));
    /* The long top strips go first, since they leave the others the most freedom. */
    const int32_t longest = sums->lattice.axes == 2 ? TRD_MIN(parts, most_slabs(sums, TRD_X)) : 0;
    for (int32_t tiles = longest; tiles > 0; tiles--) {
        if (trd_fits_arctic(sums->lattice.side[TRD_X], tiles)) {
            try_strips(&work, tiles);
        }
    }
    if (!isfinite(work.cost)) {
        return TRD_REFUSE(error, "found no %" PRId32 " tiles that fit HYCOM's Arctic fold and %s",
                          parts, trd_limits_label(search->request, false).text);
    }
    for (int32_t first = 0, end = 1; end <= parts - work.top_tiles; end++) {
        if (work.best[end].low[TRD_X] == 0) {
            balance_strip(sums, end - first, work.best + first, work.trial);
            first = end;
        }
    }
    search->layout = (trd_layout){.kind = TRD_BY_BOXES, .parts = parts, .boxes = work.best};
    return TOROID_OK;
}

/* About square tiles, but no more in a strip than there is room for. */
static int32_t usual_length(const trd_prefix_sums *sums)
{
    const int32_t *side = sums->lattice.side;
    const int32_t parts = sums->request->parts;
    const double square = round(sqrt((double)parts * side[TRD_X] / side[TRD_Y]));
    const double fewest = (double)trd_divide_up(parts, most_slabs(sums, TRD_Y));
    return (int32_t)fmax(fewest, fmin(square, TRD_MIN(parts, most_slabs(sums, TRD_X))));
}

toroid_status trd_share_water(const trd_request *request, trd_pool *pool, trd_layout *layout,
                              toroid_error *error)
{
    const int32_t parts = request->parts;
    trd_run run;
    trd_prefix_sums sums;
    trd_run_start(&run, NULL);
    TRD_TRY(trd_prefix_sums_make(request, &run, pool, &sums, error));
    arctic_search work = {&sums, trd_budget_new(&run, HUGE_VAL), TRD_NEW(pool, parts, trd_box),
                          TRD_NEW(pool, parts, trd_box), .cost = HUGE_VAL};
    if (sums.lattice.axes != 2 || pool->failed) {
        return TOROID_OK;
    }
    const bool arctic = trd_has_fold(&request->problem.stencil);
    const int32_t longest = TRD_MIN(parts, most_slabs(&sums, TRD_X));
    for (int32_t length = usual_length(&sums); length <= longest && !isfinite(work.cost);
         length++) {
        const int32_t strips = (int32_t)trd_divide_up(parts, length);
        if (!arctic) {
            lay_out(&sums, (shape){.strips = strips}, work.best);
            work.cost = 0;
        } else if (trd_fits_arctic(sums.lattice.side[TRD_X], length)) {
            try_heights(&work, (shape){.strips = strips - 1, .top_tiles = length});
            try_heights(&work, (shape){.strips = strips - 1, .top_tiles = length, .level = true});
        }
    }
    if (isfinite(work.cost)) {
        *layout = (trd_layout){.kind = TRD_BY_BOXES, .parts = parts, .boxes = work.best};
    }
    return TOROID_OK;
}
