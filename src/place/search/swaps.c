#include "place/search/swaps.h"

#include <string.h>

#include "base/anneal.h"
#include "place/clusters.h"

enum { NEAREST = 8, MOST_LISTED = 4096, SAMPLES = 1024, WORK_OF_A_MOVE = 12 };

/* Among equals, those that are next in the order of the regions come first. */
static void list_nearest(const trd_regions *regions, int32_t processor, int32_t *nearest)
{
    const int32_t count = regions->machine->processors;
    double cost[NEAREST] = {0};
    for (int32_t step = 1, listed = 0; step < count; step++) {
        const int32_t offset = step % 2 == 1 ? step / 2 + 1 : count - step / 2;
        const int32_t other = regions->order[(regions->position[processor] + offset) % count];
        const double distance = trd_mean_distance(regions->machine, processor, other);
        int32_t at = listed < NEAREST ? listed++ : NEAREST;
        for (; at > 0 && cost[at - 1] > distance; at--) {
            if (at < NEAREST) {
                cost[at] = cost[at - 1];
                nearest[at] = nearest[at - 1];
            }
        }
        if (at < NEAREST) {
            cost[at] = distance;
            nearest[at] = other;
        }
    }
}

void trd_prepare_moves(trd_annealing *annealing, trd_pool *pool)
{
    const trd_placing *placing = annealing->placing;
    const int64_t partners = placing->traffic.first[placing->ranks] / placing->ranks;
    annealing->local = placing->processors > 4 * NEAREST && placing->processors > 6 * partners;
    if (annealing->local && placing->machine->kind == TRD_MACHINE_MATRIX &&
        placing->processors <= MOST_LISTED) {
        annealing->nearest = TRD_NEW(pool, (int64_t)placing->processors * NEAREST, int32_t);
    }
    for (int32_t at = 0; annealing->nearest != NULL && at < placing->processors; at++) {
        list_nearest(&annealing->regions, at, annealing->nearest + (int64_t)at * NEAREST);
    }
}

static int32_t scaled(uint32_t bits, int32_t limit)
{
    return (int32_t)((uint64_t)bits * (uint64_t)limit >> 32);
}

static int32_t near_on_torus(const toroid_machine *machine, int32_t processor, uint32_t bits)
{
    const trd_torus *torus = &machine->torus;
    const int axis = scaled(bits << 16, torus->topology.axes);
    int32_t site = machine->slots > 1 ? processor / machine->slots : processor;
    if (machine->slots == 1 || (bits & 2U) == 0) {
        int32_t stride = 1;
        for (int later = axis + 1; later < torus->topology.axes; later++) {
            stride *= (int32_t)torus->topology.side[later];
        }
        const int32_t side = (int32_t)torus->topology.side[axis];
        const int32_t at = trd_torus_coordinate(torus, site, axis);
        const int32_t step = (bits & 1U) != 0 ? (at == side - 1 ? -at : 1)
                             : at == 0        ? side - 1
                                              : -1;
        site += step * stride;
    }
    return site * machine->slots + scaled(bits, machine->slots);
}

static int32_t near_to(const trd_annealing *annealing, int32_t processor, uint32_t bits)
{
    const trd_regions *regions = &annealing->regions;
    if (regions->machine->kind == TRD_MACHINE_TORUS) {
        return near_on_torus(regions->machine, processor, bits);
    }
    if (annealing->nearest != NULL && (bits & 8U) != 0) {
        return annealing->nearest[(int64_t)processor * NEAREST + (bits & (NEAREST - 1U))];
    }
    const int32_t reach = 2 << (bits & 7U) % 6;
    const int32_t position = regions->position[processor] + scaled(bits, 2 * reach + 1) - reach;
    return regions->order[TRD_CLAMP(position, 0, annealing->placing->processors - 1)];
}

static int32_t any_in_class(const trd_swaps *swaps, int32_t rank, uint32_t bits)
{
    const trd_placing *placing = swaps->annealing->placing;
    const trd_classes *classes = &placing->classes;
    if (classes->count == 0) {
        return scaled(bits, placing->processors);
    }
    const int32_t own = classes->of_rank[rank];
    const int32_t at = classes->first[own] + scaled(bits, trd_class_size(classes, own));
    return swaps->rank_at[classes->member[at]];
}

/* The rank of its class with which `rank` might change places; itself at times. */
static int32_t propose(const trd_swaps *swaps, int32_t rank, trd_random *random)
{
    const trd_annealing *annealing = swaps->annealing;
    const trd_traffic *traffic = &annealing->placing->traffic;
    const uint64_t bits = trd_random_bits(random);
    const uint32_t high = (uint32_t)(bits >> 32);
    if (!annealing->local || (high & 15U) == 0 || trd_partners(traffic, rank) == 0) {
        return any_in_class(swaps, rank, high);
    }
    const int32_t partner =
        traffic->partner[traffic->first[rank] + scaled(high, trd_partners(traffic, rank))];
    const int32_t there = swaps->where[partner];
    const int32_t target = (high & 15U) == 1 ? there : near_to(annealing, there, (uint32_t)bits);
    return trd_may_run_on(&annealing->placing->classes, rank, target) ? swaps->rank_at[target]
                                                                      : rank;
}

