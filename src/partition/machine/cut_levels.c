/* Recursive bisection that follows the machine: a region's processors are split only between the
 * groups of the highest level that divides them. All the processors across a cut then cost the
 * same, so each face of a region has one price, and regions can be improved apart.
 *
 * The upper cuts are chosen by greedy trials. A depth-first search then looks for a tree in which
 * every load is below a target, and the target falls as long as it finds one. */
#include <string.h>

#include "partition/machine/steps.h"
#include "partition/methods/boxes/split.h"
#include "partition/sums/fold.h"

enum { MOST_SHARES = 9, MOST_CUTS = 2 * MOST_SHARES * TRD_AXES, FEW_PARTS = 8, STACKED_TREES = 8 };

typedef struct region {
    trd_box box;
    int32_t first; /* its place among the processors */
    int32_t parts;
    float surcharge[TRD_AXES][2]; /* on each face: the factor, less the cheapest */
} region;

typedef struct cut {
    int32_t axis;
    int32_t at;
    int32_t parts;      /* on the low side; 0 if there is no cut */
    double estimate[2]; /* of the mean load on each side */
} cut;

/* A region of k parts has 2k - 1 nodes, in preorder. */
typedef struct node {
    cut cut;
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

typedef struct cutter {
    const trd_prefix_sums *sums;
    const trd_levels *levels;
    trd_estimator estimator;
    double cheapest;
    double surcharge[TRD_MOST_LEVELS];
    double cell_rate; /* a part that fills "max-cells" counts as this heavy per cell */
    trd_budget *budget;
    trd_random *random;
    double breadth; /* the work that a region may take, over the square of its parts */
    double doubt;   /* about how far off an estimate may be, as a share of it */
    node *stack;    /* for trials */
    int64_t room;
    failure *failures; /* by their key; a later one replaces an earlier */
    int64_t failure_slots;
} cutter;

static const node no_tree = {.cost = HUGE_VAL, .mean = HUGE_VAL, .outlook = HUGE_VAL};

static int level_of(const trd_levels *levels, int32_t first, int32_t parts)
{
    int level = 0;
    while (level + 1 < levels->count &&
           levels->group[level][first] == levels->group[level][first + parts - 1]) {
        level++;
    }
    return level;
}

static double speed_of(const cutter *work, int32_t first, int32_t parts)
{
    const double *sum = work->estimator.speed_sum;
    return sum != NULL ? fmax(sum[first + parts] - sum[first], 1e-12) : parts;
}

static bool is_whole_ring(const cutter *work, const trd_box *box, int axis)
{
    return work->sums->axis[axis].ring &&
           box->high[axis] - box->low[axis] == work->sums->lattice.side[axis];
}

static region side_of(const cutter *work, const region *whole, const cut *by, int side)
{
    region half = *whole;
    const float price = (float)work->surcharge[level_of(work->levels, whole->first, whole->parts)];
    *(side == 0 ? &half.box.high[by->axis] : &half.box.low[by->axis]) = by->at;
    half.first += side == 0 ? 0 : by->parts;
    half.parts = side == 0 ? by->parts : whole->parts - by->parts;
    half.surcharge[by->axis][1 - side] = price;
    if (is_whole_ring(work, &whole->box, by->axis)) {
        half.surcharge[by->axis][side] = price;
    }
    return half;
}

static node *child_of(node *parent, int side)
{
    return parent + (side == 0 ? 1 : 2 * (int64_t)parent->cut.parts);
}

/* On the two faces across an axis. A fold is taken to lead to the farthest processors. */
static double surcharge_across(const cutter *work, const region *of, int axis)
{
    double sum = axis == 0 && work->sums->fold != NULL
                     ? work->surcharge[0] * trd_fold_halo(work->sums, &of->box)
                     : 0;
    for (int end = 0; end < 2; end++) {
        const int32_t at = end == 0 ? of->box.low[axis] : of->box.high[axis];
        if (of->surcharge[axis][end] > 0) {
            sum += of->surcharge[axis][end] * trd_face_price(work->sums, &of->box, axis, at);
            work->budget->left -= 4;
        }
    }
    return sum;
}

/* Trims the box where land costs something. */
static node weigh_leaf(const cutter *work, region *leaf)
{
    const trd_request *request = work->sums->request;
    const double speed = speed_of(work, leaf->first, 1);
    trd_content content = work->estimator.reshapes ? trd_trim(work->sums, speed, &leaf->box)
                                                   : trd_box_content(work->sums, &leaf->box);
    content.halo *= work->cheapest;
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        content.halo += surcharge_across(work, leaf, axis);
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

/* A region, opened along one axis for one share of its parts. */
typedef struct span {
    const cutter *work;
    const region *of;
    trd_axis_scan scan;
    trd_prefix end[2];
    double end_surcharge[2];
    double side_surcharge; /* on the faces along the axis */
    double cut_surcharge;
    int32_t parts[2];
    double speed[2];
    double rate[2]; /* per cell: that surcharge, and the borders between a side's parts */
    double bias[2];
} span;

static double estimate_side(const span *open, const trd_prefix *at, int side)
{
    const cutter *work = open->work;
    const trd_prefix *low = side == 0 ? &open->end[0] : at;
    const trd_prefix *high = side == 0 ? at : &open->end[1];
    trd_content content = work->estimator.reshapes
                              ? trd_trimmed_between(&open->scan, low, high, open->parts[side])
                              : trd_between(&open->scan, low, high);
    content.halo = content.halo * work->cheapest + open->end_surcharge[side] +
                   open->cut_surcharge * at->face + content.cells * open->rate[side];
    const double load = trd_shared_load(content, open->speed[side], open->parts[side]);
    return TRD_MAX(load + open->bias[side], content.cells * work->cell_rate / open->parts[side]);
}

/* Each level cuts a side into as many equal boxes as it has groups there. */
static void estimate_inner(span *open, int32_t at)
{
    const cutter *work = open->work;
    const trd_levels *levels = work->levels;
    const trd_box *box = &open->of->box;
    const int axes = work->sums->lattice.axes;
    for (int side = 0; side < 2; side++) {
        const int32_t first = open->of->first + side * open->parts[0];
        double cost[TRD_AXES];
        for (int axis = 0; axis < axes; axis++) {
            const int32_t low = axis == open->scan.axis && side == 1 ? at : box->low[axis];
            const int32_t high = axis == open->scan.axis && side == 0 ? at : box->high[axis];
            cost[axis] = work->estimator.edge[axis] / (high - low) / work->sums->axis[axis].block;
        }
        for (int level = 0; level < levels->count; level++) {
            const int32_t *group = levels->group[level] + first;
            const int32_t groups = group[open->parts[side] - 1] - group[0] + 1;
            const double price = level + 1 < levels->count
                                     ? work->surcharge[level] - work->surcharge[level + 1]
                                     : work->cheapest;
            open->rate[side] += groups > 1 ? price * trd_inner_halo(axes, cost, groups) : 0;
        }
    }
}

/* The surcharge along the axis need not be spread as the cells are. */
static void share_surcharge(span *open, int32_t position)
{
    region low = *open->of;
    double sum = 0;
    low.box.high[open->scan.axis] = position;
    for (int axis = 0; axis < open->work->sums->lattice.axes; axis++) {
        sum += axis != open->scan.axis ? surcharge_across(open->work, &low, axis) : 0;
    }
    const trd_prefix at = trd_prefix_at(&open->scan, position);
    open->rate[0] = sum / fmax(at.cells - open->end[0].cells, 1);
    open->rate[1] = (open->side_surcharge - sum) / fmax(open->end[1].cells - at.cells, 1);
}

/* The first position from `low` to `high` at which the low side is the heavier, or `high`. */
static int32_t find_balance(const span *open, int32_t low, int32_t high)
{
    while (low < high) {
        const trd_prefix at = trd_prefix_at(&open->scan, low + (high - low) / 2);
        const bool heavier = estimate_side(open, &at, 0) >= estimate_side(open, &at, 1);
        *(heavier ? &high : &low) = at.at + !heavier;
        open->work->budget->left -= open->work->estimator.reshapes ? 40 : 2;
    }
    return low;
}

/* Adds the cuts on both sides of the balance, and returns how many. */
static int cuts_for_share(span *open, int32_t parts, cut *cuts)
{
    const region *of = open->of;
    const int axis = open->scan.axis;
    const int32_t first = trd_first_end(open->work->sums, axis, of->box.low[axis]);
    const int32_t last = trd_last_start(open->work->sums, axis, of->box.high[axis]);
    if (first > last) {
        return 0;
    }
    for (int side = 0; side < 2; side++) {
        open->parts[side] = side == 0 ? parts : of->parts - parts;
        open->speed[side] = speed_of(open->work, of->first + side * parts, open->parts[side]);
        open->rate[side] = open->side_surcharge / fmax(open->end[1].cells - open->end[0].cells, 1);
    }
    int32_t balance = find_balance(open, first, last);
    if (of->parts > 2 || open->side_surcharge > 0) {
        const int32_t reach = 1 + (last - first) / 8;
        if (open->side_surcharge > 0) {
            share_surcharge(open, balance);
        }
        estimate_inner(open, balance);
        balance =
            find_balance(open, TRD_MAX(first, balance - reach), TRD_MIN(last, balance + reach));
    }
    int count = 0;
    for (int32_t position = TRD_MAX(first, balance - 1); position <= balance; position++) {
        const trd_prefix at = trd_prefix_at(&open->scan, position);
        if (at.cells - open->end[0].cells >= parts &&
            open->end[1].cells - at.cells >= open->parts[1]) {
            cuts[count++] = (cut){
                axis, position, parts, {estimate_side(open, &at, 0), estimate_side(open, &at, 1)}};
        }
    }
    open->work->budget->left -= 8;
    return count;
}

/* `across` has the region's surcharge across each axis. */
static void open_span(span *open, const cutter *work, const region *of, const double *across,
                      int axis)
{
    open->work = work;
    open->of = of;
    open->cut_surcharge = work->surcharge[level_of(work->levels, of->first, of->parts)];
    trd_scan_open(&open->scan, work->sums, &of->box, axis);
    for (int end = 0; end < 2; end++) {
        open->end[end] = trd_prefix_at(&open->scan, (end == 0 ? of->box.low : of->box.high)[axis]);
        open->end_surcharge[end] =
            open->end[end].face *
            (is_whole_ring(work, &of->box, axis) ? open->cut_surcharge : of->surcharge[axis][end]);
        open->bias[end] = 0;
    }
    open->side_surcharge = 0;
    for (int other = 0; other < work->sums->lattice.axes; other++) {
        open->side_surcharge += other != axis ? across[other] : 0;
    }
}

/* Up to `most` different numbers of parts for the low side, each of whole groups. */
static int list_shares(const trd_levels *levels, const region *of, int most, int32_t *shares)
{
    static const double fractions[MOST_SHARES] = {0.5,  0.58, 0.42, 0.66, 0.34,
                                                  0.75, 0.25, 0.54, 0.46};
    const int level = level_of(levels, of->first, of->parts);
    const int32_t low = levels->group[level][of->first];
    const int32_t groups = levels->group[level][of->first + of->parts - 1] + 1 - low;
    int count = 0;
    for (int at = 0; at < most; at++) {
        const int32_t taken = (int32_t)(fractions[at] * groups + 0.499);
        shares[count] = levels->start[level][low + TRD_CLAMP(taken, 1, groups - 1)] - of->first;
        int same = 0;
        while (shares[same] != shares[count]) {
            same++;
        }
        count += same == count;
    }
    return count;
}

static double estimate_of(const cut *by)
{
    return TRD_MAX(by->estimate[0], by->estimate[1]);
}

static void measure_faces(const cutter *work, const region *of, double *across)
{
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        across[axis] = surcharge_across(work, of, axis);
    }
}

/* The best first, after each estimate has been off by up to the share `noise`. */
static int list_cuts(const cutter *work, const region *of, int most_shares, double noise, cut *cuts)
{
    int32_t shares[MOST_SHARES];
    double across[TRD_AXES] = {0};
    double key[MOST_CUTS];
    const int share_count = list_shares(work->levels, of, most_shares, shares);
    int count = 0;
    measure_faces(work, of, across);
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        span open;
        open_span(&open, work, of, across, axis);
        for (int at = 0; at < share_count; at++) {
            count += cuts_for_share(&open, shares[at], cuts + count);
        }
    }
    for (int at = 0; at < count; at++) {
        const cut next = cuts[at];
        const double own = estimate_of(&next) * (1 + noise * trd_random_real(work->random));
        int to = at;
        for (; to > 0 && key[to - 1] > own; to--) {
            key[to] = key[to - 1];
            cuts[to] = cuts[to - 1];
        }
        key[to] = own;
        cuts[to] = next;
    }
    return count;
}

