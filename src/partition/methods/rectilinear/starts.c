#include "partition/methods/rectilinear/starts.h"

#include <string.h>

static void settle(trd_tiling *tiling)
{
    for (int axis = 0; axis < tiling->context->axes && tiling->coarse; axis++) {
        for (int32_t cut = 0; cut < tiling->cuts.slabs[axis]; cut++) {
            tiling->cuts.at[axis][cut] = trd_snap(tiling, axis, tiling->cuts.at[axis][cut]);
        }
    }
    trd_tidy(tiling->context, &tiling->cuts);
    trd_measure(tiling);
}

/* The first position with at least `share` of the blend of weight and length before it. */
static int32_t quantile(const trd_axis_scan *scan, double total, double blend, double share)
{
    int32_t low = 0;
    int32_t high = scan->side;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        const double before =
            blend * trd_prefix_at(scan, middle).weight / total + (1 - blend) * middle / scan->side;
        low = before < share ? middle + 1 : low;
        high = before < share ? high : middle;
    }
    return low;
}

void trd_start_blended(trd_tiling *tiling, double blend, trd_random *random)
{
    const trd_tiling_context *context = tiling->context;
    const trd_box whole = trd_whole_box(&context->sums->lattice);
    for (int axis = 0; axis < context->axes; axis++) {
        const int32_t slabs = tiling->cuts.slabs[axis];
        const bool turned = random != NULL && trd_turns(context, &tiling->cuts, axis);
        const double phase = turned ? trd_random_real(random) : 0;
        trd_axis_scan scan;
        trd_scan_open(&scan, context->sums, &whole, axis);
        for (int32_t cut = 0; cut < slabs; cut++) {
            tiling->cuts.at[axis][cut] =
                quantile(&scan, fmax(context->total, 1), context->total > 0 ? blend : 0,
                         (cut + phase) / slabs);
        }
    }
    settle(tiling);
}

typedef struct cut_probe {
    trd_tiling *tiling;
    int axis;
    trd_axis_scan *scans;
    int64_t *first_tile;
    int32_t *latest; /* per cut, the last position that leaves room for the slabs after it */
    int32_t *at;
    int64_t prefixes;
} cut_probe;

static bool fits(cut_probe *work, const trd_axis_scan *scan, int64_t tile, const trd_prefix *low,
                 int32_t end, double limit)
{
    const trd_tiling *tiling = work->tiling;
    const trd_prefix high = trd_prefix_at(scan, end);
    const trd_content content = trd_between(scan, low, &high);
    work->prefixes++;
    return trd_within_cap(tiling->context->request, content, (int32_t)tile) &&
           trd_load(scan->sums->request, content, (int32_t)tile) + tiling->latency[tile] <= limit;
}

/* Makes each slab as wide as `limit` allows. That is the best way only if loads grow with their
 * tiles, so the result is measured before it is believed. */
static bool cut_greedily(cut_probe *work, double limit)
{
    const trd_tiling *tiling = work->tiling;
    const int32_t slabs = tiling->cuts.slabs[work->axis];
    for (int32_t slab = 0; slab < slabs; slab++) {
        int32_t end = work->latest[slab + 1];
        const int32_t least =
            slab == slabs - 1 ? end
                              : trd_first_end(tiling->context->sums, work->axis, work->at[slab]);
        for (int64_t index = 0; index < tiling->tiles / slabs; index++) {
            const trd_axis_scan *scan = &work->scans[index];
            const int64_t tile = work->first_tile[index] + slab * tiling->stride[work->axis];
            const trd_prefix low = trd_prefix_at(scan, work->at[slab]);
            work->prefixes++;
            int32_t good = least - 1;
            for (int32_t tried = end; good < end; tried = good + (end - good + 1) / 2) {
                const bool within = fits(work, scan, tile, &low, tried, limit);
                good = within ? tried : good;
                end = within ? end : tried - 1;
            }
            if (end < least) {
                return false;
            }
        }
        work->at[slab + 1] = TRD_MAX(least, trd_snap(tiling, work->axis, end));
    }
    return true;
}

static void recut_axis(cut_probe *work)
{
    trd_tiling *tiling = work->tiling;
    const trd_prefix_sums *sums = tiling->context->sums;
    const int axis = work->axis;
    const int32_t slabs = tiling->cuts.slabs[axis];
    int32_t *at = tiling->cuts.at[axis];
    for (int64_t index = 0; index < tiling->tiles / slabs; index++) {
        work->first_tile[index] = trd_first_tile(tiling, axis, index);
        const trd_box box =
            trd_tile_box(sums->lattice.axes, &tiling->cuts, work->first_tile[index]);
        trd_scan_open(&work->scans[index], sums, &box, axis);
    }
    work->at[0] = at[0];
    work->latest[slabs] = at[slabs];
    for (int32_t cut = slabs - 1; cut > 0; cut--) {
        const int32_t start = trd_last_start(sums, axis, work->latest[cut + 1]);
        work->latest[cut] = TRD_MIN(start, sums->lattice.side[axis] - 1);
    }
    double low = 0;
    double high = tiling->score.cost * (tiling->score.excess > 0 ? 4 : 1);
    while (high - low > fmax(0.5, 1e-7 * high) && trd_budget_left(tiling->budget)) {
        const double limit = (low + high) / 2;
        const bool found = cut_greedily(work, limit);
        if (found) {
            memcpy(at, work->at, (size_t)slabs * sizeof *at);
        }
        *(found ? &high : &low) = limit;
        trd_spend(tiling->budget, work->prefixes * trd_prefix_work(tiling->context, false));
        work->prefixes = 0;
    }
    trd_tidy(tiling->context, &tiling->cuts);
    trd_measure(tiling);
}