static void drop(trd_swaps *swaps)
{
    if (swaps->drop != NULL) {
        swaps->drop(swaps);
    }
}

static void cool(trd_swaps *swaps, double hot, double cold, trd_random *random, trd_budget budget)
{
    const int32_t ranks = swaps->annealing->placing->ranks;
    trd_anneal anneal = trd_anneal_new(&budget, hot, cold);
    for (int32_t a = 0; trd_anneal_spend(&anneal, swaps->work); a = a + 1 < ranks ? a + 1 : 0) {
        swaps->work = WORK_OF_A_MOVE;
        const int32_t b = propose(swaps, a, random);
        if (a == b) {
            continue;
        }
        if (!trd_anneal_accepts(&anneal, random, swaps->rise(swaps, a, b))) {
            drop(swaps);
            continue;
        }
        trd_exchange(swaps->rank_at, swaps->where[a], swaps->where[b]);
        trd_exchange(swaps->where, a, b);
        if (swaps->keep != NULL) {
            swaps->keep(swaps, a, b);
        }
    }
}

typedef struct rises {
    double value[SAMPLES];
    int count;
    double largest;
} rises;

static void sample_rises(trd_swaps *swaps, trd_random *random, trd_budget budget, rises *uphill)
{
    for (int turn = 0; turn < 4 * SAMPLES && uphill->count < SAMPLES; turn++) {
        swaps->work = WORK_OF_A_MOVE;
        const int32_t a = trd_random_below(random, swaps->annealing->placing->ranks);
        const int32_t b = propose(swaps, a, random);
        if (a != b) {
            const double rise = swaps->rise(swaps, a, b);
            drop(swaps);
            uphill->largest = fmax(uphill->largest, rise);
            uphill->value[uphill->count] = rise;
            /* Smaller ones are the rounding of a tie. */
            uphill->count += rise > 1e-7 * uphill->largest;
        }
        if (!trd_spend(&budget, swaps->work)) {
            break;
        }
    }
}

/* At which about `share` of the sampled moves would be taken. */
static double temperature_for(const rises *uphill, double share)
{
    double temperature = uphill->largest / 1024;
    for (int halvings = 0; halvings < 8; halvings++) {
        double taken = 0;
        for (int at = 0; at < uphill->count; at++) {
            const double ratio = uphill->value[at] / temperature;
            taken += ratio < 20 ? exp(-ratio) : 0;
        }
        const double step = exp2(8.0 / (1 << halvings));
        temperature = taken > share * uphill->count ? temperature / step : temperature * step;
    }
    return temperature;
}

void trd_pad_placement(const trd_placing *placing, const int32_t *where, int32_t *padded,
                       int32_t *rank_at)
{
    memset(rank_at, -1, (size_t)placing->processors * sizeof *rank_at);
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        rank_at[where[rank]] = rank;
    }
    for (int32_t processor = 0, next = placing->ranks; processor < placing->processors;
         processor++) {
        if (rank_at[processor] < 0) {
            rank_at[processor] = next++;
        }
        padded[rank_at[processor]] = processor;
    }
}

void trd_anneal_swaps(const trd_annealing *annealing, trd_goal goal, double heat,
                      trd_random *random, trd_budget *budget, int32_t *where, trd_pool *pool)
{
    static void (*const pricings[])(trd_swaps *, trd_pool *) = {trd_price_sum, trd_price_bottleneck,
                                                                trd_price_congestion};
    const trd_placing *placing = annealing->placing;
    trd_swaps swaps = {.annealing = annealing,
                       .where = TRD_NEW(pool, placing->processors, int32_t),
                       .rank_at = TRD_NEW(pool, placing->processors, int32_t)};
    if (pool->failed) {
        return;
    }
    trd_pad_placement(placing, where, swaps.where, swaps.rank_at);
    pricings[goal](&swaps, pool);
    if (pool->failed) {
        return;
    }
    const double work = (double)budget->left;
    rises uphill = {.count = 0};
    cool(&swaps, 0, 0, random, trd_budget_new(budget->run, 0.01 * work));
    sample_rises(&swaps, random, trd_budget_new(budget->run, 0.05 * work), &uphill);
    const double hot = uphill.count > 0 ? temperature_for(&uphill, heat) : 0;
    const double cold = uphill.count > 0 ? fmin(hot / 3, temperature_for(&uphill, 3e-4)) : 0;
    cool(&swaps, hot, cold, random, trd_budget_new(budget->run, 0.9 * work));
    cool(&swaps, cold, cold / 100, random, trd_budget_new(budget->run, 0.08 * work));
    trd_spend(budget, budget->left);
    memcpy(where, swaps.best != NULL ? swaps.best : swaps.where,
           (size_t)placing->ranks * sizeof *where);
}