/* Fills in a tree greedily, below the cut `by` unless that is NULL. Cuts between groups are few and
 * matter most, so they get more choice, and some chance. */
static void grow(const cutter *work, region of, const cut *by, node *tree)
{
    cut cuts[MOST_CUTS];
    const bool costly = level_of(work->levels, of.first, of.parts) + 1 < work->levels->count;
    if (of.parts == 1 ||
        (by == NULL && list_cuts(work, &of, costly ? 5 : 1, costly ? work->doubt : 0, cuts) == 0)) {
        *tree = of.parts == 1 ? weigh_leaf(work, &of) : no_tree;
        return;
    }
    tree->cut = by != NULL ? *by : cuts[0];
    for (int side = 0; side < 2; side++) {
        grow(work, side_of(work, &of, &tree->cut, side), NULL, child_of(tree, side));
    }
    add_up(tree, of.parts);
}

static int64_t nodes_of(const region *of)
{
    return 2 * (int64_t)of->parts - 1;
}

static void try_greedily(const cutter *work, const region *of, const cut *by, node *tree)
{
    grow(work, *of, by, work->stack);
    if (work->stack->outlook < tree->outlook) {
        memcpy(tree, work->stack, (size_t)nodes_of(of) * sizeof *tree);
    }
}

/* Moves the top cut to where its sides balance, now that the errors of their estimates are known.
 */
