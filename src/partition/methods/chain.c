/* Bisection on the cost. For a given limit, one pass per stage finds every position at which that
 * stage can end, so no plan within the limit is missed. A greedy pass would miss some: a longer
 * stage may have a lighter edge at its end, and may leave a later one without work. */
#include "partition/methods/chain.h"

#include <math.h>

#include "partition/bounds/bounds.h"

enum { UNREACHED = -1, MOST_STATES = 1 << 26 };

typedef struct chain {
    trd_search *search;
    int32_t side;
    int32_t stages;
    trd_prefix *prefix; /* at each position */
    int64_t *working;   /* the layers with work before it */
    int32_t *start;     /* per stage and end, a start that keeps to the limit, or UNREACHED */
    int32_t *queue;
} chain;

int64_t trd_layers_with_work(const trd_problem *problem, int64_t first, int64_t end)
{
    int64_t count = 0;
    for (int64_t cell = first; cell < end; cell++) {
        count += trd_problem_weight(problem, cell) > 0;
    }
    return count;
}

static int32_t *starts_of(const chain *work, int32_t stage)
{
    return work->start + (int64_t)stage * (work->side + 1);
}

/* Both of these, once true, stay so as the end moves on. */
static bool is_long_enough(const chain *work, int32_t start, int32_t end)
{
    return work->working[start] < work->working[end] &&
           trd_wide_enough(work->search->sums, 0, start, end);
}

static bool is_too_long(const chain *work, int32_t stage, int32_t start, int32_t end)
{
    return work->prefix[end].cells - work->prefix[start].cells >
               trd_cap_of(work->search->request, stage) ||
           trd_oversize(work->search->sums, 0, start, end) > 0;
}

/* A load is its end's term less its start's. The queue holds the starts that are allowed, with
 * falling terms, so the first gives the least load. Returns the least load above the limit. */
static double extend(const chain *work, int32_t stage, double limit)
{
    const double slowness = 1 / trd_speed_of(&work->search->request->problem, stage);
    const int32_t *before = stage > 0 ? starts_of(work, stage - 1) : NULL;
    const trd_prefix *prefix = work->prefix;
    int32_t *start = starts_of(work, stage);
    int32_t *queue = work->queue;
    double refused = HUGE_VAL;
    for (int32_t end = 0, next = 0, head = 0, tail = 0; end <= work->side; end++) {
        for (; next < end && is_long_enough(work, next, end); next++) {
            if (before != NULL ? before[next] == UNREACHED : next > 0) {
                continue;
            }
            const double term = trd_start_term(&prefix[next], slowness);
            while (tail > head && trd_start_term(&prefix[queue[tail - 1]], slowness) <= term) {
                tail--;
            }
            queue[tail++] = next;
        }
        while (head < tail && is_too_long(work, stage, queue[head], end)) {
            head++;
        }
        start[end] = UNREACHED;
        if (head < tail) {
            const trd_prefix *first = &prefix[queue[head]];
            const trd_content content = {.weight = prefix[end].weight - first->weight,
                                         .halo = prefix[end].face + first->face};
            const double load = trd_load(work->search->request, content, stage);
            start[end] = load <= limit ? queue[head] : UNREACHED;
            refused = load <= limit ? refused : fmin(refused, load);
        }
    }
    return refused;
}

/* Fills in `cuts` if a plan keeps to the limit. Otherwise none keeps to any limit below `*least`,
 * since the passes would go just as they did. */
static bool try_limit(const chain *work, double limit, int32_t *cuts, double *least)
{
    double refused = HUGE_VAL;
    for (int32_t stage = 0; stage < work->stages; stage++) {
        refused = fmin(refused, extend(work, stage, limit));
    }
    if (starts_of(work, work->stages - 1)[work->side] == UNREACHED) {
        *least = refused;
        return false;
    }
    cuts[work->stages] = work->side;
    for (int32_t stage = work->stages - 1; stage >= 0; stage--) {
        cuts[stage] = starts_of(work, stage)[cuts[stage + 1]];
    }
    return true;
}

/* Infinite if the cuts break a rule. */
static double cost_of(const chain *work, const int32_t *cuts)
{
    double cost = 0;
    for (int32_t stage = 0; stage < work->stages; stage++) {
        const trd_box box = {{cuts[stage]}, {cuts[stage + 1]}};
        if (box.high[0] > work->side || !is_long_enough(work, box.low[0], box.high[0]) ||
            is_too_long(work, stage, box.low[0], box.high[0])) {
            return HUGE_VAL;
        }
        const trd_content content = trd_box_content(work->search->sums, &box);
        cost = trd_cost_with(cost, trd_load(work->search->request, content, stage));
    }
    return cost;
}

