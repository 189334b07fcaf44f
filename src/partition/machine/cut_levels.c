/* Recursive bisection that follows the machine: a region's processors are split only between the
 * groups of the highest level that divides them. All the processors across a cut then cost the
 * same, so each face of a region has one price, and regions can be improved apart.
 *
 * The upper cuts are chosen by greedy trials. A depth-first search then looks for a tree in which
 * every load is below a target, and the target falls as long as it finds one. */
#include <string.h>

#include "partition/machine/level_cuts.h"

enum { FEW_PARTS = 8, STACKED_TREES = 8 };

/* A region of k parts has 2k - 1 nodes, in preorder. */
typedef struct node {
    trd_level_cut cut;
    double cost; /* the largest load; infinite while some part has no valid box */
    double mean;
    double outlook; /* what the cost may come to, once small regions are evened out */
} node;

/* A region that was searched in vain. */
typedef struct failure {
    uint64_t key;
    float target;
    float breadth;
} failure;

typedef struct tree_search {
    trd_level_cutter cutter;
    double breadth; /* the work that a region may take, over the square of its parts */
    double doubt;   /* about how far off an estimate may be, as a share of it */
    node *stack;    /* for trials */
    int64_t room;
    failure *failures; /* by their key; a later one replaces an earlier */
    int64_t failure_slots;
} tree_search;

static const node no_tree = {.cost = HUGE_VAL, .mean = HUGE_VAL, .outlook = HUGE_VAL};

static trd_level_region side_of(const trd_level_cutter *work, const trd_level_region *whole,
                                const trd_level_cut *by, int side)
{
    trd_level_region half = *whole;
    const float price =
        (float)work->surcharge[trd_dividing_level(work->levels, whole->first, whole->parts)];
    *(side == 0 ? &half.box.high[by->axis] : &half.box.low[by->axis]) = by->at;
    half.first += side == 0 ? 0 : by->parts;
    half.parts = side == 0 ? by->parts : whole->parts - by->parts;
    half.surcharge[by->axis][1 - side] = price;
    if (trd_fills_ring(work, &whole->box, by->axis)) {
        half.surcharge[by->axis][side] = price;
    }
    return half;
}

static node *child_of(node *parent, int side)
{
    return parent + (side == 0 ? 1 : 2 * (int64_t)parent->cut.parts);
}

/* Trims the box where land costs something. */
static node weigh_leaf(const trd_level_cutter *work, trd_level_region *leaf)
{
    const trd_request *request = work->sums->request;
    const double speed = trd_shared_speed(work, leaf->first, 1);
    trd_content content = work->estimator.reshapes ? trd_trim(work->sums, speed, &leaf->box)
                                                   : trd_box_content(work->sums, &leaf->box);
    content.halo *= work->cheapest;
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        content.halo += trd_surcharge_across(work, leaf, axis);
    }
    work->budget->left -= work->estimator.reshapes ? 60 : 6;
    const double load = trd_load_at_speed(content, speed);
    const bool valid = content.cells > 0 && content.cells <= request->max_cells;
    return (node){.cost = valid ? load : HUGE_VAL, .mean = load, .outlook = load};
}

static void add_up(node *parent, int32_t parts)
{
    const node *low = child_of(parent, 0);
    const node *high = child_of(parent, 1);
    const double share = (double)parent->cut.parts / parts;
    parent->cost = fmax(low->cost, high->cost);
    parent->mean = share * low->mean + (1 - share) * high->mean;
    const double worse = fmax(low->outlook, high->outlook);
    parent->outlook = parts <= FEW_PARTS ? parent->mean : 0.3 * parent->mean + 0.7 * worse;
}

/* Fills in a tree greedily, below the cut `by` unless that is NULL. Cuts between groups are few and
 * matter most, so they get more choice, and some chance. */
