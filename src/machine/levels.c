/* The processors are put in an order with a gap before each, such that two of them cost at least
 * the largest gap between their places. Lowering a gap keeps that true. */
#include "machine/levels.h"

#include <math.h>

#include "base/arithmetic.h"

/* Gaps within this factor make one level, so that the noise of measured costs makes none. */
static const double level_ratio = 1.2;

/* Prim's order. When a site joins, its gap is the least cost between those before it and all the
 * others, so no pair across that place costs less. */
static void order_sites(const toroid_machine *machine, int32_t *site, double *gap)
{
    for (int32_t at = 0; at < machine->sites; at++) {
        site[at] = at;
        gap[at] = machine->kind == TRD_MACHINE_TORUS ? 1 : HUGE_VAL;
    }
    for (int32_t next = 1; next < machine->sites && machine->kind == TRD_MACHINE_MATRIX; next++) {
        int32_t nearest = next;
        for (int32_t at = next; at < machine->sites; at++) {
            gap[at] = fmin(gap[at], fmin(trd_site_distance(machine, site[next - 1], site[at]),
                                         trd_site_distance(machine, site[at], site[next - 1])));
            nearest = gap[at] < gap[nearest] ? at : nearest;
        }
        const int32_t joining = site[nearest];
        const double least = gap[nearest];
        site[nearest] = site[next];
        gap[nearest] = gap[next];
        site[next] = joining;
        gap[next] = least;
    }
}

static void order_processors(const toroid_machine *machine, int32_t *order, double *gap)
{
    if (machine->kind == TRD_MACHINE_TREE) {
        for (int32_t at = 0; at < machine->processors; at++) {
            order[at] = machine->tree.order[at];
            gap[at] = at > 0 ? trd_distance(machine, order[at - 1], order[at]) : 0;
        }
        return;
    }
    order_sites(machine, order, gap);
    double inside = machine->slot_cost;
    for (int32_t site = 1; site < machine->sites; site++) {
        inside = fmin(inside, gap[site]);
    }
    for (int32_t at = machine->processors - 1; at >= 0; at--) {
        order[at] = order[at / machine->slots] * machine->slots + at % machine->slots;
        gap[at] = at % machine->slots == 0 ? gap[at / machine->slots] : inside;
    }
}

/* Returns how many are left. */
static int32_t keep_chosen(int32_t count, const bool *chosen, int32_t *order, double *gap)
{
    int32_t kept = 0;
    double widest = 0;
    for (int32_t at = 0; at < count; at++) {
        widest = fmax(widest, gap[at]);
        if (chosen == NULL || chosen[order[at]]) {
            order[kept] = order[at];
            gap[kept++] = widest;
            widest = 0;
        }
    }
    return kept;
}

/* The least gap above `floor`; infinite if there is none. */
static double next_gap(const double *gap, int32_t count, double floor)
{
    double least = HUGE_VAL;
    for (int32_t at = 1; at < count; at++) {
        least = gap[at] > floor ? fmin(least, gap[at]) : least;
    }
    return least;
}

trd_levels trd_levels_of(const toroid_machine *machine, const bool *chosen, trd_pool *pool)
{
    trd_levels levels = {.order = TRD_NEW(pool, machine->processors, int32_t)};
    double *gap = TRD_NEW(pool, machine->processors, double);
    if (pool->failed) {
        return levels;
    }
    order_processors(machine, levels.order, gap);
    const int32_t count = levels.processors =
        keep_chosen(machine->processors, chosen, levels.order, gap);
    double rising[TRD_MOST_LEVELS];
    double cost = count > 1 ? next_gap(gap, count, -1) : 1;
    while (isfinite(cost) && levels.count < TRD_MOST_LEVELS) {
        rising[levels.count++] = cost;
        cost = next_gap(gap, count, cost * level_ratio);
    }
    for (int level = 0; level < levels.count; level++) {
        int32_t *group = levels.group[level] = TRD_NEW(pool, count, int32_t);
        int32_t *start = levels.start[level] = TRD_NEW(pool, count + 1, int32_t);
        levels.cost[level] = rising[levels.count - 1 - level];
        for (int32_t at = 0; at < count && !pool->failed; at++) {
            group[at] = at > 0 ? group[at - 1] + (gap[at] >= levels.cost[level]) : 0;
            start[group[at] + 1] = at + 1;
        }
    }
    trd_pool_release(pool, gap);
    return levels;
}

/* In a tree or a torus, some cheapest pair is side by side. */
double trd_least_cost(const toroid_machine *machine)
{
    const int32_t *order = machine->kind == TRD_MACHINE_TREE ? machine->tree.order : NULL;
    double least = machine->slots > 1 ? machine->slot_cost : HUGE_VAL;
    for (int32_t site = 1; site < machine->sites; site++) {
        for (int32_t other = machine->kind == TRD_MACHINE_MATRIX ? 0 : site - 1; other < site;
             other++) {
            const int32_t a = order != NULL ? order[site] : site;
            const int32_t b = order != NULL ? order[other] : other;
            least = fmin(least,
                         fmin(trd_site_distance(machine, a, b), trd_site_distance(machine, b, a)));
        }
    }
    return least;
}
