#include "partition/methods/rectilinear/tiling.h"

#include <string.h>

trd_candidate trd_candidate_new(const trd_tiling_context *context, const int32_t *slabs,
                                trd_pool *pool)
{
    return (trd_candidate){trd_cuts_new(context->axes, slabs, pool), trd_no_score()};
}

trd_tiling trd_tiling_new(const trd_tiling_context *context, const int32_t *slabs,
                          trd_budget *budget, trd_pool *pool)
{
    trd_tiling tiling = {.context = context,
                         .budget = budget,
                         .cuts = trd_cuts_new(context->axes, slabs, pool),
                         .tiles = 1,
                         .best = trd_candidate_new(context, slabs, pool)};
    for (int axis = context->axes - 1; axis >= 0; axis--) {
        tiling.stride[axis] = tiling.tiles;
        tiling.tiles *= slabs[axis];
    }
    tiling.load = TRD_NEW(pool, tiling.tiles, double);
    tiling.latency = TRD_NEW(pool, tiling.tiles, double);
    return tiling;
}

bool trd_keep_better(const trd_tiling_context *context, trd_candidate *kept,
                     const trd_candidate *from)
{
    if (!trd_better(&from->score, &kept->score)) {
        return false;
    }
    trd_cuts_copy(context->axes, &kept->cuts, &from->cuts);
    kept->score = from->score;
    return true;
}

int64_t trd_prefix_work(const trd_tiling_context *context, bool coarse)
{
    const trd_prefix_sums *sums = context->sums;
    if (sums->sparse != NULL) {
        return 12 + (coarse ? 0 : trd_band_entries(sums->sparse) / 8);
    }
    const int64_t corners = INT64_C(1) << (context->axes - 1);
    const bool quick = context->axes == 2 || context->axes == 3;
    if (sums->cells != NULL) {
        return 2 + 6 * corners;
    }
    return (quick ? 2 + corners * sums->detailed / 2 : 4 * corners) +
           (context->wet != NULL ? 2 : 0);
}

int32_t trd_snap(const trd_tiling *tiling, int axis, int32_t at)
{
    const trd_prefix_sums *sums = tiling->context->sums;
    const bool snaps = tiling->coarse && at > 0 && at < sums->lattice.side[axis];
    return snaps ? trd_band_start(sums->sparse, axis, at) : at;
}

/* Moves cuts the least that leaves no slab over "max-size", where there are enough of them. */
static void narrow_slabs(const trd_prefix_sums *sums, int axis, int32_t slabs, int32_t *at)
{
    const int32_t most = TRD_MAX(1, sums->axis[axis].max_size / sums->axis[axis].block);
    for (int32_t cut = 1; cut < slabs; cut++) {
        if (trd_oversize(sums, axis, at[cut - 1], at[cut]) > 0) {
            at[cut] = at[cut - 1] + most;
        }
    }
    for (int32_t cut = slabs - 1; cut > 0; cut--) {
        if (trd_oversize(sums, axis, at[cut], at[cut + 1]) > 0) {
            at[cut] = at[cut + 1] - most;
            at[cut] -= trd_oversize(sums, axis, at[cut] - 1, at[cut + 1]) == 0;
        }
    }
}

/* False if the slabs do not fit behind a first cut that is not at 0. */
static bool make_room(const trd_prefix_sums *sums, int axis, int32_t slabs, int32_t *at)
{
    const int32_t side = sums->lattice.side[axis];
    at[slabs] = at[0] + side;
    if (sums->axis[axis].max_size < sums->axis[axis].length) {
        narrow_slabs(sums, axis, slabs, at);
    }
    for (int32_t cut = 1; cut < slabs; cut++) {
        const int32_t least = trd_first_end(sums, axis, at[cut - 1]);
        at[cut] = TRD_MIN(TRD_MAX(at[cut], least), side - 1);
    }
    for (int32_t cut = slabs - 1; cut > 0; cut--) {
        const int32_t most = trd_last_start(sums, axis, at[cut + 1]);
        at[cut] = TRD_MIN(at[cut], most);
    }
    return trd_wide_enough(sums, axis, at[0], at[1]);
}

void trd_tidy(const trd_tiling_context *context, trd_cuts *cuts)
{
    for (int axis = 0; axis < context->axes; axis++) {
        const int32_t slabs = cuts->slabs[axis];
        int32_t *at = cuts->at[axis];
        if (context->symmetric && axis == 1) {
            memcpy(at, cuts->at[0], ((size_t)slabs + 1) * sizeof *at);
            continue;
        }
        const int32_t last = context->sums->lattice.side[axis] - 1;
        at[0] = trd_turns(context, cuts, axis) ? TRD_CLAMP(at[0], 0, last) : 0;
        if (!make_room(context->sums, axis, slabs, at)) {
            at[0] = 0;
            make_room(context->sums, axis, slabs, at);
        }
    }
}

double trd_weight_kept(const trd_tiling_context *context, int64_t tile, const trd_box *box)
{
    return trd_shared_weight(context->sums, box, &context->search->earlier->boxes[tile]);
}

/* Whether edges cross cut number `cut` of a scan. */
static bool touches(const trd_tiling *tiling, const trd_axis_scan *scan, int32_t cut)
{
    const trd_lattice_axis *along = &scan->sums->axis[scan->axis];
    const int32_t *at = tiling->cuts.at[scan->axis];
    if (cut == 0 && !along->ring) {
        return false;
    }
    if (!tiling->context->request->problem.has_holes ||
        tiling->context->request->problem.counts_land) {
        return true;
    }
    if (along->halo > 0) {
        return trd_prefix_at(scan, at[cut]).face > 0;
    }
    const int32_t end = at[cut] > 0 ? at[cut] : scan->side;
    return trd_prefix_at(scan, end).cells > trd_prefix_at(scan, end - 1).cells &&
           trd_prefix_at(scan, at[cut] + 1).cells > trd_prefix_at(scan, at[cut]).cells;
}

