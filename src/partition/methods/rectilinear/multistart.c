#include "partition/methods/rectilinear/multistart.h"

#include <string.h>

#include "partition/methods/rectilinear/grids.h"
#include "partition/methods/rectilinear/improve.h"
#include "partition/methods/rectilinear/starts.h"

enum { MOST_TRIALS = 96, FINALISTS = 4, MOST_ROUNDS = 5, LARGE_BAND = 256 };

typedef struct multistart {
    const trd_tiling_context *context;
    trd_pool *pool;
    trd_random random;
    bool coarse;

    int32_t grids[MOST_TRIALS][TRD_AXES]; /* the most promising first */
    double promise[MOST_TRIALS];          /* lower is better */
    int grid_count;
    trd_budget listing;

    trd_candidate trials[MOST_TRIALS + 1]; /* after each round, the best first */
    int count;
    int round;
    double share; /* of work, for each trial in this round */
} multistart;

/* Where land is dropped, grids of many sizes are about as compact, and chance picks among them. */
static bool list_grid(void *data, const int32_t *slabs)
{
    multistart *all = data;
    const double chance = all->context->wet != NULL ? 0.2 * trd_random_real(&all->random) : 0;
    const double promise = trd_oblongness(all->context, slabs) + chance;
    int at = all->grid_count;
    all->grid_count = TRD_MIN(all->grid_count + 1, MOST_TRIALS);
    for (; at > 0 && all->promise[at - 1] > promise; at--) {
        if (at < MOST_TRIALS) {
            all->promise[at] = all->promise[at - 1];
            memcpy(all->grids[at], all->grids[at - 1], sizeof all->grids[at]);
        }
    }
    if (at < MOST_TRIALS) {
        all->promise[at] = promise;
        memcpy(all->grids[at], slabs, sizeof all->grids[at]);
    }
    return trd_spend(&all->listing, 30);
}

/* Unequal tiles stretch over land, so fewer of them are dropped than of the best equal ones. */
static void list_grids(multistart *all, const trd_candidate *seed)
{
    const trd_tiling_context *context = all->context;
    int64_t fewest = context->request->parts;
    int64_t most = fewest;
    if (context->request->drop_land) {
        const int64_t equal =
            seed->cuts.at[0] != NULL ? trd_tile_count(context->axes, seed->cuts.slabs) : fewest;
        fewest = TRD_MIN(fewest, equal) * 19 / 20;
        most = context->wet != NULL ? TRD_MAX(most, equal) * 21 / 20 + 1 : most;
    }
    all->listing = trd_budget_new(context->search->run, 1e8);
    trd_each_grid(context, fewest, TRD_MIN(most, TRD_MOST_PARTS), list_grid, all);
}

/* A small problem has few plans, and gets no more work than they call for. */
static double work_for(const multistart *all, double start_work)
{
    const trd_tiling_context *context = all->context;
    const trd_run *run = context->search->run;
    double plans = all->grid_count;
    for (int axis = 0; axis < context->axes; axis++) {
        const int32_t side = context->sums->lattice.side[axis];
        const int32_t cuts = all->grids[0][axis] - !context->sums->axis[axis].wraps;
        for (int32_t cut = 0; cut < TRD_MIN(cuts, side - cuts) && plans < 1e30; cut++) {
            plans *= (double)(side - cut) / (cut + 1);
        }
    }
    const double descents =
        fmin(fmin(2 * plans, 16 + sqrt(plans)), 4000) * trd_by_effort(run, 0.05, 1, 10);
    return fmin(descents * start_work, trd_by_effort(run, 1e7, 2.5e8, 2.5e9));
}

static void add_trial(multistart *all, int count, const trd_candidate *seed)
{
    const trd_tiling_context *context = all->context;
    const trd_layout *earlier = context->search->earlier;
    for (all->count = 0; all->count < count; all->count++) {
        trd_candidate *trial = &all->trials[all->count];
        *trial = trd_candidate_new(context, all->grids[all->count % all->grid_count], all->pool);
        if (earlier != NULL && all->count % 4 != 1 && !all->pool->failed) {
            trd_cuts_copy(context->axes, &trial->cuts, &earlier->cuts);
            trd_tidy(context, &trial->cuts);
        }
    }
    if (seed->cuts.at[0] != NULL) {
        trd_replace(context, &all->trials[all->count++], seed, all->pool);
    }
}

static void run_trial(void *data, int64_t index, trd_pool *scratch)
{
    multistart *all = data;
    const trd_search *search = all->context->search;
    trd_candidate *trial = &all->trials[index];
    if (index > 0 && trd_run_poll(search->run)) {
        return;
    }
    const uint64_t stream = (uint64_t)((int64_t)all->round * (MOST_TRIALS + 1) + index);
    const trd_tiling_attempt attempt = {.context = all->context,
                                        .random = trd_random_new(search->run->seed, stream),
                                        .coarse = all->coarse,
                                        .start = (int)(index / all->grid_count),
                                        .work = all->share};
    trd_improve(&attempt, trial, scratch);
    if (trial->score.excess == 0 && !all->context->counts_cells) {
        trd_note_cost(search, trial->score.cost);
    }
}

