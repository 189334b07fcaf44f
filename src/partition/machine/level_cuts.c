#include "partition/machine/level_cuts.h"

#include "partition/sums/fold.h"

double trd_surcharge_across(const trd_level_cutter *work, const trd_level_region *of, int axis)
{
    double sum = axis == 0 && work->sums->fold != NULL
                     ? work->surcharge[0] * trd_fold_halo(work->sums, &of->box)
                     : 0;
    for (int end = 0; end < 2; end++) {
        const int32_t at = end == 0 ? of->box.low[axis] : of->box.high[axis];
        if (of->surcharge[axis][end] > 0) {
            sum += of->surcharge[axis][end] * trd_face_price(work->sums, &of->box, axis, at);
            work->budget->left -= 4;
        }
    }
    return sum;
}

/* A region, opened along one axis for one share of its parts. */
typedef struct span {
    const trd_level_cutter *work;
    const trd_level_region *of;
    trd_axis_scan scan;
    trd_prefix end[2];
    double end_surcharge[2];
    double side_surcharge; /* on the faces along the axis */
    double cut_surcharge;
    int32_t parts[2];
    double speed[2];
    double rate[2]; /* per cell: that surcharge, and the borders between a side's parts */
    double bias[2];
} span;

static double estimate_side(const span *open, const trd_prefix *at, int side)
{
    const trd_level_cutter *work = open->work;
    const trd_prefix *low = side == 0 ? &open->end[0] : at;
    const trd_prefix *high = side == 0 ? at : &open->end[1];
    trd_content content = work->estimator.reshapes
                              ? trd_trimmed_between(&open->scan, low, high, open->parts[side])
                              : trd_between(&open->scan, low, high);
    content.halo = content.halo * work->cheapest + open->end_surcharge[side] +
                   open->cut_surcharge * at->face + content.cells * open->rate[side];
    const double load = trd_shared_load(content, open->speed[side], open->parts[side]);
    return TRD_MAX(load + open->bias[side], content.cells * work->cell_rate / open->parts[side]);
}

/* Each level cuts a side into as many equal boxes as it has groups there. */
static void estimate_inner(span *open, int32_t at)
{
    const trd_level_cutter *work = open->work;
    const trd_levels *levels = work->levels;
    const trd_box *box = &open->of->box;
    const int axes = work->sums->lattice.axes;
    for (int side = 0; side < 2; side++) {
        const int32_t first = open->of->first + side * open->parts[0];
        double cost[TRD_AXES];
        for (int axis = 0; axis < axes; axis++) {
            const int32_t low = axis == open->scan.axis && side == 1 ? at : box->low[axis];
            const int32_t high = axis == open->scan.axis && side == 0 ? at : box->high[axis];
            cost[axis] = work->estimator.edge[axis] / (high - low) / work->sums->axis[axis].block;
        }
        for (int level = 0; level < levels->count; level++) {
            const int32_t *group = levels->group[level] + first;
            const int32_t groups = group[open->parts[side] - 1] - group[0] + 1;
            const double price = level + 1 < levels->count
                                     ? work->surcharge[level] - work->surcharge[level + 1]
                                     : work->cheapest;
            open->rate[side] += groups > 1 ? price * trd_inner_halo(axes, cost, groups) : 0;
        }
    }
}

/* The surcharge along the axis need not be spread as the cells are. */
static void share_surcharge(span *open, int32_t position)
{
    trd_level_region low = *open->of;
    double sum = 0;
    low.box.high[open->scan.axis] = position;
    for (int axis = 0; axis < open->work->sums->lattice.axes; axis++) {
        sum += axis != open->scan.axis ? trd_surcharge_across(open->work, &low, axis) : 0;
    }
    const trd_prefix at = trd_prefix_at(&open->scan, position);
    open->rate[0] = sum / fmax(at.cells - open->end[0].cells, 1);
    open->rate[1] = (open->side_surcharge - sum) / fmax(open->end[1].cells - at.cells, 1);
}

/* The first position from `low` to `high` at which the low side is the heavier, or `high`. */
static int32_t find_balance(const span *open, int32_t low, int32_t high)
{
    while (low < high) {
        const trd_prefix at = trd_prefix_at(&open->scan, low + (high - low) / 2);
        const bool heavier = estimate_side(open, &at, 0) >= estimate_side(open, &at, 1);
        *(heavier ? &high : &low) = at.at + !heavier;
        open->work->budget->left -= open->work->estimator.reshapes ? 40 : 2;
    }
    return low;
}