static void correct_cut(const cutter *work, const region *of, node *tree)
{
    double across[TRD_AXES] = {0};
    span open;
    cut cuts[2];
    const cut old = tree->cut;
    measure_faces(work, of, across);
    open_span(&open, work, of, across, old.axis);
    for (int side = 0; side < 2; side++) {
        open.bias[side] = child_of(tree, side)->outlook - old.estimate[side];
    }
    const int count = cuts_for_share(&open, old.parts, cuts);
    const cut *best = &cuts[count == 2 && estimate_of(&cuts[1]) < estimate_of(&cuts[0])];
    if (count > 0 && best->at != old.at) {
        try_greedily(work, of, best, tree);
    }
}

/* Chooses each cut from the top down, by up to `trials` greedy trees. */
static void choose_upper_cuts(const cutter *work, const region *of, int trials, node *tree)
{
    if (of->parts <= FEW_PARTS || !trd_spend(work->budget, 1)) {
        return;
    }
    cut cuts[MOST_CUTS];
    const int count = list_cuts(work, of, MOST_SHARES, work->doubt, cuts);
    for (int at = 0; at < TRD_MIN(count, trials); at++) {
        try_greedily(work, of, &cuts[at], tree);
    }
    if (isfinite(tree->outlook)) {
        correct_cut(work, of, tree);
        for (int side = 0; side < 2; side++) {
            const region half = side_of(work, of, &tree->cut, side);
            choose_upper_cuts(work, &half, trials, child_of(tree, side));
        }
        add_up(tree, of->parts);
    }
}

