/* The least traffic between groups of at most m ranks, for any traffic, by a flow.
 *
 * Let a rank send one unit to each of k ranks, itself among them, along a tree of partners. At
 * least k - m of them are in other groups, so the pairs that are split carry at least k - m units;
 * that stays true if no pair is counted for more than k - m. Add up any such trees, with any
 * weights: the split pairs carry at least the total D. So they exchange at least as much as the
 * cheapest pairs that carry D, taken in fractions.
 *
 * That is strongest if each pair's flow is in proportion to its traffic. So the trees are of
 * shortest paths, and a pair gets longer as it is used (Garg and Koenemann). */
#include <string.h>

#include "place/bounds/bounds.h"

enum { MOST_SWEEPS = 100 };

typedef struct crossing_pair {
    double traffic; /* both ways, as a share of the total */
    double length;
    double flow;
} crossing_pair;

typedef struct arrival {
    double distance;
    int32_t rank;
    int32_t parent; /* its place in the tree */
    int32_t pair;
    int32_t below; /* the ranks that the tree reaches through it */
} arrival;

typedef struct router {
    const trd_traffic *traffic;
    int32_t largest;
    trd_budget *budget;
    int32_t pairs;
    crossing_pair *pair;
    crossing_pair *sorted;
    int32_t *pair_of; /* per entry of the traffic */
    double demand;

    arrival *heap;
    int32_t waiting;
    arrival *tree;
    double *distance; /* per rank; valid if its stamp is the present one */
    int64_t *stamp;
    int64_t trees;
} router;

static void push(router *r, arrival item)
{
    int32_t at = r->waiting++;
    for (; at > 0 && r->heap[(at - 1) / 2].distance > item.distance; at = (at - 1) / 2) {
        r->heap[at] = r->heap[(at - 1) / 2];
    }
    r->heap[at] = item;
    r->distance[item.rank] = item.distance;
    r->stamp[item.rank] = r->trees;
}

static arrival pop(router *r)
{
    const arrival first = r->heap[0];
    const arrival last = r->heap[--r->waiting];
    int32_t at = 0;
    for (int32_t child = 1; child < r->waiting; at = child, child = 2 * at + 1) {
        child += child + 1 < r->waiting && r->heap[child + 1].distance < r->heap[child].distance;
        if (r->heap[child].distance >= last.distance) {
            break;
        }
        r->heap[at] = r->heap[child];
    }
    r->heap[at] = last;
    return first;
}

/* Grows the tree while that lowers its `price`: the length of its paths, for each of the k - m. */
static int32_t grow_tree(router *r, int32_t root, double *price)
{
    const trd_traffic *traffic = r->traffic;
    int32_t size = 0;
    double sum = 0;
    r->trees++;
    r->waiting = 0;
    push(r, (arrival){.rank = root});
    while (r->waiting > 0 && r->heap[0].distance * (size - r->largest) <= sum) {
        const arrival next = pop(r);
        if (next.distance > r->distance[next.rank]) {
            continue;
        }
        for (int64_t at = traffic->first[next.rank]; at < traffic->first[next.rank + 1]; at++) {
            const int32_t partner = traffic->partner[at];
            const double distance = next.distance + r->pair[r->pair_of[at]].length;
            if (r->stamp[partner] != r->trees || distance < r->distance[partner]) {
                push(r, (arrival){distance, partner, size, r->pair_of[at], 1});
            }
        }
        trd_spend(r->budget, 40 + 3 * (int64_t)trd_partners(traffic, next.rank));
        r->tree[size++] = next;
        sum += next.distance;
    }
    *price = size > r->largest ? sum / (size - r->largest) : HUGE_VAL;
    return size;
}

/* Sends `share` of what the tree's narrowest pair can carry. */
static void send_down_tree(router *r, int32_t size, double share)
{
    const int32_t outside = size - r->largest;
    double amount = HUGE_VAL;
    for (int32_t at = size - 1; at > 0; at--) {
        arrival *item = &r->tree[at];
        r->tree[item->parent].below += item->below;
        item->below = TRD_MIN(item->below, outside);
        amount = fmin(amount, share * r->pair[item->pair].traffic / item->below);
    }
    for (int32_t at = 1; at < size; at++) {
        crossing_pair *used = &r->pair[r->tree[at].pair];
        const double flow = amount * r->tree[at].below;
        used->flow += flow;
        used->length = fmin(used->length * (1 + 0.5 * flow / used->traffic), 1e200);
    }
    r->demand += amount * outside;
}

