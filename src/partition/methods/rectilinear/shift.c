#include "partition/methods/rectilinear/shift.h"

#include <string.h>

#include "partition/methods/rectilinear/path.h"

enum { CHOICES = TRD_CHOICES, BATCH = 4 };

/* Makes one cell over the cap outweigh any penalty. */
static const double cap_price = 1e4;

typedef struct track {
    trd_axis_scan scan;
    trd_axis_scan wet;
    int64_t first; /* its tile in slab 0 */
    int64_t stride;
} track;

/* Per choice of a cut and per track, running sums whose differences give a tile's figures. */
typedef struct totals {
    double *load;
    double *cells;
    double *wet;
} totals;

struct trd_shifter {
    trd_tiling *tiling;
    trd_random *random;
    track *tracks;
    trd_stage *stages;
    totals start;      /* of the slab at hand */
    totals end;        /* of it too, less the level and the cap */
    totals next_start; /* of the slab after it */
    double *multiplier;

    /* Of the shift under way. */
    int axis;
    int64_t count; /* of tracks */
    int64_t width; /* the same, rounded up to whole batches */
    double level;
    double scale; /* of the penalty, such that it changes about as the largest load does */
};

static totals sums_new(int64_t width, trd_pool *pool)
{
    return (totals){TRD_NEW(pool, CHOICES * width, double), TRD_NEW(pool, CHOICES * width, double),
                    TRD_NEW(pool, CHOICES * width, double)};
}

trd_shifter *trd_shifter_new(trd_tiling *tiling, trd_random *random, trd_pool *pool)
{
    int64_t tracks = 1;
    int64_t slabs = 1;
    for (int axis = 0; axis < tiling->context->axes; axis++) {
        if (trd_is_cut(tiling->context, &tiling->cuts, axis)) {
            tracks = TRD_MAX(tracks, tiling->tiles / tiling->cuts.slabs[axis]);
            slabs = TRD_MAX(slabs, tiling->cuts.slabs[axis]);
        }
    }
    tracks = tracks * (1 + tiling->context->symmetric) + BATCH;
    trd_shifter *shifter = TRD_NEW(pool, 1, trd_shifter);
    if (shifter != NULL) {
        *shifter = (trd_shifter){.tiling = tiling,
                                 .random = random,
                                 .tracks = TRD_NEW(pool, tracks, track),
                                 .stages = TRD_NEW(pool, slabs + 1, trd_stage),
                                 .start = sums_new(tracks, pool),
                                 .end = sums_new(tracks, pool),
                                 .next_start = sums_new(tracks, pool),
                                 .multiplier = TRD_NEW(pool, tracks, double)};
    }
    return shifter;
}

/* A symmetric cut moves a row and a column, so it has the tracks of both axes. Each is costed as if
 * the other stood still, which is near enough except on the diagonal. */
static void open_tracks(trd_shifter *shifter)
{
    const trd_tiling *tiling = shifter->tiling;
    const trd_tiling_context *context = tiling->context;
    const int64_t scans = tiling->tiles / tiling->cuts.slabs[shifter->axis];
    shifter->count = context->symmetric ? 2 * scans : scans;
    shifter->width = trd_divide_up(shifter->count, BATCH) * BATCH;
    for (int64_t index = 0; index < shifter->count; index++) {
        const int axis = shifter->axis + (index >= scans);
        track *each = &shifter->tracks[index];
        each->first = trd_first_tile(tiling, axis, index < scans ? index : index - scans);
        each->stride = tiling->stride[axis];
        const trd_box box = trd_tile_box(context->axes, &tiling->cuts, each->first);
        trd_scan_open(&each->scan, context->sums, &box, axis);
        if (context->wet != NULL) {
            trd_scan_open(&each->wet, context->wet, &box, axis);
        }
    }
}

static void offer(trd_stage *stage, int32_t at, int32_t side)
{
    bool fresh = at >= 0 && at < side;
    for (int choice = 0; choice < stage->choices; choice++) {
        fresh &= stage->at[choice] != at;
    }
    if (fresh && stage->choices < CHOICES) {
        stage->at[stage->choices++] = at;
    }
}

