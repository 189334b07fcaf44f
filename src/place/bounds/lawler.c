/* The bound of Gilmore and Lawler, and the same with prices.
 *
 * Rank i on processor a pays at least its weights, descending, times the distances from a,
 * ascending; and the ranks take different processors, which is an assignment problem. In that
 * relaxation everyone sends to the best-placed processors. So charge a price u(b) for each unit
 * that b receives, and refund the rank on b all that it really receives: no placement's cost
 * changes, and any prices give a bound. They follow the subgradient. Where all weights are equal,
 * as in SUMMA, the best prices give the bound of the cheapest flow in which each processor sends
 * to, and receives from, the right number of others.
 *
 * With classes, rank i is on a processor of its class, and so is each partner. So the assignment
 * bars the other pairs, and the weights meet the distances class by class. */
#include "place/assignment.h"
#include "place/bounds/bounds.h"

enum { MOST_ROUNDS = 200 };

typedef struct partner {
    double cost; /* with its price */
    int32_t processor;
    int32_t class_id;
} partner;

typedef struct lawler {
    const trd_placing *placing;
    double *weight;   /* per entry of the traffic; each rank's descend within each class */
    int32_t *place;   /* per entry: where in a row of `sorted` its weight finds its distance */
    double *received; /* per rank */
    partner *sorted;  /* per processor: the others, by class and then ascending */
    double *price;
    double *surplus; /* per processor: what it receives in the relaxation, less its due */
    bool uniform;    /* all ranks have the same weights, and there are no classes */
    trd_assignment assignment;
} lawler;

static int by_cost(const void *first, const void *second)
{
    const partner *a = first;
    const partner *b = second;
    if (a->class_id != b->class_id) {
        return TRD_COMPARE(a->class_id, b->class_id);
    }
    return a->cost != b->cost ? TRD_COMPARE(a->cost, b->cost)
                              : TRD_COMPARE(a->processor, b->processor);
}

static partner *partners_of(const lawler *l, int32_t processor)
{
    return l->sorted + (int64_t)processor * l->placing->processors;
}

static void sort_partners(lawler *l, trd_budget *budget)
{
    const trd_placing *placing = l->placing;
    const int32_t count = placing->processors;
    for (int32_t from = 0; from < count; from++) {
        partner *list = partners_of(l, from);
        for (int32_t to = 0; to < count; to++) {
            const double cost =
                trd_bound_distance(placing->machine, trd_is_directed(placing), from, to);
            list[to] = (partner){to != from ? cost + l->price[to] : HUGE_VAL, to,
                                 trd_processor_class(&placing->classes, to)};
        }
        qsort(list, (size_t)count, sizeof *list, by_cost);
        trd_spend(budget, (int64_t)(7 * count * log2(count)));
    }
}

static void sort_weights_of(lawler *l, int32_t rank)
{
    const trd_traffic *traffic = &l->placing->traffic;
    const trd_classes *classes = &l->placing->classes;
    const int64_t first = traffic->first[rank];
    const int32_t count = trd_partners(traffic, rank);
    partner *list = partners_of(l, l->placing->processors); /* the spare row */
    for (int32_t at = 0; at < count; at++) {
        const int32_t other = traffic->partner[first + at];
        const double weight = trd_bound_weight(l->placing, first + at);
        list[at] = (partner){-weight, other, trd_rank_class(classes, other)};
        l->received[other] += weight;
    }
    qsort(list, (size_t)count, sizeof *list, by_cost);
    for (int32_t at = 0; at < count; at++) {
        const int32_t own = list[at].class_id;
        l->weight[first + at] = -list[at].cost;
        if (at > 0 && list[at - 1].class_id == own) {
            l->place[first + at] = l->place[first + at - 1] + 1;
        } else {
            l->place[first + at] = classes->count > 0 ? classes->first[own] : 0;
        }
    }
}

static void sort_weights(lawler *l)
{
    const trd_traffic *traffic = &l->placing->traffic;
    l->uniform = l->placing->classes.count == 0;
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        sort_weights_of(l, rank);
        l->uniform &= trd_partners(traffic, rank) == trd_partners(traffic, 0);
        for (int32_t at = 0; at < trd_partners(traffic, rank); at++) {
            l->uniform &= l->weight[traffic->first[rank] + at] == l->weight[at];
        }
    }
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        l->uniform &= l->received[rank] == l->received[0];
    }
}

static double least_cost(const lawler *l, int32_t rank, int32_t processor)
{
    const trd_traffic *traffic = &l->placing->traffic;
    const double *weight = l->weight + traffic->first[rank];
    const int32_t *place = l->place + traffic->first[rank];
    const partner *list = partners_of(l, processor);
    const int32_t count = trd_partners(traffic, rank);
    if (!trd_may_run_on(&l->placing->classes, rank, processor)) {
        return HUGE_VAL;
    }
    double cost = -l->received[rank] * l->price[processor];
    for (int32_t at = 0; at < count; at++) {
        cost += weight[at] * list[place[at]].cost;
    }
    return cost;
}

