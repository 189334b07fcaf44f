/* An iterated descent: move a cut to another place, let all settle, and keep the result if it is
 * good enough. */
#include "partition/methods/rectilinear/improve.h"

#include "partition/methods/rectilinear/shift.h"
#include "partition/methods/rectilinear/starts.h"

enum { DESCENT_STEPS = 32, EVENING_STEPS = 40 };

/* Tuned on ocean masks, particle counts and sparse matrices. */
static const double first_depth = 0.2;
static const double depth_decay = 0.866;
static const double multiplier_rise = 1.6;
static const double multiplier_decay = 0.9;
static const double first_slack = 0.01; /* how much costlier a plan may be, and still be followed */

typedef struct walker {
    trd_tiling tiling;
    trd_random random;
    trd_shifter *shifter;
    double *multiplier;
    trd_pool *pool;
} walker;

double trd_start_work(const trd_tiling_context *context, int64_t tiles, bool coarse)
{
    const double shift = 1000 + (double)(tiles * (trd_prefix_work(context, coarse) + 1)) * 6;
    return shift * (DESCENT_STEPS * context->axes + 10);
}

/* Tiles that stay among the heaviest press ever harder, which leads out of shallow dips. */
static void raise_multiplier(walker *walk)
{
    const trd_tiling *tiling = &walk->tiling;
    const double worst = tiling->best.score.cost;
    for (int64_t tile = 0; tile < tiling->tiles; tile++) {
        const double multiplier = walk->multiplier[tile];
        walk->multiplier[tile] = tiling->load[tile] >= worst
                                     ? multiplier * multiplier_rise
                                     : 1 + (multiplier - 1) * multiplier_decay;
    }
}

/* The level starts `depth` of the cost below it, so that many tiles count and cuts move far, and
 * rises until only the heaviest tiles count. */
static void descend(walker *walk, double depth)
{
    trd_tiling *tiling = &walk->tiling;
    const trd_tiling_context *context = tiling->context;
    for (int64_t tile = 0; tile < tiling->tiles; tile++) {
        walk->multiplier[tile] = 1;
    }
    for (int step = 0; step < DESCENT_STEPS; step++) {
        for (int axis = 0; axis < context->axes; axis++) {
            if (!trd_budget_left(tiling->budget) || trd_meets_bound(context, &tiling->best.score)) {
                return;
            }
            if (trd_is_cut(context, &tiling->cuts, axis)) {
                const double cost = fmin(tiling->score.cost, tiling->best.score.cost);
                trd_shift(walk->shifter, axis, walk->multiplier, cost * (1 - depth), 2 * depth);
                raise_multiplier(walk);
            }
        }
        depth *= depth_decay;
    }
}

/* Takes out a cut, and puts one into the heaviest tile or at random. */
static void move_cut(walker *walk, int axis, bool at_heaviest)
{
    trd_tiling *tiling = &walk->tiling;
    const int32_t slabs = tiling->cuts.slabs[axis];
    const int32_t side = tiling->context->sums->lattice.side[axis];
    const bool turns = trd_turns(tiling->context, &tiling->cuts, axis);
    int32_t *at = tiling->cuts.at[axis];
    const int32_t slab = at_heaviest ? trd_slab_of(tiling, tiling->heaviest, axis)
                                     : trd_random_below(&walk->random, slabs);
    const double share = 0.2 + 0.6 * trd_random_real(&walk->random);
    const int32_t place = at[slab] + (int32_t)(share * (at[slab + 1] - at[slab]) + 0.5);
    const int32_t added = trd_snap(tiling, axis, turns ? place % side : place);
    int32_t cut = trd_random_between(&walk->random, !turns, slabs - 1);
    for (; cut > !turns && at[cut - 1] > added; cut--) {
        at[cut] = at[cut - 1];
    }
    for (; cut < slabs - 1 && at[cut + 1] < added; cut++) {
        at[cut] = at[cut + 1];
    }
    at[cut] = added;
}

static bool one_in(walker *walk, int chances)
{
    return trd_random_below(&walk->random, chances) == 0;
}