static void recut_in(trd_tiling *tiling, int axis, trd_pool *pool)
{
    const int64_t slabs = tiling->cuts.slabs[axis];
    trd_pool scratch = {0};
    cut_probe work = {.tiling = tiling,
                      .axis = axis,
                      .scans = TRD_NEW(&scratch, tiling->tiles / slabs, trd_axis_scan),
                      .first_tile = TRD_NEW(&scratch, tiling->tiles / slabs, int64_t),
                      .latest = TRD_NEW(&scratch, slabs + 1, int32_t),
                      .at = TRD_NEW(&scratch, slabs + 1, int32_t)};
    if (!scratch.failed) {
        recut_axis(&work);
    }
    trd_pool_close(&scratch, pool);
}

void trd_recut_axes(trd_tiling *tiling, trd_pool *pool)
{
    enum { MOST_PASSES = 8 };
    const trd_tiling_context *context = tiling->context;
    trd_score before = trd_no_score();
    for (int pass = 0; pass < MOST_PASSES && trd_better(&tiling->score, &before); pass++) {
        before = tiling->score;
        for (int axis = 0; axis < context->axes; axis++) {
            if (trd_is_cut(context, &tiling->cuts, axis)) {
                recut_in(tiling, axis, pool);
            }
        }
    }
}

static void find_peaks(const trd_tiling *tiling, int axis, double *peak)
{
    const int32_t slabs = tiling->cuts.slabs[axis];
    const int64_t stride = tiling->stride[axis];
    for (const double *load = tiling->load; load < tiling->load + tiling->tiles;) {
        for (int32_t slab = 0; slab < slabs; slab++) {
            for (int64_t at = 0; at < stride; at++, load++) {
                peak[slab] = TRD_MAX(peak[slab], *load);
            }
        }
    }
}

/* Spreads each slab's largest load evenly over its width, and moves each cut by `rate` of the way
 * to where all slabs would get the same. `place` holds the cuts before rounding. */
static void even_axis(trd_tiling *tiling, int axis, double rate, double *place, double *peak)
{
    const int32_t slabs = tiling->cuts.slabs[axis];
    int32_t *at = tiling->cuts.at[axis];
    for (int32_t slab = 0; slab < slabs; slab++) {
        peak[slab] = 0.01 * tiling->score.cost + 1e-9;
    }
    find_peaks(tiling, axis, peak);
    if (tiling->context->symmetric) {
        find_peaks(tiling, 1, peak);
    }
    double total = 0;
    for (int32_t slab = 0; slab < slabs; slab++) {
        total += peak[slab];
    }
    double before = 0;
    for (int32_t cut = 1, slab = 0; cut < slabs; cut++) {
        const double wanted = total * cut / slabs;
        while (slab < slabs - 1 && before + peak[slab] < wanted) {
            before += peak[slab++];
        }
        const double goal = at[slab] + (at[slab + 1] - at[slab]) * (wanted - before) / peak[slab];
        place[cut] += rate * (goal - place[cut]);
    }
    for (int32_t cut = 1; cut < slabs; cut++) {
        at[cut] = (int32_t)(place[cut] + 0.5);
    }
}

void trd_even_out(trd_tiling *tiling, int steps, trd_pool *pool)
{
    const trd_tiling_context *context = tiling->context;
    trd_pool scratch = {0};
    double *place[TRD_AXES];
    double *peak[TRD_AXES];
    for (int axis = 0; axis < context->axes; axis++) {
        place[axis] = TRD_NEW(&scratch, tiling->cuts.slabs[axis], double);
        peak[axis] = TRD_NEW(&scratch, tiling->cuts.slabs[axis], double);
        for (int32_t cut = 0; cut < tiling->cuts.slabs[axis] && !scratch.failed; cut++) {
            place[axis][cut] = tiling->cuts.at[axis][cut];
        }
    }
    for (int step = 0; step < steps && !scratch.failed && trd_budget_left(tiling->budget); step++) {
        for (int axis = 0; axis < context->axes; axis++) {
            if (trd_is_cut(context, &tiling->cuts, axis)) {
                even_axis(tiling, axis, 0.5 * (steps - step) / steps, place[axis], peak[axis]);
            }
        }
        settle(tiling);
    }
    trd_pool_close(&scratch, pool);
}

void trd_resample(int axes, const trd_cuts *from, trd_cuts *to)
{
    for (int axis = 0; axis < axes; axis++) {
        const int32_t *at = from->at[axis];
        const int64_t slabs = to->slabs[axis];
        for (int64_t cut = 0; cut < slabs; cut++) {
            const int64_t slab = cut * from->slabs[axis] / slabs;
            const int64_t rest = cut * from->slabs[axis] % slabs;
            to->at[axis][cut] =
                at[slab] + (int32_t)(((at[slab + 1] - at[slab]) * rest + slabs / 2) / slabs);
        }
    }
}