/* Adds the cuts on both sides of the balance, and returns how many. */
static int cuts_for_share(span *open, int32_t parts, trd_level_cut *cuts)
{
    const trd_level_region *of = open->of;
    const int axis = open->scan.axis;
    const int32_t first = trd_first_end(open->work->sums, axis, of->box.low[axis]);
    const int32_t last = trd_last_start(open->work->sums, axis, of->box.high[axis]);
    if (first > last) {
        return 0;
    }
    for (int side = 0; side < 2; side++) {
        open->parts[side] = side == 0 ? parts : of->parts - parts;
        open->speed[side] =
            trd_shared_speed(open->work, of->first + side * parts, open->parts[side]);
        open->rate[side] = open->side_surcharge / fmax(open->end[1].cells - open->end[0].cells, 1);
    }
    int32_t balance = find_balance(open, first, last);
    if (of->parts > 2 || open->side_surcharge > 0) {
        const int32_t reach = 1 + (last - first) / 8;
        if (open->side_surcharge > 0) {
            share_surcharge(open, balance);
        }
        estimate_inner(open, balance);
        balance =
            find_balance(open, TRD_MAX(first, balance - reach), TRD_MIN(last, balance + reach));
    }
    int count = 0;
    for (int32_t position = TRD_MAX(first, balance - 1); position <= balance; position++) {
        const trd_prefix at = trd_prefix_at(&open->scan, position);
        if (at.cells - open->end[0].cells >= parts &&
            open->end[1].cells - at.cells >= open->parts[1]) {
            cuts[count++] = (trd_level_cut){
                axis, position, parts, {estimate_side(open, &at, 0), estimate_side(open, &at, 1)}};
        }
    }
    open->work->budget->left -= 8;
    return count;
}

/* `across` has the region's surcharge across each axis. */
static void open_span(span *open, const trd_level_cutter *work, const trd_level_region *of,
                      const double *across, int axis)
{
    open->work = work;
    open->of = of;
    open->cut_surcharge = work->surcharge[trd_dividing_level(work->levels, of->first, of->parts)];
    trd_scan_open(&open->scan, work->sums, &of->box, axis);
    for (int end = 0; end < 2; end++) {
        open->end[end] = trd_prefix_at(&open->scan, (end == 0 ? of->box.low : of->box.high)[axis]);
        open->end_surcharge[end] =
            open->end[end].face *
            (trd_fills_ring(work, &of->box, axis) ? open->cut_surcharge : of->surcharge[axis][end]);
        open->bias[end] = 0;
    }
    open->side_surcharge = 0;
    for (int other = 0; other < work->sums->lattice.axes; other++) {
        open->side_surcharge += other != axis ? across[other] : 0;
    }
}

/* Up to `most` different numbers of parts for the low side, each of whole groups. */
static int list_shares(const trd_levels *levels, const trd_level_region *of, int most,
                       int32_t *shares)
{
    static const double fractions[TRD_LEVEL_SHARES] = {0.5,  0.58, 0.42, 0.66, 0.34,
                                                       0.75, 0.25, 0.54, 0.46};
    const int level = trd_dividing_level(levels, of->first, of->parts);
    const int32_t low = levels->group[level][of->first];
    const int32_t groups = levels->group[level][of->first + of->parts - 1] + 1 - low;
    int count = 0;
    for (int at = 0; at < most; at++) {
        const int32_t taken = (int32_t)(fractions[at] * groups + 0.499);
        shares[count] = levels->start[level][low + TRD_CLAMP(taken, 1, groups - 1)] - of->first;
        int same = 0;
        while (shares[same] != shares[count]) {
            same++;
        }
        count += same == count;
    }
    return count;
}

static void measure_faces(const trd_level_cutter *work, const trd_level_region *of, double *across)
{
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        across[axis] = trd_surcharge_across(work, of, axis);
    }
}

int trd_list_level_cuts(const trd_level_cutter *work, const trd_level_region *of, int most_shares,
                        double noise, trd_level_cut *cuts)
{
    int32_t shares[TRD_LEVEL_SHARES];
    double across[TRD_AXES] = {0};
    double key[TRD_LEVEL_CUTS];
    const int share_count = list_shares(work->levels, of, most_shares, shares);
    int count = 0;
    measure_faces(work, of, across);
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        span open;
        open_span(&open, work, of, across, axis);
        for (int at = 0; at < share_count; at++) {
            count += cuts_for_share(&open, shares[at], cuts + count);
        }
    }
    for (int at = 0; at < count; at++) {
        const trd_level_cut next = cuts[at];
        const double own = trd_estimate_of(&next) * (1 + noise * trd_random_real(work->random));
        int to = at;
        for (; to > 0 && key[to - 1] > own; to--) {
            key[to] = key[to - 1];
            cuts[to] = cuts[to - 1];
        }
        key[to] = own;
        cuts[to] = next;
    }
    return count;
}

trd_level_cut trd_rebalance_cut(const trd_level_cutter *work, const trd_level_region *of,
                                trd_level_cut old, const double found[2])
{
    double across[TRD_AXES] = {0};
    span open;
    trd_level_cut cuts[2];
    measure_faces(work, of, across);
    open_span(&open, work, of, across, old.axis);
    for (int side = 0; side < 2; side++) {
        open.bias[side] = found[side] - old.estimate[side];
    }
    const int count = cuts_for_share(&open, old.parts, cuts);
    return count == 0 ? old
                      : cuts[count == 2 && trd_estimate_of(&cuts[1]) < trd_estimate_of(&cuts[0])];
}