/* A step is measured by the slab that it goes into, or by the narrower of the two. */
static void offer_steps(trd_shifter *shifter, int32_t cut, double reach)
{
    const trd_tiling *tiling = shifter->tiling;
    const trd_layout *earlier = tiling->context->search->earlier;
    const int axis = shifter->axis;
    const int32_t *at = tiling->cuts.at[axis];
    const int32_t side = tiling->context->sums->lattice.side[axis];
    const int32_t before = cut > 0 ? cut : tiling->cuts.slabs[axis];
    const int32_t widths[] = {at[before] - at[before - 1], at[cut + 1] - at[cut]};
    const bool narrower = trd_random_below(shifter->random, 2) == 0;
    trd_stage *stage = &shifter->stages[cut];
    if (earlier != NULL && trd_random_below(shifter->random, 2) == 0) {
        offer(stage, earlier->cuts.at[axis][cut], side);
    }
    for (int way = 0; way < 2; way++) {
        const double most = reach * (narrower ? TRD_MIN(widths[0], widths[1]) : widths[way]);
        double step = 0;
        for (int count = 0; count < CHOICES / 2; count++) {
            step += 1 + most * trd_random_real(shifter->random);
            const int32_t distance = (int32_t)TRD_MIN(step, side);
            offer(stage, trd_snap(tiling, axis, at[cut] + (way ? distance : -distance)), side);
        }
    }
}

static void choose_positions(trd_shifter *shifter, double reach)
{
    const trd_tiling *tiling = shifter->tiling;
    const int32_t slabs = tiling->cuts.slabs[shifter->axis];
    trd_stage *stages = shifter->stages;
    for (int32_t cut = 0; cut < slabs; cut++) {
        stages[cut].choices = 1;
        stages[cut].at[0] = tiling->cuts.at[shifter->axis][cut];
        if (cut > 0 || trd_turns(tiling->context, &tiling->cuts, shifter->axis)) {
            offer_steps(shifter, cut, reach);
        }
    }
    stages[slabs].choices = stages[0].choices;
    for (int choice = 0; choice < stages[0].choices; choice++) {
        stages[slabs].at[choice] =
            stages[0].at[choice] + tiling->context->sums->lattice.side[shifter->axis];
    }
}

/* Fills in `end` for the slab before a cut, and `next_start` for the one after it. */
static void read_track(trd_shifter *shifter, int64_t index, int32_t cut)
{
    const trd_tiling *tiling = shifter->tiling;
    const trd_tiling_context *context = tiling->context;
    const trd_stage *stage = &shifter->stages[cut];
    const track *each = &shifter->tracks[index];
    const int32_t last = tiling->cuts.slabs[shifter->axis] - 1;
    const int64_t before = each->first + TRD_MAX(cut - 1, 0) * each->stride;
    const int64_t after = each->first + TRD_MIN(cut, last) * each->stride;
    const double *speed = context->request->problem.speed;
    const double pace_before = speed != NULL ? 1 / speed[before] : 1;
    const double pace_after = speed != NULL ? 1 / speed[after] : 1;
    const double offset = tiling->latency[before] - shifter->level;
    const double cap = trd_cap_of(context->request, (int32_t)before);
    for (int choice = 0; choice < stage->choices; choice++, index += shifter->width) {
        const trd_prefix prefix = trd_prefix_at(&each->scan, stage->at[choice]);
        shifter->end.load[index] = trd_end_term(&prefix, pace_before) + offset;
        shifter->next_start.load[index] = trd_start_term(&prefix, pace_after);
        if (cap < HUGE_VAL) {
            shifter->end.cells[index] = prefix.cells - cap;
            shifter->next_start.cells[index] = prefix.cells;
        }
        if (context->wet != NULL) {
            shifter->end.wet[index] = shifter->next_start.wet[index] =
                trd_prefix_at(&each->wet, stage->at[choice]).weight;
        }
    }
}

/* Leaves a track out of the slab at hand. */
static void mute(trd_shifter *shifter, int64_t index)
{
    const double far_below = -1e100;
    for (int choice = 0; choice < CHOICES; choice++, index += shifter->width) {
        shifter->end.load[index] = shifter->end.cells[index] = shifter->end.wet[index] = far_below;
    }
}