static void grow(const tree_search *work, trd_level_region of, const trd_level_cut *by, node *tree)
{
    trd_level_cut cuts[TRD_LEVEL_CUTS];
    const bool costly = trd_dividing_level(work->cutter.levels, of.first, of.parts) + 1 <
                        work->cutter.levels->count;
    if (of.parts == 1 || (by == NULL && trd_list_level_cuts(&work->cutter, &of, costly ? 5 : 1,
                                                            costly ? work->doubt : 0, cuts) == 0)) {
        *tree = of.parts == 1 ? weigh_leaf(&work->cutter, &of) : no_tree;
        return;
    }
    tree->cut = by != NULL ? *by : cuts[0];
    for (int side = 0; side < 2; side++) {
        grow(work, side_of(&work->cutter, &of, &tree->cut, side), NULL, child_of(tree, side));
    }
    add_up(tree, of.parts);
}

static int64_t nodes_of(const trd_level_region *of)
{
    return 2 * (int64_t)of->parts - 1;
}

static void try_greedily(const tree_search *work, const trd_level_region *of,
                         const trd_level_cut *by, node *tree)
{
    grow(work, *of, by, work->stack);
    if (work->stack->outlook < tree->outlook) {
        memcpy(tree, work->stack, (size_t)nodes_of(of) * sizeof *tree);
    }
}

static void correct_cut(const tree_search *work, const trd_level_region *of, node *tree)
{
    const double found[] = {child_of(tree, 0)->outlook, child_of(tree, 1)->outlook};
    const trd_level_cut moved = trd_rebalance_cut(&work->cutter, of, tree->cut, found);
    if (moved.at != tree->cut.at) {
        try_greedily(work, of, &moved, tree);
    }
}

/* Chooses each cut from the top down, by up to `trials` greedy trees. */
static void choose_upper_cuts(const tree_search *work, const trd_level_region *of, int trials,
                              node *tree)
{
    if (of->parts <= FEW_PARTS || !trd_spend(work->cutter.budget, 1)) {
        return;
    }
    trd_level_cut cuts[TRD_LEVEL_CUTS];
    const int count = trd_list_level_cuts(&work->cutter, of, TRD_LEVEL_SHARES, work->doubt, cuts);
    for (int at = 0; at < TRD_MIN(count, trials); at++) {
        try_greedily(work, of, &cuts[at], tree);
    }
    if (isfinite(tree->outlook)) {
        correct_cut(work, of, tree);
        for (int side = 0; side < 2; side++) {
            const trd_level_region half = side_of(&work->cutter, of, &tree->cut, side);
            choose_upper_cuts(work, &half, trials, child_of(tree, side));
        }
        add_up(tree, of->parts);
    }
}

static bool reach(tree_search *work, const trd_level_region *of, double target, node *tree);

static uint64_t key_of(const trd_level_cutter *work, const trd_level_region *of)
{
    uint64_t key = (uint64_t)of->first << 32 | (uint64_t)of->parts;
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        key = trd_mix(key) + ((uint64_t)of->box.low[axis] << 32 | (uint64_t)of->box.high[axis]);
        key += (uint64_t)(of->surcharge[axis][0] > 0) << 62 | (uint64_t)(of->surcharge[axis][1] > 0)
                                                                  << 63;
    }
    return trd_mix(key);
}

/* Different cuts lead to the same regions, so one without a tree is searched again only for a
 * higher target or with a much wider look. */
static bool reach_unless_failed(tree_search *work, const trd_level_region *of, double target,
                                node *tree)
{
    if (of->parts == 1 || tree->cut.parts > 0) {
        return reach(work, of, target, tree);
    }
    const uint64_t key = key_of(&work->cutter, of);
    failure *slot = &work->failures[key % (uint64_t)work->failure_slots];
    work->cutter.budget->left--;
    if (slot->key == key && (float)target <= slot->target &&
        (of->parts == 2 || work->breadth < 4 * slot->breadth)) {
        return false;
    }
    const bool reached = reach(work, of, target, tree);
    *slot = reached ? *slot : (failure){key, (float)target, (float)work->breadth};
    return reached;
}

