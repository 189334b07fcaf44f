/* Plans that start from the cuts of another: the best so far, or the one being rebalanced. */
#include <math.h>
#include <string.h>

#include "partition/methods/boxes/incumbent.h"
#include "partition/methods/boxes/lookahead.h"
#include "partition/methods/boxes/recover.h"

typedef struct workshop {
    trd_contest *contest;
    trd_pool pool;
    trd_tree tree;
    trd_node *nodes; /* a copy to work on */
    trd_box *leaves;
    trd_box *boxes;
} workshop;

static void reset_nodes(workshop *work)
{
    memcpy(work->nodes, work->tree.nodes, (size_t)work->tree.root.parts * sizeof *work->nodes);
}

static bool open_workshop(workshop *work, trd_contest *contest, const trd_box *boxes)
{
    const int32_t parts = contest->search->request->parts;
    *work = (workshop){.contest = contest};
    work->nodes = TRD_NEW(&work->pool, parts, trd_node);
    work->leaves = TRD_NEW(&work->pool, parts, trd_box);
    work->boxes = TRD_NEW(&work->pool, parts, trd_box);
    if (!trd_recover_tree(contest->search->table, boxes, &work->pool, &work->tree)) {
        return false;
    }
    work->tree.estimator.cell_rate = trd_cell_rate(contest);
    reset_nodes(work);
    return true;
}

static void enter_nodes(workshop *work)
{
    trd_boxes_by_part(&work->tree, work->nodes, work->leaves, work->boxes);
    trd_enter(work->contest, work->boxes, -1);
}

/* Splits small regions anew. The result is no longer jagged. */
static void enter_improved(workshop *work, const trd_outlook *outlook, double target, double effort)
{
    trd_budget budget = trd_budget_new(work->contest->search->run, effort);
    trd_pool scratch = {0};
    trd_weigh_tree(&work->tree.estimator, &work->tree.root, work->nodes);
    trd_improve_tree(&work->tree.estimator, &work->tree.root, outlook, target, &budget, &scratch,
                     work->nodes);
    trd_pool_close(&scratch, &work->pool);
    enter_nodes(work);
}

void trd_polish_winner(trd_contest *contest)
{
    const trd_search *search = contest->search;
    const trd_outlook outlook = {16, 40, {256, search->run->effort == TRD_THOROUGH ? 256 : 32}};
    workshop work;
    if (open_workshop(&work, contest, contest->best)) {
        enter_improved(&work, &outlook, search->bound.value,
                       trd_by_effort(search->run, 0, 3e5, 1e8));
    }
    trd_pool_close(&work.pool, search->pool);
}

/* The lower the target, the lighter the plan and the more it moves; the contest picks the trade. */
static void slide_to_targets(workshop *work)
{
    const trd_search *search = work->contest->search;
    const trd_tree *tree = &work->tree;
    const double least = search->bound.value;
    const double most = trd_weigh_tree(&tree->estimator, &tree->root, work->nodes);
    const int steps = (int)trd_by_effort(search->run, 6, 20, 60);
    enter_nodes(work);
    for (int step = 0; step < steps && !trd_run_poll(search->run); step++) {
        const double share = (double)step / steps;
        const double target = least + (most - least) * share * share;
        reset_nodes(work);
        if (!trd_slide_cuts(&tree->estimator, &tree->root, target, work->nodes)) {
            continue;
        }
        enter_nodes(work);
        for (int32_t largest = 4; largest <= 64 && !trd_wants_jagged(search->request);
             largest *= 4) {
            const trd_outlook outlook = {6, 12, {largest, 0}};
            enter_improved(work, &outlook, target, 2e3 * tree->root.parts);
        }
    }
}

void trd_enter_slid_plans(trd_contest *contest)
{
    workshop work;
    if (open_workshop(&work, contest, contest->search->earlier->boxes)) {
        slide_to_targets(&work);
    }
    trd_pool_close(&work.pool, contest->search->pool);
}

/* Blends what each part now pays for its neighbours into `extra_sum`. */
static bool charge_neighbours(workshop *work, double blend, double *extra_sum)
{
    const trd_table *table = work->tree.estimator.table;
    const trd_problem *problem = &table->request->problem;
    trd_pool scratch = {0};
    trd_loads loads;
    const bool known = trd_loads_of_boxes(table, work->boxes, &scratch, &loads);
    double sum = 0;
    for (int32_t leaf = 0; leaf < work->tree.root.parts && known; leaf++) {
        sum += loads.parts[work->tree.part_of_leaf[leaf]].neighbours * problem->neighbour_cost *
               problem->scale;
        extra_sum[leaf + 1] += blend * (sum - extra_sum[leaf + 1]);
    }
    trd_pool_close(&scratch, &work->pool);
    return known;
}

/* Parts with many neighbours shrink. That changes who borders whom, so the charges are averaged. */
static void slide_for_neighbours(workshop *work)
{
    const trd_search *search = work->contest->search;
    trd_tree *tree = &work->tree;
    double *extra_sum = TRD_NEW(&work->pool, tree->root.parts + 1, double);
    const int rounds = (int)trd_by_effort(search->run, 2, 8, 32);
    memcpy(work->boxes, work->contest->best, (size_t)tree->root.parts * sizeof *work->boxes);
    tree->estimator.extra_sum = extra_sum;
    for (int round = 0; round < rounds && extra_sum != NULL && !trd_run_poll(search->run);
         round++) {
        if (!charge_neighbours(work, 2.0 / (round + 2), extra_sum) ||
            !trd_slide_cuts(&tree->estimator, &tree->root, 0, work->nodes)) {
            return;
        }
        enter_nodes(work);
    }
}

void trd_enter_for_few_neighbours(trd_contest *contest)
{
    workshop work;
    if (open_workshop(&work, contest, contest->best)) {
        slide_for_neighbours(&work);
    }
    trd_pool_close(&work.pool, contest->search->pool);
}
