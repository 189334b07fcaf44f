/* Plans from scratch, by two searches that suit different grids: bisection with look-ahead, and
 * jagged strips. Each try is a task with its own budget, so the threads cannot change the plan. */
#include <math.h>

#include "base/random.h"
#include "partition/methods/boxes/bottleneck.h"
#include "partition/methods/boxes/incumbent.h"
#include "partition/methods/boxes/lookahead.h"

enum { MOST_HUNTS = 48, MOST_TREES = 16 };

typedef struct field {
    trd_contest *contest;
    trd_estimator estimator;
    int hunt_count;
    int tree_count;
    trd_hunt hunts[MOST_HUNTS];
    trd_box *trees[MOST_TREES];
} field;

/* Root 0 is the lattice. The others start part of the way round the axes that may wrap. */
static trd_box root_of(const trd_search *search, int index)
{
    const trd_table *table = search->table;
    trd_box root = trd_whole_box(&table->lattice);
    trd_random random = trd_random_new(search->run->seed, (uint64_t)index);
    for (int axis = 0; axis < table->lattice.axes && index > 0; axis++) {
        if (table->axis[axis].wraps) {
            root.low[axis] = trd_random_below(&random, table->lattice.side[axis]);
            root.high[axis] += root.low[axis];
        }
    }
    return root;
}

/* All orders of up to three axes; beyond that, each rotation forward and backward. */
static int order_count(int axes)
{
    return axes <= 2 ? axes : 2 * axes;
}

static void fill_order(int axes, int index, int *order)
{
    for (int level = 0; level < axes; level++) {
        order[level] = (index + (index < axes ? level : axes - level)) % axes;
    }
}

/* Work grows with the parts, but more slowly, so that a large plan gets a narrower search. */
static double work_for(const trd_search *search, double base)
{
    return base * (1 + search->request->parts / 2048.0);
}

/* Look-ahead takes time in proportion to the parts and to the square of the levels that it spans.
 */
static trd_outlook outlook_for(const trd_search *search, int tree)
{
    const trd_run *run = search->run;
    const bool many = search->request->parts > trd_by_effort(run, 4096, 4096, 65536);
    const int32_t largest = many ? 256 : INT32_MAX;
    if (run->effort == TRD_FAST) {
        return (trd_outlook){4, 8, {largest, 0}};
    }
    return (trd_outlook){
        12 + 4 * (tree % 4), 40, {largest, run->effort == TRD_NORMAL ? 128 : 4096}};
}

static void grow_tree(const field *all, int tree, trd_pool *scratch)
{
    const trd_search *search = all->contest->search;
    const trd_region root = {root_of(search, tree), 0, search->request->parts};
    const trd_outlook outlook = outlook_for(search, tree);
    trd_budget budget =
        trd_budget_new(search->run, work_for(search, trd_by_effort(search->run, 1.2e6, 1e6, 1e8)));
    trd_node *nodes = TRD_NEW(scratch, root.parts, trd_node);
    if (nodes != NULL) {
        trd_greedy_tree(&all->estimator, &root, nodes);
        trd_improve_tree(&all->estimator, &root, &outlook, search->bound.value, &budget, scratch,
                         nodes);
        trd_tree_boxes(&root, nodes, all->trees[tree]);
    }
}

static trd_budget hunt_budget(const trd_search *search)
{
    /* For the method jagged, strips also get the work that the trees would have had. */
    const double normal = trd_wants_jagged(search->request) ? 1.5e7 : 3.5e6;
    return trd_budget_new(search->run,
                          work_for(search, trd_by_effort(search->run, 1e6, normal, 2e8)));
}

static void sample_order(void *context, int64_t task, trd_pool *scratch)
{
    field *all = context;
    trd_budget budget = hunt_budget(all->contest->search);
    trd_hunt_once(&all->estimator, &budget, scratch, &all->hunts[task]);
}

static void run_try(void *context, int64_t task, trd_pool *scratch)
{
    field *all = context;
    const trd_search *search = all->contest->search;
    if (task < all->hunt_count) {
        trd_budget budget = hunt_budget(search);
        trd_hunt_down(&all->estimator, trd_by_effort(search->run, 3e-3, 3e-4, 1e-6), &budget,
                      scratch, &all->hunts[task]);
    } else {
        grow_tree(all, (int)task - all->hunt_count, scratch);
    }
}