/* Fixed partial sums, so that the vectorised loop adds in the same order as the plain one. */
TRD_VECTORISED static void sum_penalties(const double *start, const double *end, int ends,
                                         const double *multiplier, int64_t width, double *penalty)
{
    for (int choice = 0; choice < ends; choice++, end += width) {
        double sum[BATCH] = {0};
        for (int64_t at = 0; at < width; at += BATCH) {
#pragma GCC unroll 1
            for (int step = 0; step < BATCH; step++) {
                const double over = end[at + step] - start[at + step];
                sum[step] += multiplier[at + step] * over * (over + fabs(over));
            }
        }
        penalty[choice] = ((sum[0] + sum[1]) + (sum[2] + sum[3])) / 2;
    }
}

/* The sum of the positive differences, counting none as more than `most`. */
static double sum_over(const double *start, const double *end, int64_t count, double most)
{
    double sum = 0;
    for (int64_t at = 0; at < count; at++) {
        const double over = TRD_MAX(end[at] - start[at], 0);
        sum += TRD_MIN(over, most);
    }
    return sum;
}

/* As sum_penalties, where only the tiles that are wet have a load. */
static double wet_penalty(const trd_shifter *shifter, int from, int to)
{
    double penalty = 0;
    for (int64_t at = 0; at < shifter->count; at++) {
        const int64_t start = from * shifter->width + at;
        const int64_t end = to * shifter->width + at;
        const double over = TRD_MAX(0, shifter->end.load[end] - shifter->start.load[start]);
        penalty += shifter->end.wet[end] > shifter->start.wet[start]
                       ? shifter->multiplier[at] * over * over
                       : 0;
    }
    return penalty;
}

static void add_diagonal(trd_shifter *shifter, int32_t slab, int from, int to, double multiplier)
{
    const trd_tiling *tiling = shifter->tiling;
    const trd_tiling_context *context = tiling->context;
    trd_stage *stage = &shifter->stages[slab];
    const int64_t tile = slab * (tiling->stride[0] + 1);
    const trd_box box = {{stage->at[from], stage->at[from]}, {stage[1].at[to], stage[1].at[to]}};
    const trd_content content = trd_box_content(context->sums, &box);
    const double load = trd_load(context->request, content, (int32_t)tile) + tiling->latency[tile];
    const double over = trd_is_dropped_load(context, &box) ? 0 : TRD_MAX(0, load - shifter->level);
    stage->price[from][to] +=
        shifter->scale * multiplier * over * over +
        cap_price * (context->total + 1) * trd_excess(context->request, content, (int32_t)tile);
    stage->ranks[from][to] +=
        context->wet != NULL && trd_box_content(context->wet, &box).weight > 0;
}

static void price_slab(trd_shifter *shifter, int32_t slab, const double *multiplier)
{
    const trd_tiling_context *context = shifter->tiling->context;
    const totals *start = &shifter->start;
    const totals *end = &shifter->end;
    const int64_t width = shifter->width;
    trd_stage *stage = &shifter->stages[slab];
    for (int from = 0; from < stage->choices; from++) {
        double *price = stage->price[from];
        sum_penalties(start->load + from * width, end->load, stage[1].choices, shifter->multiplier,
                      width, price);
        for (int to = 0; to < stage[1].choices; to++) {
            price[to] =
                shifter->scale * (context->loads_land ? wet_penalty(shifter, from, to) : price[to]);
            stage->ranks[from][to] =
                context->wet != NULL
                    ? sum_over(start->wet + from * width, end->wet + to * width, shifter->count, 1)
                    : 0;
            if (context->request->max_cells < HUGE_VAL) {
                price[to] += cap_price * (context->total + 1) *
                             sum_over(start->cells + from * width, end->cells + to * width,
                                      shifter->count, HUGE_VAL);
            }
            if (context->request->features & TRD_MAX_SIZE) {
                price[to] += cap_price * (context->total + 1) *
                             (double)trd_oversize(context->sums, shifter->axis, stage->at[from],
                                                  stage[1].at[to]);
            }
            if (!trd_wide_enough(context->sums, shifter->axis, stage->at[from], stage[1].at[to])) {
                price[to] = HUGE_VAL;
            } else if (context->symmetric) {
                add_diagonal(shifter, slab, from, to,
                             multiplier[slab * (shifter->tiling->stride[0] + 1)]);
            }
        }
    }
}