static int by_falling_load(const void *first, const void *second)
{
    const crossing_pair *a = first;
    const crossing_pair *b = second;
    const double loads[] = {a->flow / a->traffic, b->flow / b->traffic};
    return loads[0] != loads[1] ? TRD_COMPARE(loads[1], loads[0]) : TRD_COMPARE(a->flow, b->flow);
}

/* The margin is far above the rounding of the flows. */
static double cheapest_carriers(const router *r)
{
    memcpy(r->sorted, r->pair, (size_t)r->pairs * sizeof *r->sorted);
    qsort(r->sorted, (size_t)r->pairs, sizeof *r->sorted, by_falling_load);
    trd_spend(r->budget, 60 * (int64_t)r->pairs);
    double left = r->demand * (1 - 1e-7);
    double traffic = 0;
    for (const crossing_pair *p = r->sorted; p < r->sorted + r->pairs && left > 0 && p->flow > 0;
         p++) {
        traffic += p->traffic * fmin(1, left / p->flow);
        left -= p->flow;
    }
    return traffic;
}

/* Each rank sends once, and less if its tree is costlier than `usual`. Returns a new such price. */
static double sweep(router *r, double usual)
{
    const int64_t ranks = r->traffic->ranks;
    double shares = 0;
    double prices = 0;
    for (int64_t turn = 0; turn < ranks && trd_budget_left(r->budget); turn++) {
        double price = 0;
        /* A step by a large prime spreads the roots, in case the work runs out. */
        const int32_t size = grow_tree(r, (int32_t)(turn * 2654435761 % ranks), &price);
        if (size > r->largest) {
            const double ratio = fmin(1, usual / price);
            const double share = ratio * ratio * ratio * ratio;
            send_down_tree(r, size, share);
            shares += share;
            prices += share * price;
        }
    }
    return shares > 0 ? prices / shares : 0;
}

/* The early trees are the worst, so they come to count for less. */
static void fade(router *r, double factor)
{
    r->demand *= factor;
    for (int32_t at = 0; at < r->pairs; at++) {
        r->pair[at].flow *= factor;
    }
}

/* `next[r]` counts the lower partners of rank r that are done; those come first in its list. */
static void list_pairs(router *r, int64_t *next)
{
    const trd_traffic *traffic = r->traffic;
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        for (int64_t at = traffic->first[rank] + next[rank]; at < traffic->first[rank + 1]; at++) {
            const int32_t partner = traffic->partner[at];
            const double share = trd_exchanged(traffic, at) / traffic->total;
            r->pair_of[at] = r->pair_of[traffic->first[partner] + next[partner]++] = r->pairs;
            r->pair[r->pairs++] = (crossing_pair){fmax(share, 1e-100), 1 / fmax(share, 1e-100), 0};
        }
    }
}

double trd_least_crossing(const trd_traffic *traffic, int32_t largest, trd_budget *budget,
                          trd_pool *pool)
{
    const int64_t entries = traffic->first[traffic->ranks];
    if (largest == 1 || largest >= traffic->ranks || 100 * entries > budget->left) {
        return largest == 1 ? traffic->total : 0;
    }
    trd_pool own = {0};
    router r = {.traffic = traffic,
                .largest = largest,
                .budget = budget,
                .pair = TRD_NEW(&own, entries / 2, crossing_pair),
                .sorted = TRD_NEW(&own, entries / 2, crossing_pair),
                .pair_of = TRD_NEW(&own, entries, int32_t),
                .heap = TRD_NEW(&own, entries + 1, arrival),
                .tree = TRD_NEW(&own, traffic->ranks, arrival),
                .distance = TRD_NEW(&own, traffic->ranks, double),
                .stamp = TRD_NEW(&own, traffic->ranks, int64_t)};
    int64_t *next = TRD_NEW(&own, traffic->ranks, int64_t);
    if (!own.failed) {
        list_pairs(&r, next);
    }
    double best = 0;
    double usual = HUGE_VAL;
    for (int count = 1; count <= MOST_SWEEPS && usual > 0 && trd_budget_left(budget) && !own.failed;
         count++) {
        usual = sweep(&r, usual);
        best = fmax(best, cheapest_carriers(&r));
        fade(&r, count / (count + 2.0));
    }
    trd_pool_close(&own, pool);
    /* The floor under the shares may have added this much. */
    best = fmax(0, best - 1e-90) * traffic->total;
    return traffic->whole ? ceil(best) : best;
}