/* The earlier plan stays unless the best one gains more than it takes to move the layers. */
static bool keeps_earlier(const chain *work, const int32_t *cuts, double cost)
{
    const trd_search *search = work->search;
    const int32_t *earlier = search->earlier->cuts.at[0];
    double moved = work->prefix[work->side].weight;
    for (int32_t stage = 0; stage < work->stages; stage++) {
        const int32_t low = TRD_MAX(cuts[stage], earlier[stage]);
        const int32_t high = TRD_MIN(cuts[stage + 1], earlier[stage + 1]);
        moved -= low < high ? work->prefix[high].weight - work->prefix[low].weight : 0;
    }
    return cost_of(work, earlier) <= trd_objective_value(search->objective, cost, moved);
}

static void measure_layers(const chain *work)
{
    const trd_prefix_sums *sums = work->search->sums;
    const trd_box whole = trd_whole_box(&sums->lattice);
    trd_axis_scan scan;
    trd_scan_open(&scan, sums, &whole, 0);
    const int64_t depth = sums->request->problem.geometry.cells / sums->axis[0].length;
    for (int32_t at = 0; at <= work->side; at++) {
        work->prefix[at] = trd_prefix_at(&scan, at);
        if (at > 0) {
            work->working[at] =
                work->working[at - 1] + trd_layers_with_work(&sums->request->problem,
                                                             trd_position(sums, 0, at - 1) * depth,
                                                             trd_position(sums, 0, at) * depth);
        }
    }
}

static toroid_status find_best(const chain *work, trd_cuts *cuts, toroid_error *error)
{
    trd_search *search = work->search;
    const trd_request *request = search->request;
    double least = 0;
    if (!try_limit(work, HUGE_VAL, cuts->at[0], &least)) {
        const trd_label limits = trd_limits_label(request, true);
        return TRD_REFUSE(error, "no %" PRId32 " stages each have work%s%s", work->stages,
                          limits.text[0] != '\0' ? " and keep to " : "", limits.text);
    }
    double cost = cost_of(work, cuts->at[0]);
    while (least < cost * (1 - 1e-13) && !trd_run_poll(search->run)) {
        if (try_limit(work, least + (cost - least) / 2, cuts->at[0], &least)) {
            cost = cost_of(work, cuts->at[0]);
            trd_note_cost(search, cost);
        }
    }
    /* With speeds the terms round, so a start may be chosen whose load is not quite the least. */
    const double greatest_term =
        work->prefix[work->side].weight / trd_speeds_of(request).slowest + cost;
    const double rounding = request->problem.speed != NULL ? 1e-15 * greatest_term : 0;
    trd_bound_raise(&search->bound, &request->problem, fmin(least, cost) - rounding,
                    "every way to cut the chain", true);
    if (search->earlier != NULL && keeps_earlier(work, cuts->at[0], cost)) {
        trd_cuts_copy(1, cuts, &search->earlier->cuts);
    }
    return TOROID_OK;
}

toroid_status trd_search_chain(trd_search *search, toroid_error *error)
{
    trd_pool *pool = search->pool;
    chain work = {
        .search = search, .side = search->sums->lattice.side[0], .stages = search->request->parts};
    const int64_t positions = (int64_t)work.side + 1;
    if (positions * work.stages > MOST_STATES) {
        return TRD_REFUSE(error,
                          "the layers times the stages must be below %d; join layers with --block",
                          MOST_STATES);
    }
    work.prefix = TRD_NEW(pool, positions, trd_prefix);
    work.working = TRD_NEW(pool, positions, int64_t);
    work.start = TRD_NEW(pool, positions * work.stages, int32_t);
    work.queue = TRD_NEW(pool, positions, int32_t);
    trd_cuts cuts = trd_cuts_new(1, &work.stages, pool);
    TRD_TRY(trd_pool_check(pool, "the stages", error));
    measure_layers(&work);
    TRD_TRY(find_best(&work, &cuts, error));
    search->layout = trd_layout_of_cuts(1, &cuts, NULL, pool);
    return trd_pool_check(pool, "the plan", error);
}
