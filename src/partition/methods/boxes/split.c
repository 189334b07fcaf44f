#include "partition/methods/boxes/split.h"

#include <math.h>
#include <string.h>

static const trd_split no_split = {.estimate = {HUGE_VAL, HUGE_VAL}};

trd_estimator trd_estimator_new(const trd_table *table, const double *speed, trd_pool *pool)
{
    const trd_request *request = table->request;
    const trd_problem *problem = &request->problem;
    trd_estimator estimator = {.table = table, .speed = speed};
    const double least =
        1e-6 * fmax(1, problem->most_load * problem->scale) / (double)problem->existing;
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        estimator.edge[axis] =
            fmax(problem->mean_edge[table->axis[axis].source] * problem->scale, least);
    }
    double *sums = speed != NULL ? TRD_NEW(pool, request->parts + 1, double) : NULL;
    for (int32_t part = 0; part < request->parts && sums != NULL; part++) {
        sums[part + 1] = sums[part] + speed[part];
    }
    estimator.speed_sum = sums;
    return estimator;
}

/* Good to 0.1%, and several times quicker than cbrt: a guess from the exponent, then Newton. */
static double rough_cube_root(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = bits / 3 + 0x2a9f7893782da1ceU;
    double root;
    memcpy(&root, &bits, sizeof root);
    return (2 * root + x / (root * root)) * (1.0 / 3);
}

/* The weight of the edges between `parts` equal boxes in one of this shape, counted at both ends
 * and per cell. Each axis gets slabs in proportion to its length over its edges' weight, but at
 * least 1. `cost` holds that weight over the length. */
static double inner_halo(int axes, const double *cost, int32_t parts)
{
    double cut[TRD_AXES];
    memcpy(cut, cost, sizeof cut);
    for (; axes > 1; axes--) {
        double product = parts;
        double sum = 0;
        int dearest = 0;
        for (int axis = 0; axis < axes; axis++) {
            product *= cut[axis];
            sum += cut[axis];
            dearest = cut[axis] > cut[dearest] ? axis : dearest;
        }
        const double level = axes == 2   ? sqrt(product)
                             : axes == 3 ? rough_cube_root(product)
                                         : pow(product, 1.0 / axes);
        if (level >= cut[dearest]) {
            return 2 * (level * axes - sum);
        }
        cut[dearest] = cut[axes - 1];
    }
    return 2 * cut[0] * (parts - 1);
}

/* Turns the content of one side into the load of one of its parts. */
typedef struct share {
    int32_t parts;
    double speed;
    double inner; /* the halo between its parts */
    double extra;
} share;

static share share_of(const trd_estimator *estimator, int32_t first, int32_t parts)
{
    const double *sums = estimator->speed_sum;
    const double speed = sums == NULL ? parts
                         : parts == 1 ? estimator->speed[first]
                                      : fmax(sums[first + parts] - sums[first], 1e-12);
    const double *extra = estimator->extra_sum;
    return (share){parts, speed, 0, extra != NULL ? extra[first + parts] - extra[first] : 0};
}

static inline double load_of(const trd_estimator *estimator, const share *side, trd_content content)
{
    content.halo = content.halo + side->inner + side->extra;
    const double load = trd_shared_load(content, side->speed, side->parts);
    return estimator->cell_rate > 0 ? fmax(load, content.cells * estimator->cell_rate / side->parts)
                                    : load;
}

double trd_whole_load(const trd_estimator *estimator, const trd_region *region)
{
    const share one = share_of(estimator, region->first, 1);
    return load_of(estimator, &one, trd_box_content(estimator->table, &region->box));
}

bool trd_span_open(trd_span *span, const trd_estimator *estimator, const trd_region *region,
                   int axis)
{
    const trd_table *table = estimator->table;
    span->first_cut = trd_first_end(table, axis, region->box.low[axis]);
    span->last_cut = trd_last_start(table, axis, region->box.high[axis]);
    if (span->first_cut > span->last_cut) {
        return false;
    }
    span->estimator = estimator;
    span->region = region;
    trd_lane_open(&span->lane, table, &region->box, axis);
    span->low = trd_plane_at(&span->lane, region->box.low[axis]);
    span->high = trd_plane_at(&span->lane, region->box.high[axis]);
    return true;
}

static inline trd_content content_of(const trd_span *span, const trd_plane *cut, int side)
{
    return side == 0 ? trd_between(&span->lane, &span->low, cut)
                     : trd_between(&span->lane, cut, &span->high);
}

static void estimate_inner(const trd_span *span, const trd_plane *cut, share *sides)
{
    const trd_table *table = span->lane.table;
    const trd_box *box = &span->region->box;
    const int along = span->lane.axis;
    double cost[TRD_AXES] = {0};
    if (span->region->parts == 2) {
        return;
    }
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        cost[axis] = span->estimator->edge[axis] /
                     ((double)(box->high[axis] - box->low[axis]) * table->axis[axis].block);
    }
    const double whole = cost[along] * (span->high.at - span->low.at);
    for (int side = 0; side < 2; side++) {
        cost[along] = whole / (side == 0 ? cut->at - span->low.at : span->high.at - cut->at);
        sides[side].inner = sides[side].parts == 1
                                ? 0
                                : content_of(span, cut, side).cells *
                                      inner_halo(table->lattice.axes, cost, sides[side].parts);
    }
}

/* Positive where the low side is the heavier. An empty side must grow, whatever the loads. */
static inline double excess(const trd_span *span, const share *sides, const trd_plane *cut)
{
    const trd_content low = content_of(span, cut, 0);
    const trd_content high = content_of(span, cut, 1);
    const double difference =
        load_of(span->estimator, &sides[0], low) - load_of(span->estimator, &sides[1], high);
    return low.cells == 0    ? fmin(difference, -1)
           : high.cells == 0 ? fmax(difference, 1)
                             : difference;
}

