#include "tile/hulls.h"

#include <string.h>

enum { SPLIT_WORK = 2, POINT_WORK = 8 };

trd_tile_hulls trd_tile_hulls_new(const trd_tile_problem *problem, double cost, trd_pool *pool)
{
    return (trd_tile_hulls){.pool = pool,
                            .slack = cost * (1 + 1e-9) - 2 * problem->root_below[problem->count],
                            .longest = fmax(problem->width, problem->height)};
}

/* Whether `middle` lies on or above the line from `left` to `right`. */
static bool is_covered(const trd_tile_point *left, const trd_tile_point *middle,
                       const trd_tile_point *right)
{
    return (middle->u - left->u) * (right->v - left->v) <=
           (middle->v - left->v) * (right->u - left->u);
}

/* The hull has room for one more. */
static void insert(trd_tile_point *points, int32_t *count, trd_tile_point added)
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
static double excess_of(const trd_tile_hulls *store, const trd_tile_point *at)
{
    const double free_height = sqrt(at->u / at->v);
    const double height = TRD_CLAMP(free_height, store->area / store->longest, store->longest);
    return at->u / height + at->v * height - 2 * store->roots;
}

static bool reserve(trd_tile_hulls *store, int64_t more)
{
    trd_tile_point *points = trd_pool_grow(store->pool, store->points, &store->capacity,
                                           store->used + more, sizeof *points);
    store->points = points != NULL ? points : store->points;
    store->full |= points == NULL || store->used + more >= INT32_MAX;
    return !store->full;
}

trd_tile_hull trd_tile_leaf_hull(trd_tile_hulls *store, int32_t first_rank, double area)
{
    if (!reserve(store, 1)) {
        return (trd_tile_hull){0, 0, HUGE_VAL};
    }
    store->points[store->used] = (trd_tile_point){area, 1, {-1, first_rank}, false};
    return (trd_tile_hull){store->used++, 1, 0};
}

/* Walks the Minkowski sum of the halves' hulls, the steeper edge first. */
void trd_tile_add_split(trd_tile_hulls *store, const trd_tile_hull *first,
                        const trd_tile_hull *second)
{
    const int64_t points = (int64_t)first->count + second->count;
    store->work += SPLIT_WORK;
    if (first->excess + second->excess > store->slack ||
        !reserve(store, 3 * (store->count + points))) {
        return;
    }
    store->work += POINT_WORK * points;
    const int32_t last[] = {first->start + first->count - 1, second->start + second->count - 1};
    const double most = store->roots + store->slack / 2;
    int32_t at[] = {first->start, second->start};
    for (;;) {
        const trd_tile_point *a = &store->points[at[0]];
        const trd_tile_point *b = &store->points[at[1]];
        const trd_tile_point sum = {a->u + b->u, a->v + b->v, {at[0], at[1]}, false};
        if (sum.u * sum.v <= most * most && excess_of(store, &sum) <= store->slack) {
            insert(&store->points[store->used], &store->count, sum);
        }
        if (at[0] == last[0] && at[1] == last[1]) {
            return;
        }
        at[at[0] == last[0] || (at[1] < last[1] && (b[1].v - b->v) * (a[1].u - a->u) <
                                                       (a[1].v - a->v) * (b[1].u - b->u))]++;
    }
}

/* Adds the transposes. Each split left room for three times the points. */
trd_tile_hull trd_tile_finish_hull(trd_tile_hulls *store)
{
    const int32_t count = store->count;
    trd_tile_hull made = {store->used, count, HUGE_VAL};
    if (count == 0) {
        return made;
    }
    trd_tile_point *points = &store->points[made.start];
    const trd_tile_point *plain =
        memcpy(points + 2 * (int64_t)count, points, (size_t)count * sizeof *points);
    for (int32_t at = 0; at < count; at++) {
        trd_tile_point turned = plain[at];
        turned.u = plain[at].v * store->area;
        turned.v = plain[at].u / store->area;
        turned.turned = true;
        insert(points, &made.count, turned);
        made.excess = fmin(made.excess, excess_of(store, &plain[at]));
    }
    store->used += made.count;
    store->count = 0;
    return made;
}

bool trd_tile_hulls_spend(trd_tile_hulls *store, trd_budget *budget)
{
    const int64_t work = store->work;
    store->work = 0;
    return !store->full && trd_spend(budget, work);
}

static int32_t build(const trd_tile_hulls *store, trd_tile_tree *tree, int32_t at, bool turned,
                     int32_t *taken)
{
    const trd_tile_point *chosen = &store->points[at];
    if (chosen->from[0] < 0) {
        return chosen->from[1] + taken[chosen->from[1]]++;
    }
    const bool stacked = turned != chosen->turned;
    const int32_t first = build(store, tree, chosen->from[1], stacked, taken);
    const int32_t second = build(store, tree, chosen->from[0], stacked, taken);
    return trd_tile_join(tree, first, second, stacked);
}

double trd_tile_take_best(const trd_tile_hulls *store, const trd_tile_hull *all, double cost,
                          trd_tile_tree *tree)
{
    const double height = tree->problem->height;
    int32_t best = -1;
    for (int32_t at = all->start; at < all->start + all->count; at++) {
        const double sum = store->points[at].u / height + store->points[at].v * height;
        if (sum < cost) {
            cost = sum;
            best = at;
        }
    }
    int32_t *taken = TRD_NEW(store->pool, tree->problem->count, int32_t);
    if (best >= 0 && taken != NULL) {
        trd_tile_tree_clear(tree);
        build(store, tree, best, false, taken);
    }
    return cost;
}
