/* The least sum over all trees of cuts.
 *
 * In a rectangle of height h, a tree over a group of area A costs u/h + v h for some (u, v). Two
 * trees side by side add their points, and a transposed tree has (vA, u/A). So each group needs
 * only the lower left convex hull of its points, which is made from the hulls of its halves.
 *
 * No zone costs less than a square. A point is dropped where, at its best height, it passes the
 * squares of its own group by more than the known plan passes the squares of all. */
#include <string.h>

#include "tile/groups.h"
#include "tile/methods.h"

enum { SPLIT_WORK = 2, POINT_WORK = 8 };

typedef struct point {
    double u;
    double v;
    int32_t half;    /* the lower-numbered of the two groups; 0 for a leaf */
    int32_t from[2]; /* the points of the halves */
    bool turned;
} point;

typedef struct hull {
    int32_t start;
    int32_t count;
    double excess; /* the least of its points, over the squares */
} hull;

typedef struct search {
    trd_tile_groups groups;
    trd_pool *pool;
    double slack;
    double longest; /* side of the matrix */
    hull *hulls;
    point *points; /* hull after hull, each by rising u */
    int64_t capacity;
    int32_t used;
} search;

/* Whether `middle` lies on or above the line from `left` to `right`. */
static bool is_covered(const point *left, const point *middle, const point *right)
{
    return (middle->u - left->u) * (right->v - left->v) <=
           (middle->v - left->v) * (right->u - left->u);
}

/* The hull has room for one more. */
static void insert(point *points, int32_t *count, point added)
{
    int32_t low = 0;
    while (low < *count && points[low].u < added.u) {
        low++;
    }
    int32_t high = low;
    if ((low > 0 && points[low - 1].v <= added.v) ||
        (high < *count && points[high].u == added.u && points[high].v <= added.v) ||
        (low > 0 && high < *count && is_covered(&points[low - 1], &added, &points[high]))) {
        return;
    }
    while (high < *count &&
           (points[high].v >= added.v ||
            (high + 1 < *count && is_covered(&added, &points[high], &points[high + 1])))) {
        high++;
    }
    while (low > 1 && is_covered(&points[low - 2], &points[low - 1], &added)) {
        low--;
    }
    memmove(&points[low + 1], &points[high], (size_t)(*count - high) * sizeof *points);
    points[low] = added;
    *count += low + 1 - high;
}

/* A point that is best only at a height that the matrix cannot hold counts at the nearest one. */
static double excess_of(const search *state, int32_t group, const point *at)
{
    const double free_height = sqrt(at->u / at->v);
    const double height =
        TRD_CLAMP(free_height, state->groups.area[group] / state->longest, state->longest);
    return at->u / height + at->v * height - 2 * state->groups.roots[group];
}

static bool reserve(search *state, int64_t more)
{
    point *points = trd_pool_grow(state->pool, state->points, &state->capacity, state->used + more,
                                  sizeof *points);
    state->points = points != NULL ? points : state->points;
    return points != NULL && state->used + more < INT32_MAX;
}

/* Walks the Minkowski sum of the halves' hulls, the steeper edge first. */
static void add_split(search *state, int32_t group, int32_t half)
{
    hull *made = &state->hulls[group];
    const hull *halves[] = {&state->hulls[half], &state->hulls[group - half]};
    const int32_t last[] = {halves[0]->start + halves[0]->count - 1,
                            halves[1]->start + halves[1]->count - 1};
    const double most = state->groups.roots[group] + state->slack / 2;
    int32_t at[] = {halves[0]->start, halves[1]->start};
    for (;;) {
        const point *a = &state->points[at[0]];
        const point *b = &state->points[at[1]];
        const point sum = {a->u + b->u, a->v + b->v, half, {at[0], at[1]}, false};
        if (sum.u * sum.v <= most * most && excess_of(state, group, &sum) <= state->slack) {
            insert(&state->points[made->start], &made->count, sum);
        }
        if (at[0] == last[0] && at[1] == last[1]) {
            return;
        }
        at[at[0] == last[0] || (at[1] < last[1] && (b[1].v - b->v) * (a[1].u - a->u) <
                                                       (a[1].v - a->v) * (b[1].u - b->u))]++;
    }
}

/* The hull has room for three times its points. */
static void add_transposes(search *state, int32_t group)
{
    hull *made = &state->hulls[group];
    point *points = &state->points[made->start];
    const int32_t count = made->count;
    const double area = state->groups.area[group];
    const point *plain =
        memcpy(points + 2 * (int64_t)count, points, (size_t)count * sizeof *points);
    made->excess = HUGE_VAL;
    for (int32_t at = 0; at < count; at++) {
        point turned = plain[at];
        turned.u = plain[at].v * area;
        turned.v = plain[at].u / area;
        turned.turned = true;
        insert(points, &made->count, turned);
        made->excess = fmin(made->excess, excess_of(state, group, &plain[at]));
    }
}

static bool make_hull(search *state, int32_t group, trd_budget *budget)
{
    hull *made = &state->hulls[group];
    made->start = state->used;
    if (!reserve(state, 1)) {
        return false;
    }
    if (trd_tile_is_single(&state->groups, group)) {
        state->points[state->used++] = (point){.u = state->groups.area[group], .v = 1};
        made->count = 1;
        return true;
    }
    int64_t work = 0;
    trd_tile_subgroup part = trd_tile_subgroups(&state->groups, group);
    while (trd_tile_next_split(&part, group)) {
        const hull *first = &state->hulls[part.number];
        const hull *second = &state->hulls[group - part.number];
        work += SPLIT_WORK;
        if (first->excess + second->excess <= state->slack) {
            const int64_t points = (int64_t)first->count + second->count;
            if (!reserve(state, 3 * (made->count + points))) {
                return false;
            }
            add_split(state, group, part.number);
            work += POINT_WORK * points;
        }
    }
    add_transposes(state, group);
    state->used += made->count;
    return trd_spend(budget, work);
}

static int32_t build(search *state, trd_tile_tree *tree, int32_t group, int32_t at, bool turned)
{
    const point *chosen = &state->points[at];
    if (chosen->half == 0) {
        return trd_tile_take_rank(&state->groups, trd_tile_top_kind(&state->groups, group));
    }
    const bool stacked = turned != chosen->turned;
    const int32_t first = build(state, tree, group - chosen->half, chosen->from[1], stacked);
    const int32_t second = build(state, tree, chosen->half, chosen->from[0], stacked);
    return trd_tile_join(tree, first, second, stacked);
}

double trd_tile_exact_sum(trd_tile_tree *tree, double cost, trd_budget *budget, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    search state = {.groups = trd_tile_groups_new(problem, scratch),
                    .pool = scratch,
                    .slack = cost * (1 + 1e-9) - 2 * problem->root_below[problem->count],
                    .longest = fmax(problem->width, problem->height)};
    state.hulls = TRD_NEW(scratch, state.groups.count, hull);
    const int32_t all = state.groups.count - 1;
    if (scratch->failed) {
        return 0;
    }
    for (int32_t group = 1; group <= all; group++) {
        if (!make_hull(&state, group, budget)) {
            return 0;
        }
    }
    int32_t best = -1;
    for (int32_t at = state.hulls[all].start; at < state.used; at++) {
        const double sum =
            state.points[at].u / problem->height + state.points[at].v * problem->height;
        if (sum < cost) {
            cost = sum;
            best = at;
        }
    }
    if (best >= 0) {
        trd_tile_tree_clear(tree);
        build(&state, tree, all, best, false);
    }
    return trd_tile_round_down(problem, cost);
}