/* Keeps the orders and roots that needed the fewest boxes at one threshold. */
static void keep_promising(field *all, int kept)
{
    const trd_search *search = all->contest->search;
    if (all->hunt_count <= kept) {
        return;
    }
    trd_run_tasks(search->run, all->hunt_count, sample_order, all, search->pool);
    for (int at = 1; at < all->hunt_count; at++) {
        const trd_hunt hunt = all->hunts[at];
        int to = at;
        for (; to > 0 && all->hunts[to - 1].count > hunt.count; to--) {
            all->hunts[to] = all->hunts[to - 1];
        }
        all->hunts[to] = hunt;
    }
    all->hunt_count = kept;
}

static void list_tries(field *all, trd_pool *pool)
{
    const trd_contest *contest = all->contest;
    const trd_search *search = contest->search;
    const trd_request *request = search->request;
    const int axes = search->table->lattice.axes;
    const bool jagged = trd_wants_jagged(request);
    /* Bisection may overfill a part, and is not exact along a single axis. */
    const bool needs_strips = jagged || isfinite(request->max_cells) || axes == 1;
    /* It also suffers from coarse blocks, on which strips take little time. */
    const bool coarse = search->table->lattice.cells <= request->problem.geometry.cells / 16;
    const int roots = request->wrap ? (int)trd_by_effort(search->run, 2, 4, 16) : 1;
    if (needs_strips || coarse || search->run->effort != TRD_FAST) {
        all->hunt_count = TRD_MIN(roots * order_count(axes), MOST_HUNTS);
    }
    for (int at = 0; at < all->hunt_count; at++) {
        const double least = search->bound.value;
        all->hunts[at] = (trd_hunt){.root = root_of(search, at / order_count(axes)),
                                    .bound = least,
                                    .threshold = fmin((least + contest->cost) / 2, 1.5 * least),
                                    .cost = HUGE_VAL,
                                    .boxes = TRD_NEW(pool, request->parts, trd_box)};
        fill_order(axes, at % order_count(axes), all->hunts[at].order);
    }
    all->tree_count = jagged ? 0 : TRD_MAX(roots, (int)trd_by_effort(search->run, 1, 2, 4));
    for (int at = 0; at < all->tree_count; at++) {
        all->trees[at] = TRD_NEW(pool, request->parts, trd_box);
    }
}

/* One pass down a tree each. With tight limits, these may be the only valid plans. */
static void enter_first_plans(trd_contest *contest, trd_pool *pool)
{
    const trd_search *search = contest->search;
    const int axes = search->table->lattice.axes;
    const trd_region root = {root_of(search, 0), 0, search->request->parts};
    trd_node *nodes = TRD_NEW(pool, root.parts, trd_node);
    trd_box *boxes = TRD_NEW(pool, root.parts, trd_box);
    if (pool->failed) {
        return;
    }
    trd_estimator estimator = contest->estimator;
    estimator.cell_rate = trd_cell_rate(contest);
    if (!trd_wants_jagged(search->request)) {
        trd_greedy_tree(&estimator, &root, nodes);
        trd_tree_boxes(&root, nodes, boxes);
        trd_enter(contest, boxes, -1);
    }
    for (int index = 0; index < axes; index++) {
        int order[TRD_AXES];
        fill_order(axes, index, order);
        trd_jagged_tree(&estimator, &root, order, nodes);
        trd_tree_boxes(&root, nodes, boxes);
        trd_enter(contest, boxes, order[axes - 1]);
    }
}

static void run_tries(field *all, trd_pool *pool)
{
    trd_contest *contest = all->contest;
    const trd_search *search = contest->search;
    all->estimator.cell_rate = trd_cell_rate(contest);
    list_tries(all, pool);
    if (pool->failed) {
        return;
    }
    keep_promising(all, (int)trd_by_effort(search->run, 2, 2, 8));
    trd_run_tasks(search->run, all->hunt_count + all->tree_count, run_try, all, pool);
    for (int at = 0; at < all->tree_count && !pool->failed; at++) {
        trd_enter(contest, all->trees[at], -1);
    }
    for (int at = 0; at < all->hunt_count; at++) {
        trd_hunt *hunt = &all->hunts[at];
        if (isfinite(hunt->cost)) {
            trd_enter(contest, hunt->boxes, hunt->order[search->table->lattice.axes - 1]);
        }
    }
}

void trd_enter_fresh_plans(trd_contest *contest)
{
    trd_pool pool = {0};
    field all = {.contest = contest, .estimator = contest->estimator};
    enter_first_plans(contest, &pool);
    if (!trd_contest_won(contest)) {
        run_tries(&all, &pool);
    }
    trd_pool_close(&pool, contest->search->pool);
}