static void charge_neighbours(trd_tiling *tiling, int axis)
{
    const trd_tiling_context *context = tiling->context;
    const int32_t slabs = tiling->cuts.slabs[axis];
    const int64_t stride = tiling->stride[axis];
    for (int64_t index = 0; slabs > 1 && index < tiling->tiles / slabs; index++) {
        const int64_t first = trd_first_tile(tiling, axis, index);
        const trd_box box = trd_tile_box(context->axes, &tiling->cuts, first);
        trd_axis_scan scan;
        trd_scan_open(&scan, context->sums, &box, axis);
        for (int32_t cut = 0; cut < slabs; cut++) {
            if (touches(tiling, &scan, cut)) {
                tiling->latency[first + cut * stride] += context->neighbour_cost;
                tiling->latency[first + (cut + slabs - 1) % slabs * stride] +=
                    context->neighbour_cost;
                if (slabs == 2) {
                    break; /* both cuts lie between the same two tiles */
                }
            }
        }
    }
    trd_spend(tiling->budget, tiling->tiles * trd_prefix_work(context, tiling->coarse));
}

static int64_t count_wet(const trd_tiling *tiling, const trd_box *box, int axis)
{
    const int32_t *at = tiling->cuts.at[axis];
    trd_axis_scan scan;
    trd_scan_open(&scan, tiling->context->wet, box, axis);
    int64_t wet = 0;
    double before = trd_prefix_at(&scan, at[0]).weight;
    for (int32_t slab = 0; slab < tiling->cuts.slabs[axis]; slab++) {
        const double after = trd_prefix_at(&scan, at[slab + 1]).weight;
        wet += after > before;
        before = after;
    }
    return wet;
}

static void measure_scan(trd_tiling *tiling, int axis, int64_t tile)
{
    const trd_tiling_context *context = tiling->context;
    const int32_t slabs = tiling->cuts.slabs[axis];
    const int32_t *at = tiling->cuts.at[axis];
    trd_box box = trd_tile_box(context->axes, &tiling->cuts, tile);
    trd_score *score = &tiling->score;
    trd_axis_scan scan;
    trd_scan_open(&scan, context->sums, &box, axis);
    trd_prefix low = trd_prefix_at(&scan, at[0]);
    for (int32_t slab = 0; slab < slabs; slab++, tile += tiling->stride[axis]) {
        const trd_prefix high = trd_prefix_at(&scan, at[slab + 1]);
        const trd_content content = trd_between(&scan, &low, &high);
        box.low[axis] = low.at;
        box.high[axis] = high.at;
        const double load =
            content.cells == 0 && trd_is_dropped_load(context, &box)
                ? 0
                : trd_load(context->request, content, (int32_t)tile) + tiling->latency[tile];
        tiling->load[tile] = load;
        score->excess += trd_excess(context->request, content, (int32_t)tile);
        if (load > score->cost) {
            score->cost = load;
            tiling->heaviest = tile;
        }
        low = high;
    }
    score->ranks += context->wet != NULL ? count_wet(tiling, &box, axis) : slabs;
}

static double weight_moved(const trd_tiling *tiling)
{
    const trd_tiling_context *context = tiling->context;
    double moved = context->total;
    for (int64_t tile = 0; tile < tiling->tiles; tile++) {
        const trd_box box = trd_tile_box(context->axes, &tiling->cuts, tile);
        moved -= trd_weight_kept(context, tile, &box);
    }
    trd_spend(tiling->budget, tiling->tiles * (16 + 2 * trd_prefix_work(context, tiling->coarse)));
    return moved;
}

void trd_measure(trd_tiling *tiling)
{
    const trd_tiling_context *context = tiling->context;
    const int32_t *slabs = tiling->cuts.slabs;
    trd_score *score = &tiling->score;
    int longest = 0;
    if (context->neighbour_cost > 0) {
        memset(tiling->latency, 0, (size_t)tiling->tiles * sizeof *tiling->latency);
    }
    for (int axis = 0; axis < context->axes; axis++) {
        longest = slabs[axis] >= slabs[longest] ? axis : longest;
        if (context->neighbour_cost > 0) {
            charge_neighbours(tiling, axis);
        }
    }
    *score = (trd_score){0};
    const int64_t scans = tiling->tiles / slabs[longest];
    for (int64_t scan = 0; scan < scans; scan++) {
        measure_scan(tiling, longest, trd_first_tile(tiling, longest, scan));
    }
    for (int axis = 0; axis < context->axes && (context->request->features & TRD_MAX_SIZE);
         axis++) {
        const int32_t *at = tiling->cuts.at[axis];
        for (int32_t slab = 0; slab < slabs[axis]; slab++) {
            score->excess += (double)trd_oversize(context->sums, axis, at[slab], at[slab + 1]);
        }
    }
    score->excess += (double)TRD_MAX(0, score->ranks - context->request->parts);
    score->value = score->cost;
    if (context->search->earlier != NULL) {
        score->value =
            trd_objective_value(context->search->objective, score->cost, weight_moved(tiling));
    }
    trd_spend(tiling->budget,
              (tiling->tiles + scans) * (1 + trd_prefix_work(context, tiling->coarse)) +
                  16 * scans);
    trd_keep_better(context, &tiling->best, &(trd_candidate){tiling->cuts, *score});
}