/* The side that is the less likely to succeed goes first. */
static bool reach_on_both_sides(tree_search *work, const trd_level_region *of, double target,
                                node *tree)
{
    const int first = tree->cut.estimate[1] > tree->cut.estimate[0];
    bool reached = true;
    for (int turn = 0; turn < 2 && reached; turn++) {
        const trd_level_region half = side_of(&work->cutter, of, &tree->cut, first ^ turn);
        reached = reach_unless_failed(work, &half, target, child_of(tree, first ^ turn));
    }
    add_up(tree, of->parts);
    return reached;
}

/* Copies a tree to a region that has changed, as far as its cuts still fit. */
static void adapt(const trd_level_cutter *work, trd_level_region of, node *from, node *tree)
{
    const trd_level_cut by = from->cut;
    if (of.parts == 1 || by.parts == 0 ||
        by.at < trd_first_end(work->sums, by.axis, of.box.low[by.axis]) ||
        by.at > trd_last_start(work->sums, by.axis, of.box.high[by.axis])) {
        *tree = of.parts == 1 ? weigh_leaf(work, &of) : no_tree;
        return;
    }
    tree->cut = by;
    for (int side = 0; side < 2; side++) {
        adapt(work, side_of(work, &of, &by, side), child_of(from, side), child_of(tree, side));
    }
    add_up(tree, of.parts);
}

/* Searches on from the trial that is on the stack, and keeps it if that succeeds. */
static bool reach_by_trial(tree_search *work, const trd_level_region *of, double target, node *tree)
{
    node *trial = work->stack;
    work->stack += nodes_of(of);
    work->room -= nodes_of(of);
    const bool reached = reach_on_both_sides(work, of, target, trial);
    work->stack -= nodes_of(of);
    work->room += nodes_of(of);
    if (reached) {
        memcpy(tree, trial, (size_t)nodes_of(of) * sizeof *tree);
    }
    return reached;
}

/* Moves the cut a little into the heavier side. Most of the cuts below it can then stay. */
static bool reach_by_shift(tree_search *work, const trd_level_region *of, double target, node *tree)
{
    const trd_level_cut old = tree->cut;
    const node *low = child_of(tree, 0);
    const node *high = child_of(tree, 1);
    const int heavier = high->cost > low->cost;
    if (!isfinite(tree->mean) || (heavier ? low : high)->mean > target) {
        return false;
    }
    const double room = 1 - (heavier ? low : high)->mean / target;
    const double width = of->box.high[old.axis] - of->box.low[old.axis];
    const int32_t shift =
        trd_random_between(work->cutter.random, 1, 1 + (int32_t)(room * width / 4));
    tree->cut.at += heavier ? shift : -shift;
    adapt(&work->cutter, *of, tree, work->stack);
    tree->cut = old;
    node *trial = work->stack;
    if (!isfinite(trial->mean) || child_of(trial, !heavier)->mean > target) {
        return false;
    }
    trial->cut.estimate[0] = child_of(trial, 0)->mean;
    trial->cut.estimate[1] = child_of(trial, 1)->mean;
    return reach_by_trial(work, of, target, tree);
}

/* Brings every load of a region below the target, or leaves its tree no worse than it was. */
static bool reach(tree_search *work, const trd_level_region *of, double target, node *tree)
{
    if (of->parts == 1 && isinf(tree->cost)) {
        trd_level_region leaf = *of;
        *tree = weigh_leaf(&work->cutter, &leaf);
    }
    if (tree->cost < target || of->parts == 1 || !trd_spend(work->cutter.budget, 1)) {
        return tree->cost < target;
    }
    const double stop = (double)work->cutter.budget->left - work->breadth * of->parts * of->parts;
    if (tree->cut.parts > 0 && reach_on_both_sides(work, of, target, tree)) {
        return true;
    }
    if (work->room < nodes_of(of)) {
        return false;
    }
    bool tried = tree->cut.parts > 0;
    if (tried && of->parts > 4 && reach_by_shift(work, of, target, tree)) {
        return true;
    }
    trd_level_cut cuts[TRD_LEVEL_CUTS];
    const double doubt = work->doubt * (of->parts > 4 ? 1 : 0.3);
    /* Many parts seldom share a region evenly, so at first a cut must leave them some room. */
    const double hope = of->parts > 4 ? 0.18 * log(work->breadth / 200) : 0.5;
    const int count = trd_list_level_cuts(&work->cutter, of, TRD_LEVEL_SHARES,
                                          of->parts > 4 ? 0.6 * doubt : 0, cuts);
    for (int at = 0; at < count && !(tried && (double)work->cutter.budget->left < stop); at++) {
        if (trd_estimate_of(&cuts[at]) <= target * (1 + hope * doubt)) {
            work->stack->cut = cuts[at];
            *child_of(work->stack, 0) = *child_of(work->stack, 1) = no_tree;
            if (reach_by_trial(work, of, target, tree)) {
                return true;
            }
            tried = true;
        }
    }
    return false;
}

