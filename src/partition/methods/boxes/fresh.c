/* Plans from scratch, by two searches that suit different grids: bisection with look-ahead, and
 * jagged strips. Each try is a task with its own budget, so the threads cannot change the plan. */
#include <math.h>

#include "base/random.h"
#include "partition/methods/boxes/bottleneck.h"
#include "partition/methods/boxes/incumbent.h"
#include "partition/methods/boxes/lookahead.h"

enum { MOST_BOTTLENECKS = 48, MOST_TREES = 16 };

typedef struct tries {
    trd_incumbent *incumbent;
    trd_estimator estimator;
    int bottleneck_count;
    int tree_count;
    trd_bottleneck_search bottlenecks[MOST_BOTTLENECKS];
    trd_box *trees[MOST_TREES];
} tries;

/* Root 0 is the lattice. The others start part of the way round the axes that may wrap. */
static trd_box root_of(const trd_search *search, int index)
{
    const trd_prefix_sums *sums = search->sums;
    trd_box root = trd_whole_box(&sums->lattice);
    trd_random random = trd_random_new(search->run->seed, (uint64_t)index);
    for (int axis = 0; axis < sums->lattice.axes && index > 0; axis++) {
        if (sums->axis[axis].wraps) {
            root.low[axis] = trd_random_below(&random, sums->lattice.side[axis]);
            root.high[axis] += root.low[axis];
        }
    }
    return root;
}

/* All orders of up to three axes; beyond that, each rotation forward and backward. With "strips",
 * only those that start with its axis. */
static int order_count(const trd_prefix_sums *sums)
{
    const int axes = sums->lattice.axes;
    return (trd_strips_axis(sums) >= 0 ? 1 : axes) * (axes <= 2 ? 1 : 2);
}

static void fill_order(const trd_prefix_sums *sums, int index, int *order)
{
    const int axes = sums->lattice.axes;
    index = trd_strips_axis(sums) >= 0 ? trd_strips_axis(sums) + index % 2 * axes : index;
    for (int level = 0; level < axes; level++) {
        order[level] = (index + (index < axes ? level : axes - level)) % axes;
    }
}

/* Work grows with the parts, but more slowly, so that a large plan gets a narrower search. A step
 * takes several times as long with ghosts or land, so there are fewer. */
static double work_for(const trd_search *search, double base)
{
    const double step = search->sums->cells != NULL ? trd_by_effort(search->run, 6, 3, 3) : 1;
    return base * (1 + search->request->parts / 2048.0) / step;
}

/* Look-ahead takes time in proportion to the parts and to the square of the levels that it spans.
 */
static trd_lookahead_limits limits_for(const trd_search *search, int tree)
{
    const trd_run *run = search->run;
    const bool many = search->request->parts > trd_by_effort(run, 4096, 4096, 65536);
    const int32_t largest = many ? 256 : INT32_MAX;
    if (run->effort == TRD_FAST) {
        return (trd_lookahead_limits){4, 8, {largest, 0}};
    }
    return (trd_lookahead_limits){
        12 + 4 * (tree % 4), 40, {largest, run->effort == TRD_NORMAL ? 128 : 4096}};
}

static void grow_tree(const tries *all, int tree, trd_pool *scratch)
{
    const trd_search *search = all->incumbent->search;
    const trd_box_region root = {root_of(search, tree), 0, search->request->parts};
    const trd_lookahead_limits limits = limits_for(search, tree);
    /* The land that boxes will cover is hard to estimate, so bisection seldom beats strips there.
     */
    const double share = all->estimator.reshapes && search->request->problem.counts_land ? 0.2 : 1;
    trd_budget budget = trd_budget_new(
        search->run, share * work_for(search, trd_by_effort(search->run, 1.2e6, 1e6, 1e8)));
    trd_tree_node *nodes = TRD_NEW(scratch, root.parts, trd_tree_node);
    if (nodes != NULL) {
        trd_greedy_tree(&all->estimator, &root, nodes);
        trd_improve_tree(&all->estimator, &root, &limits, search->bound.value, &budget, scratch,
                         nodes);
        trd_tree_boxes(&root, nodes, all->trees[tree]);
    }
}

static trd_budget bottleneck_budget(const trd_search *search)
{
    /* For the method jagged, strips also get the work that the trees would have had. */
    const double normal = trd_wants_jagged(search->request) ? 1.5e7 : 3.5e6;
    return trd_budget_new(search->run,
                          work_for(search, trd_by_effort(search->run, 1e6, normal, 2e8)));
}

static void sample_order(void *context, int64_t task, trd_pool *scratch)
{
    tries *all = context;
    trd_budget budget = bottleneck_budget(all->incumbent->search);
    trd_try_bottleneck(&all->estimator, &budget, scratch, &all->bottlenecks[task]);
}

static void run_try(void *context, int64_t task, trd_pool *scratch)
{
    tries *all = context;
    const trd_search *search = all->incumbent->search;
    if (task < all->bottleneck_count) {
        trd_budget budget = bottleneck_budget(search);
        trd_lower_bottleneck(&all->estimator, trd_by_effort(search->run, 3e-3, 3e-4, 1e-6), &budget,
                             scratch, &all->bottlenecks[task]);
    } else {
        grow_tree(all, (int)task - all->bottleneck_count, scratch);
    }
}