/* False if there is no call for another round. */
static bool run_round(multistart *all, double work)
{
    trd_run *run = all->context->search->run;
    if (all->pool->failed) {
        return false;
    }
    all->share = work / all->count;
    trd_run_tasks(run, all->count, run_trial, all, all->pool);
    all->round++;
    for (int next = 1; next < all->count; next++) {
        const trd_candidate trial = all->trials[next];
        int at = next;
        for (; at > 0 && trd_better(&trial.score, &all->trials[at - 1].score); at--) {
            all->trials[at] = all->trials[at - 1];
        }
        all->trials[at] = trial;
    }
    return !all->pool->failed && !run->stopped &&
           !trd_meets_bound(all->context, &all->trials[0].score);
}

/* Where land is dropped, a slab more or less may use the ranks better. */
static void vary_grid(multistart *all, const trd_candidate *parent, trd_candidate *child)
{
    const trd_tiling_context *context = all->context;
    const double spare = (double)context->request->parts / (double)parent->score.ranks;
    int32_t slabs[TRD_AXES];
    memcpy(slabs, parent->cuts.slabs, sizeof slabs);
    const int grown = context->symmetric ? 0 : trd_random_below(&all->random, context->axes);
    const int shrunk = trd_random_below(&all->random, 2 * context->axes);
    const int32_t room =
        trd_most_slabs(context->sums, grown, 0, context->sums->lattice.side[grown]);
    double growth = spare;
    if (shrunk < context->axes && shrunk != grown && slabs[shrunk] > 1 && !context->symmetric) {
        growth *= slabs[shrunk] / (slabs[shrunk] - 1.0);
        slabs[shrunk]--;
    }
    growth = context->symmetric ? sqrt(growth) : growth;
    const double wanted = slabs[grown] * growth + 1.5 * trd_random_real(&all->random);
    slabs[grown] = (int32_t)TRD_CLAMP(wanted, 1, room);
    slabs[1] = context->symmetric ? slabs[0] : slabs[1];
    if (trd_tile_count(context->axes, slabs) <= TRD_MOST_PARTS) {
        *child = trd_candidate_new(context, slabs, all->pool);
        if (!all->pool->failed) {
            trd_resample(context->axes, &parent->cuts, &child->cuts);
            trd_tidy(context, &child->cuts);
        }
    }
}

static void thin_out(multistart *all, bool last)
{
    const trd_tiling_context *context = all->context;
    const bool varies = context->wet != NULL && !context->request->has_grid && !last;
    const int finalists = varies ? 2 * FINALISTS : FINALISTS;
    all->count = TRD_MIN(all->count, TRD_MAX(finalists, all->count / 4 * 2));
    for (int at = 0; at < all->count / 2 && varies; at++) {
        vary_grid(all, &all->trials[at / 2], &all->trials[all->count - 1 - at]);
    }
}

/* Counting a large matrix at any line is slow, so only the last descent does it. */
static bool is_coarse(const trd_tiling_context *context)
{
    const trd_prefix_sums *sums = context->sums;
    return sums->sparse != NULL && trd_band_entries(sums->sparse) >= LARGE_BAND &&
           sums->axis[0].block == 1 && sums->axis[1].block == 1 && context->search->earlier == NULL;
}

void trd_run_multistart(const trd_tiling_context *context, trd_candidate *best, trd_pool *pool)
{
    const trd_run *run = context->search->run;
    multistart all = {.context = context,
                      .pool = pool,
                      .random = trd_random_new(run->seed, UINT32_MAX),
                      .coarse = is_coarse(context)};
    list_grids(&all, best);
    if (all.grid_count == 0) {
        return;
    }
    const double start_work =
        trd_start_work(context, trd_tile_count(context->axes, all.grids[0]), all.coarse);
    const double work = work_for(&all, start_work);
    const double affordable = work / start_work * (all.grid_count > 1 ? 0.4 : 0.2);
    const double fewest = fmax(trd_by_effort(run, 1, 3, 7), fmin(all.grid_count, 4));
    const int count = (int)TRD_CLAMP(affordable, fewest, MOST_TRIALS);
    add_trial(&all, count, best);
    const double left = work - all.count * start_work;
    const int rounds = (int)TRD_CLAMP(left / start_work / 8, 0, MOST_ROUNDS);
    for (bool going = run_round(&all, 0); going && all.round <= rounds;) {
        thin_out(&all, all.round == rounds);
        going = run_round(&all, left / rounds - all.count * start_work);
    }
    if (all.coarse && !run->stopped) {
        all.coarse = false;
        all.count = TRD_MIN(all.count, 2);
        run_round(&all, 0);
    }
    if (!pool->failed) {
        *best = all.trials[0];
    }
}