/* After a failure the search takes a smaller step, and in the end a wider look. */
static void lower_target(tree_search *work, const trd_level_region *all, node *tree)
{
    const double least_step = 0.05 * work->doubt;
    double step = work->doubt;
    while (trd_spend(work->cutter.budget, 1000) && work->breadth < 1e6) {
        if (!reach(work, all, tree->cost * (1 - step), tree)) {
            work->breadth *= step > least_step ? 1 : 1.3;
            step = fmax(step / 2, least_step);
        }
    }
}

static void write_boxes(const trd_level_cutter *work, trd_level_region of, node *tree,
                        trd_box *boxes)
{
    if (of.parts == 1) {
        weigh_leaf(work, &of);
        boxes[of.first] = of.box;
        return;
    }
    for (int side = 0; side < 2; side++) {
        write_boxes(work, side_of(work, &of, &tree->cut, side), child_of(tree, side), boxes);
    }
}

bool trd_cut_by_levels(const trd_prefix_sums *sums, const trd_link_prices *links,
                       const trd_levels *levels, trd_budget *budget, trd_random *random,
                       trd_box *boxes, trd_pool *pool)
{
    const trd_request *request = sums->request;
    const trd_level_region all = {.box = trd_whole_box(&sums->lattice),
                                  .parts = levels->processors};
    tree_search work = {
        .cutter = {.sums = sums,
                   .levels = levels,
                   .estimator = trd_estimator_new(sums, request->problem.speed, pool),
                   .cheapest = trd_factor_of_cost(links, levels->cost[levels->count - 1]),
                   .budget = budget,
                   .random = random},
        .breadth = 40,
        .stack = TRD_NEW(pool, STACKED_TREES * nodes_of(&all), node),
        .room = STACKED_TREES * nodes_of(&all)};
    work.failure_slots = TRD_CLAMP(budget->left / 64, 1, 1 << 19);
    work.failures = TRD_NEW(pool, work.failure_slots, failure);
    node *tree = TRD_NEW(pool, nodes_of(&all), node);
    if (pool->failed) {
        return false;
    }
    for (int level = 0; level < levels->count; level++) {
        work.cutter.surcharge[level] =
            trd_factor_of_cost(links, levels->cost[level]) - work.cutter.cheapest;
    }
    const int64_t allowed = budget->left;
    grow(&work, all, NULL, tree);
    work.cutter.cell_rate = isfinite(tree->mean) ? tree->mean / request->max_cells : 0;
    const double compute =
        trd_box_content(sums, &all.box).weight / trd_shared_speed(&work.cutter, 0, all.parts);
    work.doubt = 0.1 * TRD_CLAMP(1 - compute / tree->mean, 0.005, 1);
    const double one_trial = (double)(allowed - budget->left) * log2(all.parts + 1.0);
    choose_upper_cuts(&work, &all, (int)fmin(0.4 * (double)allowed / one_trial, 16), tree);
    lower_target(&work, &all, tree);
    if (isfinite(tree->cost)) {
        write_boxes(&work.cutter, all, tree, boxes);
    }
    return isfinite(tree->cost);
}