static bool reach(cutter *work, const region *of, double target, node *tree);

static uint64_t key_of(const cutter *work, const region *of)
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
static bool reach_unless_failed(cutter *work, const region *of, double target, node *tree)
{
    if (of->parts == 1 || tree->cut.parts > 0) {
        return reach(work, of, target, tree);
    }
    const uint64_t key = key_of(work, of);
    failure *slot = &work->failures[key % (uint64_t)work->failure_slots];
    work->budget->left--;
    if (slot->key == key && (float)target <= slot->target &&
        (of->parts == 2 || work->breadth < 4 * slot->breadth)) {
        return false;
    }
    const bool reached = reach(work, of, target, tree);
    *slot = reached ? *slot : (failure){key, (float)target, (float)work->breadth};
    return reached;
}

/* The side that is the less likely to succeed goes first. */
static bool reach_on_both_sides(cutter *work, const region *of, double target, node *tree)
{
    const int first = tree->cut.estimate[1] > tree->cut.estimate[0];
    bool reached = true;
    for (int turn = 0; turn < 2 && reached; turn++) {
        const region half = side_of(work, of, &tree->cut, first ^ turn);
        reached = reach_unless_failed(work, &half, target, child_of(tree, first ^ turn));
    }
    add_up(tree, of->parts);
    return reached;
}

