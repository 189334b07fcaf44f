/* The least max over all trees of cuts, and over all columns.
 *
 * For a limit on each zone, the lengths x for which a group of area A can tile an x by A/x
 * rectangle form a union of ranges. Two halves can lie side by side at the lengths that they share,
 * and A/x serves wherever x does. Ranges are only ever widened for rounding, so a limit that fails
 * is a lower bound. */
#include <string.h>

#include "plan/plan.h"
#include "tile/bounds.h"
#include "tile/groups.h"
#include "tile/methods.h"

enum { SPLIT_WORK = 4, RANGE_WORK = 4 };

static const double widening = 1e-14;
/* A little less than the gap at which a plan counts as optimal. */
static const double closeness = 9e-10;

typedef struct lengths {
    int64_t start;
    int64_t count;
} lengths;

typedef struct max_search {
    trd_tile_groups groups;
    trd_pool *pool;
    double longest; /* side of the matrix */
    lengths *of_group;
    trd_tile_range *ranges; /* group after group, each ascending and disjoint */
    int64_t capacity;
    int64_t used;
} max_search;

/* The list has room for one more. */
static void unite(trd_tile_range *ranges, int64_t *count, trd_tile_range added)
{
    int64_t low = 0;
    for (int64_t high = *count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (ranges[middle].high < added.low) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    int64_t high = low;
    for (; high < *count && ranges[high].low <= added.high; high++) {
        added.low = TRD_MIN(added.low, ranges[high].low);
        added.high = TRD_MAX(added.high, ranges[high].high);
    }
    if (high != low + 1) {
        memmove(&ranges[low + 1], &ranges[high], (size_t)(*count - high) * sizeof *ranges);
    }
    ranges[low] = added;
    *count += low + 1 - high;
}

static bool reserve(max_search *state, int64_t more)
{
    trd_tile_range *ranges = trd_pool_grow(state->pool, state->ranges, &state->capacity,
                                           state->used + more, sizeof *ranges);
    state->ranges = ranges != NULL ? ranges : state->ranges;
    return ranges != NULL;
}

static void add_split(max_search *state, int32_t group, int32_t half)
{
    lengths *made = &state->of_group[group];
    const trd_tile_range *a = &state->ranges[state->of_group[half].start];
    const trd_tile_range *b = &state->ranges[state->of_group[group - half].start];
    const trd_tile_range *a_end = a + state->of_group[half].count;
    const trd_tile_range *b_end = b + state->of_group[group - half].count;
    const double shortest = state->groups.area[group] / state->longest * (1 - widening);
    while (a < a_end && b < b_end) {
        const trd_tile_range shared = {TRD_MAX(TRD_MAX(a->low, b->low), shortest),
                                       TRD_MIN(a->high, b->high)};
        if (shared.low <= shared.high) {
            unite(&state->ranges[made->start], &made->count, shared);
        }
        *(a->high < b->high ? &a : &b) += 1;
    }
}

/* The list has room for three times its ranges. */
static void add_transposes(max_search *state, int32_t group)
{
    lengths *made = &state->of_group[group];
    trd_tile_range *ranges = &state->ranges[made->start];
    const int64_t count = made->count;
    const double area = state->groups.area[group];
    const trd_tile_range *plain =
        memcpy(ranges + 2 * count, ranges, (size_t)count * sizeof *ranges);
    for (int64_t at = 0; at < count; at++) {
        unite(ranges, &made->count,
              (trd_tile_range){area / plain[at].high * (1 - widening),
                               area / plain[at].low * (1 + widening)});
    }
}

static bool find_lengths(max_search *state, int32_t group, double limit, trd_budget *budget)
{
    lengths *made = &state->of_group[group];
    *made = (lengths){state->used, 0};
    if (!reserve(state, 1)) {
        return false;
    }
    if (trd_tile_is_single(&state->groups, group)) {
        const trd_tile_range sides =
            trd_tile_sides(state->groups.area[group], limit, state->longest, state->longest);
        state->ranges[state->used] = sides;
        made->count = sides.low <= sides.high;
        state->used += made->count;
        return true;
    }
    int64_t work = 0;
    trd_tile_subgroup part = trd_tile_subgroups(&state->groups, group);
    while (trd_tile_next_split(&part, group)) {
        const int64_t ranges =
            state->of_group[part.number].count + state->of_group[group - part.number].count;
        if (!reserve(state, 3 * (made->count + ranges))) {
            return false;
        }
        add_split(state, group, part.number);
        work += SPLIT_WORK + RANGE_WORK * ranges;
    }
    add_transposes(state, group);
    state->used += made->count;
    return trd_spend(budget, work);
}

/* How far a length lies outside a group's ranges, as a share of it; negative inside. */
static double miss(const max_search *state, int32_t group, double length)
{
    const trd_tile_range *ranges = &state->ranges[state->of_group[group].start];
    double least = HUGE_VAL;
    for (int64_t at = 0; at < state->of_group[group].count; at++) {
        least = fmin(least, fmax(ranges[at].low - length, length - ranges[at].high));
    }
    return least / length;
}

/* Takes the split that lies deepest within its halves' ranges. */
static int32_t build(max_search *state, trd_tile_tree *tree, int32_t group, double width,
                     double height)
{
    if (trd_tile_is_single(&state->groups, group)) {
        return trd_tile_take_rank(&state->groups, trd_tile_top_kind(&state->groups, group));
    }
    double least = HUGE_VAL;
    int32_t half = 0;
    bool stacked = false;
    trd_tile_subgroup part = trd_tile_subgroups(&state->groups, group);
    while (trd_tile_next_split(&part, group)) {
        for (int turn = 0; turn < 2; turn++) {
            const double shared = turn == 1 ? width : height;
            const double missed =
                fmax(miss(state, part.number, shared), miss(state, group - part.number, shared));
            if (missed < least || half == 0) {
                least = missed;
                half = part.number;
                stacked = turn == 1;
            }
        }
    }
    int32_t parts[] = {group - half, half};
    for (int side = 0; side < 2; side++) {
        const double share = state->groups.area[parts[side]] / state->groups.area[group];
        parts[side] = build(state, tree, parts[side], stacked ? width : width * share,
                            stacked ? height * share : height);
    }
    return trd_tile_join(tree, parts[0], parts[1], stacked);
}

/* The known plan is often the best, so a limit just under it takes turns with bisection. That is on
 * the logarithm of the distance from the first bound, which the best often meets or nearly so. */
static double next_limit(int round, double first, double bound, double cost)
{
    const double between = first + sqrt(fmax(bound - first, closeness * cost) * (cost - first));
    return fmin(round % 2 == 0 ? cost : between, cost * (1 - closeness));
}

double trd_tile_exact_max(trd_tile_tree *tree, double cost, trd_budget *budget, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    max_search state = {.groups = trd_tile_groups_new(problem, scratch),
                        .pool = scratch,
                        .longest = fmax(problem->width, problem->height),
                        .ranges = TRD_NEW(scratch, 1, trd_tile_range),
                        .capacity = 1};
    state.of_group = TRD_NEW(scratch, state.groups.count, lengths);
    trd_tile_visit *stack = TRD_NEW(scratch, problem->count, trd_tile_visit);
    const int32_t all = state.groups.count - 1;
    const double first = trd_tile_rectangle_bound(problem).value;
    double bound = first;
    for (int round = 0; !scratch->failed && !trd_bound_meets(cost * (1 + 1e-11), bound, false);
         round++) {
        const double limit = next_limit(round, first, bound, cost);
        state.used = 0;
        for (int32_t group = 1; group <= all; group++) {
            if (!find_lengths(&state, group, limit, budget)) {
                return bound;
            }
        }
        if (miss(&state, all, problem->width) > 0) {
            bound = trd_tile_round_down(problem, limit);
            continue;
        }
        trd_tile_tree_clear(tree);
        memset(state.groups.taken, 0, sizeof state.groups.taken);
        build(&state, tree, all, problem->width, problem->height);
        cost = fmin(limit, trd_tile_tree_excess(tree, 0, stack).most);
    }
    return bound;
}

static void build_columns(trd_tile_groups *groups, const int32_t *column_of, trd_tile_tree *tree,
                          int32_t *parts)
{
    int32_t made = 0;
    trd_tile_tree_clear(tree);
    for (int32_t rest = groups->count - 1; rest > 0; rest -= column_of[rest], made++) {
        int32_t members = 0;
        for (int32_t column = column_of[rest]; column > 0;) {
            const int kind = trd_tile_top_kind(groups, column);
            parts[made + members++] = trd_tile_take_rank(groups, kind);
            column -= groups->stride[kind];
        }
        trd_tile_join_all(tree, parts + made, members, true);
    }
    trd_tile_join_all(tree, parts, made, false);
}

/* Tries every column for the largest member of each group. */
double trd_tile_exact_columns_max(trd_tile_tree *tree, double cost, trd_budget *budget,
                                  trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    trd_tile_groups groups = trd_tile_groups_new(problem, scratch);
    double *least = TRD_NEW(scratch, groups.count, double);
    int32_t *column_of = TRD_NEW(scratch, groups.count, int32_t);
    int32_t *parts = TRD_NEW(scratch, problem->count, int32_t);
    if (scratch->failed) {
        return 0;
    }
    for (int32_t group = 1; group < groups.count; group++) {
        const int32_t largest = groups.stride[trd_tile_top_kind(&groups, group)];
        trd_tile_subgroup others = trd_tile_subgroups(&groups, group - largest);
        int64_t work = 0;
        least[group] = HUGE_VAL;
        do {
            const int32_t column = largest + others.number;
            const double width = groups.area[column] / problem->height;
            const double most =
                TRD_MAX(least[group - column], width + groups.area[largest] / width);
            if (most < least[group]) {
                least[group] = most;
                column_of[group] = column;
            }
            work += SPLIT_WORK;
        } while (trd_tile_next_subgroup(&others));
        if (!trd_spend(budget, work)) {
            return 0;
        }
    }
    if (least[groups.count - 1] < cost) {
        build_columns(&groups, column_of, tree, parts);
    }
    return trd_tile_round_down(problem, least[groups.count - 1]);
}