/* Some kicks move no cut: the descent is random too, and may end better from the same plan. */
static void kick(walker *walk)
{
    trd_tiling *tiling = &walk->tiling;
    const trd_tiling_context *context = tiling->context;
    const bool at_heaviest = one_in(walk, 3);
    const bool all_axes = one_in(walk, 4);
    int chosen = trd_random_below(&walk->random, context->axes);
    while (!trd_is_cut(context, &tiling->cuts, chosen)) {
        chosen = trd_random_below(&walk->random, context->axes);
    }
    for (int axis = 0; axis < context->axes && !one_in(walk, 3); axis++) {
        if (trd_is_cut(context, &tiling->cuts, axis) && (all_axes || axis == chosen)) {
            move_cut(walk, axis, at_heaviest);
        }
    }
    trd_tidy(context, &tiling->cuts);
    tiling->best.score = trd_no_score();
    trd_measure(tiling);
    if (one_in(walk, 3)) {
        trd_even_out(tiling, EVENING_STEPS / 2, walk->pool);
    }
}

static void start(walker *walk, int kind)
{
    static const double blends[] = {1, 0.5, 1, 0};
    trd_tiling *tiling = &walk->tiling;
    const bool fixed = kind < TRD_COUNT(blends);
    trd_start_blended(tiling, fixed ? blends[kind] : trd_random_real(&walk->random),
                      fixed ? NULL : &walk->random);
    bool one_scan = false; /* where Nicol's method is all but exact */
    for (int axis = 0; axis < tiling->context->axes; axis++) {
        one_scan |= tiling->cuts.slabs[axis] == tiling->tiles;
    }
    if (kind % 4 >= 2 || one_scan) {
        trd_recut_axes(tiling, walk->pool);
    } else if (kind % 4 == 0) {
        trd_even_out(tiling, EVENING_STEPS, walk->pool);
    }
}

static void iterate(walker *walk, trd_candidate *best, trd_candidate *current)
{
    trd_tiling *tiling = &walk->tiling;
    const trd_tiling_context *context = tiling->context;
    const double work = (double)tiling->budget->left;
    trd_keep_better(context, current, best);
    while (trd_budget_left(tiling->budget) && !trd_meets_bound(context, &best->score)) {
        trd_cuts_copy(context->axes, &tiling->cuts, &current->cuts);
        trd_measure(tiling);
        kick(walk);
        descend(walk, first_depth / (1 << trd_random_below(&walk->random, 4)));
        trd_keep_better(context, best, &tiling->best);
        const double slack = first_slack * (double)tiling->budget->left / work;
        const trd_score held = current->score;
        current->score.value *= 1 + 1e-12 + slack * trd_random_real(&walk->random);
        if (!trd_keep_better(context, current, &tiling->best)) {
            current->score = held;
        }
    }
}

void trd_improve(const trd_tiling_attempt *attempt, trd_candidate *candidate, trd_pool *pool)
{
    const trd_tiling_context *context = attempt->context;
    trd_run *run = context->search->run;
    trd_budget budget = trd_budget_new(run, HUGE_VAL);
    walker walk = {.tiling = trd_tiling_new(context, candidate->cuts.slabs, &budget, pool),
                   .random = attempt->random,
                   .pool = pool};
    trd_tiling *tiling = &walk.tiling;
    trd_candidate current = trd_candidate_new(context, candidate->cuts.slabs, pool);
    walk.shifter = trd_shifter_new(tiling, &walk.random, pool);
    walk.multiplier = TRD_NEW(pool, tiling->tiles, double);
    if (pool->failed) {
        return;
    }
    tiling->coarse = attempt->coarse;
    const bool fresh = candidate->score.excess == HUGE_VAL;
    if (candidate->cuts.at[0][1] == 0) {
        start(&walk, attempt->start);
    } else {
        trd_cuts_copy(context->axes, &tiling->cuts, &candidate->cuts);
        trd_tidy(context, &tiling->cuts);
        trd_measure(tiling);
    }
    descend(&walk, fresh ? first_depth : first_depth / 20);
    trd_keep_better(context, candidate, &tiling->best);
    if (tiling->tiles > 1 && !run->stopped) {
        budget = trd_budget_new(run, attempt->work);
        iterate(&walk, candidate, &current);
    }
}