/* The weight that stays with the tiles of a slab, of that which lies between two positions. */
static double kept_between(const trd_shifter *shifter, int32_t slab, int32_t from, int32_t to)
{
    double kept = 0;
    for (int64_t index = 0; index < shifter->count && from != to; index++) {
        const track *each = &shifter->tracks[index];
        trd_box box = each->scan.box;
        box.low[each->scan.axis] = TRD_MIN(from, to);
        box.high[each->scan.axis] = TRD_MAX(from, to);
        kept += trd_weight_kept(shifter->tiling->context, each->first + slab * each->stride, &box);
    }
    return from < to ? kept : -kept;
}

static void price_moves(trd_shifter *shifter, int32_t slab)
{
    const trd_tiling *tiling = shifter->tiling;
    const double price = tiling->context->search->objective.move_price;
    trd_stage *stage = &shifter->stages[slab];
    double gained[CHOICES] = {0};
    for (int to = 0; to < stage[1].choices; to++) {
        gained[to] = kept_between(shifter, slab, stage[1].at[0], stage[1].at[to]);
    }
    for (int from = 0; from < stage->choices; from++) {
        const double lost = kept_between(shifter, slab, stage->at[0], stage->at[from]);
        for (int to = 0; to < stage[1].choices; to++) {
            stage->price[from][to] += price * (lost - gained[to]);
        }
    }
    trd_spend(tiling->budget, shifter->count * CHOICES *
                                  (16 + 2 * trd_prefix_work(tiling->context, tiling->coarse)));
}

static void price_slabs(trd_shifter *shifter, const double *multiplier)
{
    const trd_tiling *tiling = shifter->tiling;
    const trd_tiling_context *context = tiling->context;
    const int32_t slabs = tiling->cuts.slabs[shifter->axis];
    const int64_t prefix_work = trd_prefix_work(context, tiling->coarse);
    memset(shifter->multiplier, 0, (size_t)shifter->width * sizeof *shifter->multiplier);
    for (int32_t slab = -1; slab < slabs; slab++) {
        for (int64_t index = 0; index < shifter->count; index++) {
            const track *each = &shifter->tracks[index];
            read_track(shifter, index, slab + 1);
            shifter->multiplier[index] = multiplier[each->first + TRD_MAX(slab, 0) * each->stride];
        }
        if (slab >= 0 && context->symmetric) {
            mute(shifter, slab);
            mute(shifter, slabs + slab);
            trd_spend(tiling->budget, (8 + 2 * prefix_work) * CHOICES * CHOICES);
        }
        if (slab >= 0) {
            price_slab(shifter, slab, multiplier);
        }
        if (slab >= 0 && context->search->earlier != NULL) {
            price_moves(shifter, slab);
        }
        const totals done = shifter->start;
        shifter->start = shifter->next_start;
        shifter->next_start = done;
        trd_spend(tiling->budget, 100 + shifter->count * CHOICES * (prefix_work + 1));
    }
}

bool trd_shift(trd_shifter *shifter, int axis, const double *multiplier, double level, double reach)
{
    trd_tiling *tiling = shifter->tiling;
    const trd_tiling_context *context = tiling->context;
    const int32_t slabs = tiling->cuts.slabs[axis];
    double slope = 0;
    for (int64_t tile = 0; tile < tiling->tiles; tile++) {
        slope += 2 * multiplier[tile] * TRD_MAX(0, tiling->load[tile] - level);
    }
    shifter->axis = axis;
    shifter->level = level;
    shifter->scale = slope > 0 ? 1 / slope : 1;
    open_tracks(shifter);
    choose_positions(shifter, reach);
    price_slabs(shifter, multiplier);
    const double spare =
        context->wet != NULL ? (double)(context->request->parts - tiling->score.ranks) : HUGE_VAL;
    if (!trd_cheapest_path(shifter->stages, slabs, spare, tiling->cuts.at[axis], tiling->budget)) {
        return false;
    }
    trd_tidy(context, &tiling->cuts);
    trd_measure(tiling);
    return true;
}
