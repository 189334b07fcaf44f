#include "place/exact/exact.h"

#include <math.h>
#include <string.h>

typedef struct exact_search {
    trd_branch branch;
    trd_symmetry symmetry;
    trd_pool *pool;
    double *next; /* (ranks + 1) x processors */
    double bound;
    double ceiling;
    int32_t *best;
    trd_proof proof;
} exact_search;

static bool is_hopeless(const exact_search *s, double bound)
{
    bound = fmax(bound, s->bound);
    return trd_goal_is_whole(s->branch.placing) ? bound > s->ceiling - 1
                                                : bound >= s->ceiling * (1 - TRD_EXACT_SLACK / 2);
}

static void reach_leaf(exact_search *s)
{
    const trd_placing *placing = s->branch.placing;
    const double cost = trd_goal_cost(placing, s->branch.where, s->pool);
    if (cost < s->ceiling) {
        s->ceiling = cost;
        memcpy(s->best, s->branch.where, (size_t)placing->ranks * sizeof *s->best);
        trd_run_note_cost(s->branch.budget->run, cost);
    }
}

/* The processors that the rules leave for a rank are `first` up to the one returned. */
static int32_t choices_end(const exact_search *s, int32_t placed, int32_t *first)
{
    const int32_t rank = s->symmetry.order[placed];
    const int32_t after = s->symmetry.after[rank];
    int32_t end = s->branch.placing->processors;
    for (int32_t room = 0; room < s->symmetry.followers[rank] && end > 0;) {
        room += !s->branch.used[--end];
    }
    *first = after >= 0 ? s->branch.where[after] + 1 : 0;
    return placed == 0 && s->symmetry.first_is_fixed ? 1 : end;
}

static void descend(exact_search *s, int32_t placed)
{
    trd_branch *branch = &s->branch;
    const int32_t processors = branch->placing->processors;
    if (placed == branch->placing->ranks) {
        reach_leaf(s);
        return;
    }
    const int32_t rank = s->symmetry.order[placed];
    double *next = s->next + (int64_t)placed * processors;
    int32_t first = 0;
    const int32_t end = choices_end(s, placed, &first);
    for (int32_t processor = first; processor < end && s->proof.complete; processor++) {
        const int32_t twin = s->symmetry.twin[processor];
        if (branch->used[processor] || (twin >= 0 && !branch->used[twin]) ||
            !trd_may_run_on(&branch->placing->classes, rank, processor) ||
            is_hopeless(s, next[processor])) {
            continue;
        }
        branch->where[rank] = processor;
        branch->used[processor] = 1;
        if (++s->proof.nodes % 1024 == 0) {
            branch->budget->run->nodes += 1024;
        }
        s->proof.complete = trd_spend(branch->budget, 20) && !s->pool->failed;
        if (!is_hopeless(s, branch->bound(branch, placed + 1, next + processors))) {
            descend(s, placed + 1);
        }
        branch->used[processor] = 0;
        branch->where[rank] = -1;
    }
}

trd_proof trd_search_exactly(const trd_placing *placing, trd_budget *budget, double bound,
                             double ceiling, int32_t *where, trd_pool *pool)
{
    static void (*const branchings[])(trd_branch *, trd_pool *) = {
        trd_branch_on_sum, trd_branch_on_bottleneck, trd_branch_on_congestion};
    trd_pool scratch = {0};
    exact_search s = {
        .symmetry = trd_symmetry_of(placing, &scratch),
        .pool = &scratch,
        .next = TRD_NEW(&scratch, (placing->ranks + (int64_t)1) * placing->processors, double),
        .bound = bound,
        .ceiling = ceiling};
    s.best = where;
    s.branch = (trd_branch){.placing = placing,
                            .budget = budget,
                            .order = s.symmetry.order,
                            .where = TRD_NEW(&scratch, placing->ranks, int32_t),
                            .used = TRD_NEW(&scratch, placing->processors, uint8_t)};
    if (!scratch.failed) {
        memset(s.branch.where, -1, (size_t)placing->ranks * sizeof *where);
        branchings[placing->goal](&s.branch, &scratch);
    }
    if (!scratch.failed) {
        s.proof.complete = true;
        descend(&s, 0);
    }
    trd_pool_close(&scratch, pool);
    return s.proof;
}