/* Narrows a bracket to two planes side by side, between which the heavier side changes. The first
 * look is at `guess`. Loads are not monotone, so this is a good crossing and not surely the best.
 */
static void find_crossing(const trd_span *span, const share *sides, int32_t guess, trd_plane *ends)
{
    ends[0] = span->low;
    ends[1] = span->high;
    double values[] = {excess(span, sides, &ends[0]), excess(span, sides, &ends[1])};
    for (int step = 0; ends[1].at - ends[0].at > 1; step++) {
        const int32_t width = ends[1].at - ends[0].at;
        if (step > 0 || guess < 0) {
            /* Interpolation is quick on smooth weights, and halving is safe on any. One side may be
             * the heavier at both ends, and then the line crosses outside them or nowhere. */
            const bool halve = (step >= 3 && step % 2 == 1) || values[0] == values[1];
            const double fraction = halve ? 0.5 : values[0] / (values[0] - values[1]);
            guess = ends[0].at + (int32_t)(TRD_CLAMP(fraction, 0, 1) * width + 0.5);
        }
        const trd_plane plane =
            trd_plane_at(&span->lane, TRD_CLAMP(guess, ends[0].at + 1, ends[1].at - 1));
        const double value = excess(span, sides, &plane);
        ends[value >= 0] = plane;
        values[value >= 0] = value;
    }
}

/* The most parts that a side could hold. With holes and blocks or widths, it may hold fewer. */
static double room_of(const trd_span *span, const trd_plane *cut, int side)
{
    const trd_table *table = span->lane.table;
    const trd_request *request = table->request;
    const double cells = content_of(span, cut, side).cells;
    bool plain = table->lattice.cells == request->problem.geometry.cells && !request->may_be_empty;
    for (int axis = 0; axis < table->lattice.axes; axis++) {
        plain &= table->axis[axis].min_width == 1;
    }
    double room = 1;
    for (int axis = 0; axis < table->lattice.axes && !plain; axis++) {
        const bool cut_here = axis == span->lane.axis;
        room *= trd_most_slabs(table, axis,
                               cut_here && side == 1 ? cut->at : span->region->box.low[axis],
                               cut_here && side == 0 ? cut->at : span->region->box.high[axis]);
    }
    return plain ? cells : request->may_be_empty ? room : fmin(room, cells);
}

static void share_out(const trd_span *span, int32_t parts, share *sides)
{
    const trd_region *region = span->region;
    sides[0] = share_of(span->estimator, region->first, parts);
    sides[1] = share_of(span->estimator, region->first + parts, region->parts - parts);
}

static trd_split split_by(const trd_span *span, const trd_plane *cut, const share *sides)
{
    return (trd_split){span->lane.axis,
                       cut->at,
                       sides[0].parts,
                       {load_of(span->estimator, &sides[0], content_of(span, cut, 0)),
                        load_of(span->estimator, &sides[1], content_of(span, cut, 1))}};
}

static trd_split fitted_split(const trd_span *span, const trd_plane *cut, int32_t parts)
{
    const double room[] = {room_of(span, cut, 0), room_of(span, cut, 1)};
    if (room[0] < 1 || room[1] < 1) {
        return no_split;
    }
    share sides[2];
    share_out(span, (int32_t)fmin(room[0], fmax(parts, span->region->parts - room[1])), sides);
    estimate_inner(span, cut, sides);
    return split_by(span, cut, sides);
}

trd_split trd_split_at(const trd_span *span, int32_t at, int32_t parts)
{
    if (at < span->first_cut || at > span->last_cut) {
        return no_split;
    }
    const trd_plane cut = trd_plane_at(&span->lane, at);
    return fitted_split(span, &cut, parts);
}

/* Of two planes side by side, the one that is a valid cut and leaves the lower load. */
static trd_plane better_end(const trd_span *span, const share *sides, const trd_plane *ends)
{
    double loads[2];
    for (int end = 0; end < 2; end++) {
        const trd_split split = split_by(span, &ends[end], sides);
        const bool valid = ends[end].cells > span->low.cells && ends[end].cells < span->high.cells;
        loads[end] = valid ? trd_split_estimate(&split) : HUGE_VAL;
    }
    const trd_plane *best = &ends[loads[1] < loads[0]];
    const int32_t at = TRD_CLAMP(best->at, span->first_cut, span->last_cut);
    return at == best->at ? *best : trd_plane_at(&span->lane, at);
}

trd_split trd_balanced_split(const trd_span *span, int32_t parts)
{
    share sides[2];
    trd_plane ends[2];
    share_out(span, parts, sides);
    find_crossing(span, sides, -1, ends);
    trd_plane cut = better_end(span, sides, ends);
    if (span->region->parts > 2) {
        estimate_inner(span, &cut, sides);
        if (excess(span, sides, &ends[0]) >= 0 || excess(span, sides, &ends[1]) < 0) {
            find_crossing(span, sides, cut.at, ends);
        }
        cut = better_end(span, sides, ends);
    }
    return fitted_split(span, &cut, parts);
}

trd_split trd_greedy_split(const trd_estimator *estimator, const trd_region *region)
{
    trd_split best = no_split;
    for (int axis = 0; axis < estimator->table->lattice.axes; axis++) {
        trd_span span;
        if (trd_span_open(&span, estimator, region, axis)) {
            const trd_split split = trd_balanced_split(&span, region->parts / 2);
            best = trd_split_estimate(&split) < trd_split_estimate(&best) ? split : best;
        }
    }
    return best;
}