/* Keeps the orders and roots that needed the fewest boxes at one threshold. */
static void keep_promising(tries *all, int kept)
{
    const trd_search *search = all->incumbent->search;
    if (all->bottleneck_count <= kept) {
        return;
    }
    trd_run_tasks(search->run, all->bottleneck_count, sample_order, all, search->pool);
    for (int at = 1; at < all->bottleneck_count; at++) {
        const trd_bottleneck_search bottleneck = all->bottlenecks[at];
        int to = at;
        for (; to > 0 && all->bottlenecks[to - 1].count > bottleneck.count; to--) {
            all->bottlenecks[to] = all->bottlenecks[to - 1];
        }
        all->bottlenecks[to] = bottleneck;
    }
    all->bottleneck_count = kept;
}

static void list_tries(tries *all, trd_pool *pool)
{
    const trd_incumbent *incumbent = all->incumbent;
    const trd_search *search = incumbent->search;
    const trd_request *request = search->request;
    const int axes = search->sums->lattice.axes;
    const bool jagged = trd_wants_jagged(request);
    /* Bisection may overfill a part, misjudges boxes that are trimmed, and is not exact along a
     * single axis. */
    const bool needs_strips =
        jagged || isfinite(request->max_cells) || all->estimator.reshapes || axes == 1;
    /* It also suffers from coarse blocks, on which strips take little time. */
    const bool coarse = search->sums->lattice.cells <= request->problem.geometry.cells / 16;
    const int roots = request->wrap ? (int)trd_by_effort(search->run, 2, 4, 16) : 1;
    if (needs_strips || coarse || search->run->effort != TRD_FAST) {
        all->bottleneck_count = TRD_MIN(roots * order_count(search->sums), MOST_BOTTLENECKS);
    }
    for (int at = 0; at < all->bottleneck_count; at++) {
        const double least = search->bound.value;
        all->bottlenecks[at] =
            (trd_bottleneck_search){.root = root_of(search, at / order_count(search->sums)),
                                    .bound = least,
                                    .threshold = fmin((least + incumbent->cost) / 2, 1.5 * least),
                                    .cost = HUGE_VAL,
                                    .boxes = TRD_NEW(pool, request->parts, trd_box)};
        fill_order(search->sums, at % order_count(search->sums), all->bottlenecks[at].order);
    }
    all->tree_count = jagged ? 0 : TRD_MAX(roots, (int)trd_by_effort(search->run, 1, 2, 4));
    for (int at = 0; at < all->tree_count; at++) {
        all->trees[at] = TRD_NEW(pool, request->parts, trd_box);
    }
}

/* One pass down a tree each. With tight limits, these may be the only valid plans. */
static void offer_first_plans(trd_incumbent *incumbent, trd_pool *pool)
{
    const trd_search *search = incumbent->search;
    const int axes = search->sums->lattice.axes;
    const trd_box_region root = {root_of(search, 0), 0, search->request->parts};
    trd_tree_node *nodes = TRD_NEW(pool, root.parts, trd_tree_node);
    trd_box *boxes = TRD_NEW(pool, root.parts, trd_box);
    if (pool->failed) {
        return;
    }
    trd_estimator estimator = incumbent->estimator;
    estimator.cell_rate = trd_cell_rate(incumbent);
    if (!trd_wants_jagged(search->request)) {
        trd_greedy_tree(&estimator, &root, nodes);
        trd_tree_boxes(&root, nodes, boxes);
        trd_offer_boxes(incumbent, boxes, -1);
    }
    for (int index = 0; index < axes; index++) {
        int order[TRD_AXES];
        fill_order(search->sums, index, order);
        trd_jagged_tree(&estimator, &root, order, nodes);
        trd_tree_boxes(&root, nodes, boxes);
        trd_offer_boxes(incumbent, boxes, order[axes - 1]);
    }
}

static void run_tries(tries *all, trd_pool *pool)
{
    trd_incumbent *incumbent = all->incumbent;
    const trd_search *search = incumbent->search;
    all->estimator.cell_rate = trd_cell_rate(incumbent);
    list_tries(all, pool);
    if (pool->failed) {
        return;
    }
    keep_promising(all, (int)trd_by_effort(search->run, 2, 2, 8));
    trd_run_tasks(search->run, all->bottleneck_count + all->tree_count, run_try, all, pool);
    for (int at = 0; at < all->tree_count && !pool->failed; at++) {
        trd_offer_boxes(incumbent, all->trees[at], -1);
    }
    for (int at = 0; at < all->bottleneck_count; at++) {
        trd_bottleneck_search *bottleneck = &all->bottlenecks[at];
        if (isfinite(bottleneck->cost)) {
            trd_offer_boxes(incumbent, bottleneck->boxes,
                            bottleneck->order[search->sums->lattice.axes - 1]);
        }
    }
}

void trd_offer_fresh_plans(trd_incumbent *incumbent)
{
    trd_pool pool = {0};
    tries all = {.incumbent = incumbent, .estimator = incumbent->estimator};
    offer_first_plans(incumbent, &pool);
    if (!trd_incumbent_meets_bound(incumbent)) {
        run_tries(&all, &pool);
    }
    trd_pool_close(&pool, incumbent->search->pool);
}