/* Copies a tree to a region that has changed, as far as its cuts still fit. */
static void adapt(const cutter *work, region of, node *from, node *tree)
{
    const cut by = from->cut;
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
static bool reach_by_trial(cutter *work, const region *of, double target, node *tree)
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
static bool reach_by_shift(cutter *work, const region *of, double target, node *tree)
{
    const cut old = tree->cut;
    const node *low = child_of(tree, 0);
    const node *high = child_of(tree, 1);
    const int heavier = high->cost > low->cost;
    if (!isfinite(tree->mean) || (heavier ? low : high)->mean > target) {
        return false;
    }
    const double room = 1 - (heavier ? low : high)->mean / target;
    const double width = of->box.high[old.axis] - of->box.low[old.axis];
    const int32_t shift = trd_random_between(work->random, 1, 1 + (int32_t)(room * width / 4));
    tree->cut.at += heavier ? shift : -shift;
    adapt(work, *of, tree, work->stack);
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
static bool reach(cutter *work, const region *of, double target, node *tree)
{
    if (of->parts == 1 && isinf(tree->cost)) {
        region leaf = *of;
        *tree = weigh_leaf(work, &leaf);
    }
    if (tree->cost < target || of->parts == 1 || !trd_spend(work->budget, 1)) {
        return tree->cost < target;
    }
    const double stop = (double)work->budget->left - work->breadth * of->parts * of->parts;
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
    cut cuts[MOST_CUTS];
    const double doubt = work->doubt * (of->parts > 4 ? 1 : 0.3);
    /* Many parts seldom share a region evenly, so at first a cut must leave them some room. */
    const double hope = of->parts > 4 ? 0.18 * log(work->breadth / 200) : 0.5;
    const int count = list_cuts(work, of, MOST_SHARES, of->parts > 4 ? 0.6 * doubt : 0, cuts);
    for (int at = 0; at < count && !(tried && (double)work->budget->left < stop); at++) {
        if (estimate_of(&cuts[at]) <= target * (1 + hope * doubt)) {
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
static void lower_target(cutter *work, const region *all, node *tree)
{
    const double least_step = 0.05 * work->doubt;
    double step = work->doubt;
    while (trd_spend(work->budget, 1000) && work->breadth < 1e6) {
        if (!reach(work, all, tree->cost * (1 - step), tree)) {
            work->breadth *= step > least_step ? 1 : 1.3;
            step = fmax(step / 2, least_step);
        }
    }
}

static void write_boxes(const cutter *work, region of, node *tree, trd_box *boxes)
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
    const region all = {.box = trd_whole_box(&sums->lattice), .parts = levels->processors};
    cutter work = {.sums = sums,
                   .levels = levels,
                   .estimator = trd_estimator_new(sums, request->problem.speed, pool),
                   .cheapest = trd_factor_of_cost(links, levels->cost[levels->count - 1]),
                   .budget = budget,
                   .random = random,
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
        work.surcharge[level] = trd_factor_of_cost(links, levels->cost[level]) - work.cheapest;
    }
    const int64_t allowed = budget->left;
    grow(&work, all, NULL, tree);
    work.cell_rate = isfinite(tree->mean) ? tree->mean / request->max_cells : 0;
    const double compute = trd_box_content(sums, &all.box).weight / speed_of(&work, 0, all.parts);
    work.doubt = 0.1 * TRD_CLAMP(1 - compute / tree->mean, 0.005, 1);
    const double one_trial = (double)(allowed - budget->left) * log2(all.parts + 1.0);
    choose_upper_cuts(&work, &all, (int)fmin(0.4 * (double)allowed / one_trial, 16), tree);
    lower_target(&work, &all, tree);
    if (isfinite(tree->cost)) {
        write_boxes(&work, all, tree, boxes);
    }
    return isfinite(tree->cost);
}