/* Ranks that are all alike take the cheapest processors. */
static double assign_alike(lawler *l)
{
    const trd_placing *placing = l->placing;
    partner *list = partners_of(l, placing->processors);
    for (int32_t processor = 0; processor < placing->processors; processor++) {
        list[processor] = (partner){least_cost(l, 0, processor), processor, 0};
    }
    qsort(list, (size_t)placing->processors, sizeof *list, by_cost);
    double sum = 0;
    for (int32_t at = 0; at < placing->processors; at++) {
        l->assignment.row_of[list[at].processor] = at < placing->ranks ? at : -1;
        sum += at < placing->ranks ? list[at].cost : 0;
    }
    return sum;
}

static double assign(lawler *l, trd_budget *budget)
{
    const trd_placing *placing = l->placing;
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        double *cost = l->assignment.cost + (int64_t)rank * placing->processors;
        for (int32_t processor = 0; processor < placing->processors; processor++) {
            cost[processor] = least_cost(l, rank, processor);
        }
        trd_spend(budget,
                  (int64_t)placing->processors * (2 + trd_partners(&placing->traffic, rank)));
    }
    return trd_assign(&l->assignment, placing->ranks, placing->processors, budget);
}

static double relax(lawler *l, trd_budget *budget)
{
    const trd_placing *placing = l->placing;
    sort_partners(l, budget);
    const double value = l->uniform ? assign_alike(l) : assign(l, budget);
    double largest_price = 0;
    double duals = 0;
    for (int32_t processor = 0; processor < placing->processors; processor++) {
        largest_price = fmax(largest_price, fabs(l->price[processor]));
        duals -= l->assignment.price[processor];
    }
    /* No sum has more than some thousands of terms, and together they are no larger than this. */
    const double size =
        placing->traffic.total * (placing->machine->costliest + 2 * largest_price) + 2 * duals;
    const bool exact = placing->whole && largest_price == 0 && size < TRD_EXACT_LIMIT / 8;
    return trd_safe_bound(placing, value, exact ? 0 : 1e-15 * placing->processors * size);
}

/* Moves the prices by `step`, as a root mean square. False if they are already the best. */
static bool reprice(lawler *l, double step)
{
    const trd_traffic *traffic = &l->placing->traffic;
    const int32_t count = l->placing->processors;
    for (int32_t processor = 0; processor < count; processor++) {
        const int32_t rank = l->assignment.row_of[processor];
        const partner *list = partners_of(l, processor);
        for (int32_t at = 0; rank >= 0 && at < trd_partners(traffic, rank); at++) {
            const int64_t entry = traffic->first[rank] + at;
            l->surplus[list[l->place[entry]].processor] += l->weight[entry] / traffic->total;
        }
        l->surplus[processor] -= rank >= 0 ? l->received[rank] / traffic->total : 0;
    }
    double squares = 0;
    for (int32_t processor = 0; processor < count; processor++) {
        squares += l->surplus[processor] * l->surplus[processor];
    }
    for (int32_t processor = 0; processor < count && squares > 1e-24; processor++) {
        l->price[processor] += step * l->surplus[processor] / sqrt(squares / count);
        l->surplus[processor] = 0;
    }
    return squares > 1e-24;
}

/* Then prices gain nothing, nor does the assignment. */
static bool all_see_the_same(const lawler *l)
{
    for (int32_t processor = 1; processor < l->placing->processors; processor++) {
        for (int32_t at = 0; at < l->placing->processors; at++) {
            if (partners_of(l, processor)[at].cost != l->sorted[at].cost) {
                return false;
            }
        }
    }
    return true;
}

trd_lawler_bounds trd_lawler_bound(const trd_placing *placing, trd_budget *budget, trd_pool *pool)
{
    const int32_t count = placing->processors;
    lawler l = {.placing = placing,
                .weight = TRD_NEW(pool, placing->traffic.first[placing->ranks], double),
                .place = TRD_NEW(pool, placing->traffic.first[placing->ranks], int32_t),
                .received = TRD_NEW(pool, placing->ranks, double),
                .sorted = TRD_NEW(pool, (int64_t)count * (count + 1), partner),
                .price = TRD_NEW(pool, count, double),
                .surplus = TRD_NEW(pool, count, double),
                .assignment = trd_assignment_new(placing->ranks, count, pool)};
    trd_lawler_bounds bounds = {0, 0};
    if (pool->failed || placing->traffic.total == 0) {
        return bounds;
    }
    sort_weights(&l);
    const int64_t start = budget->left;
    bounds.plain = relax(&l, budget);
    const double rounds = fmin(MOST_ROUNDS, (double)budget->left / (double)(start - budget->left));
    if (rounds < 4 || all_see_the_same(&l)) {
        return bounds;
    }
    double step = 0.1 * bounds.plain / placing->traffic.total;
    for (int round = 0; round < rounds && trd_budget_left(budget) && reprice(&l, step); round++) {
        const double value = relax(&l, budget);
        step *= value > bounds.priced ? 1 : fmax(0.5, 1 - 8 / rounds);
        bounds.priced = fmax(bounds.priced, value);
    }
    return bounds;
}
