/* What a swap adds to traffic x distance. */
#include <string.h>

#include "place/clusters.h"
#include "place/search/swaps.h"

enum { LANES = 16, MOST_TABLED = 1024 };

static bool both_ways_count(const trd_placing *placing)
{
    return !placing->traffic.symmetric && !placing->machine->symmetric;
}

static void table_flows(trd_arena *arena, trd_pool *pool)
{
    const trd_traffic *traffic = &arena->placing->traffic;
    const int64_t length = (int64_t)arena->layers * arena->width;
    arena->flow = TRD_NEW(pool, (traffic->ranks + 1) * length, float);
    for (int32_t rank = 0; rank < traffic->ranks && arena->flow != NULL; rank++) {
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            float *flow = arena->flow + rank * length + traffic->partner[at];
            flow[0] = (float)(trd_exchanged(traffic, at) / traffic->total);
            if (arena->layers == 2) {
                flow[arena->width] =
                    (float)((traffic->sent[at] - traffic->received[at]) / traffic->total);
            }
        }
    }
}

void trd_arena_prepare_sum(trd_arena *arena, trd_pool *pool)
{
    const trd_placing *placing = arena->placing;
    const int32_t count = placing->processors;
    if (count > MOST_TABLED) {
        return;
    }
    arena->layers = 1 + both_ways_count(placing);
    /* An odd number of cache lines, so that a column is spread over the cache. */
    arena->width = (int32_t)(trd_divide_up(placing->ranks, LANES) | 1) * LANES;
    arena->distance = TRD_NEW(pool, (int64_t)count * count, float);
    for (int32_t a = 0; a < count && arena->distance != NULL; a++) {
        for (int32_t b = 0; b < count; b++) {
            arena->distance[a * count + b] =
                (float)(trd_mean_distance(placing->machine, a, b) / placing->machine->dearest);
        }
    }
    if (12 * placing->traffic.first[placing->ranks] > (int64_t)placing->ranks * count) {
        table_flows(arena, pool);
    }
}

/* Each of these three gives what `rank` adds by going to the place of `other`, apart from what the
 * two exchange. */
static inline double tabled_move(const trd_swaps *swaps, int32_t rank, int32_t other)
{
    const trd_placing *placing = swaps->arena->placing;
    const trd_traffic *traffic = &placing->traffic;
    const float *from = swaps->arena->distance + (int64_t)swaps->where[rank] * placing->processors;
    const float *to = swaps->arena->distance + (int64_t)swaps->where[other] * placing->processors;
    double rise = 0;
    for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
        const int32_t place = swaps->where[traffic->partner[at]];
        const float change = traffic->partner[at] != other ? to[place] - from[place] : 0;
        rise += trd_exchanged(traffic, at) * change;
    }
    return rise;
}

static inline double symmetric_move(const trd_swaps *swaps, int32_t rank, int32_t other)
{
    const toroid_machine *machine = swaps->arena->placing->machine;
    const trd_traffic *traffic = &swaps->arena->placing->traffic;
    double rise = 0;
    for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
        const int32_t place = swaps->where[traffic->partner[at]];
        if (traffic->partner[at] != other) {
            rise +=
                trd_exchanged(traffic, at) * (trd_distance(machine, swaps->where[other], place) -
                                              trd_distance(machine, swaps->where[rank], place));
        }
    }
    return rise;
}

/* Here each of the two also pays for what it sends to the other. */
static inline double directed_move(const trd_swaps *swaps, int32_t rank, int32_t other)
{
    const toroid_machine *machine = swaps->arena->placing->machine;
    const trd_traffic *traffic = &swaps->arena->placing->traffic;
    const int32_t from = swaps->where[rank];
    const int32_t to = swaps->where[other];
    double rise = 0;
    for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
        const int32_t place = swaps->where[traffic->partner[at]];
        rise += traffic->sent[at] * (trd_distance(machine, to, place == to ? from : place) -
                                     trd_distance(machine, from, place));
        if (place != to) {
            rise += traffic->received[at] *
                    (trd_distance(machine, place, to) - trd_distance(machine, place, from));
        }
    }
    return rise;
}

static inline double both_moves(trd_swaps *swaps, int32_t a, int32_t b, int64_t work_per_partner,
                                double (*move)(const trd_swaps *, int32_t, int32_t))
{
    const trd_traffic *traffic = &swaps->arena->placing->traffic;
    const bool spare = b >= traffic->ranks;
    swaps->work +=
        16 + work_per_partner * (trd_partners(traffic, a) + (spare ? 0 : trd_partners(traffic, b)));
    return move(swaps, a, b) + (spare ? 0 : move(swaps, b, a));
}

static double tabled_rise(trd_swaps *swaps, int32_t a, int32_t b)
{
    return both_moves(swaps, a, b, 2, tabled_move);
}

static double symmetric_rise(trd_swaps *swaps, int32_t a, int32_t b)
{
    const toroid_machine *machine = swaps->arena->placing->machine;
    const int axes = machine->kind == TRD_MACHINE_TORUS ? machine->torus.topology.axes : 0;
    return both_moves(swaps, a, b, (machine->slots > 1 ? 7 : 4) + 2 * axes, symmetric_move);
}

static double directed_rise(trd_swaps *swaps, int32_t a, int32_t b)
{
    return both_moves(swaps, a, b, 10, directed_move);
}

/* The lanes are summed in a fixed order, so vectors of any width give the same result. */
TRD_VECTORISED static float product_of_differences(const float *a, const float *b, const float *c,
                                                   const float *d, int64_t length)
{
    typedef float vector
        __attribute__((vector_size(LANES * sizeof(float) / 2), aligned(4), may_alias));
    vector even = {0};
    vector odd = {0};
    for (int64_t at = 0; at < length; at += LANES) {
        const vector *w = (const vector *)(a + at);
        const vector *x = (const vector *)(b + at);
        const vector *y = (const vector *)(c + at);
        const vector *z = (const vector *)(d + at);
        even += (w[0] - x[0]) * (y[0] - z[0]);
        odd += (w[1] - x[1]) * (y[1] - z[1]);
    }
    even += odd;
    return ((even[0] + even[4]) + (even[2] + even[6])) +
           ((even[1] + even[5]) + (even[3] + even[7]));
}

/* The state holds, for each processor, its distance to each rank. */
static double dense_rise(trd_swaps *swaps, int32_t a, int32_t b)
{
    const trd_arena *arena = swaps->arena;
    const int32_t ranks = arena->placing->ranks;
    const int64_t length = (int64_t)arena->layers * arena->width;
    const float *from = (const float *)swaps->state + swaps->where[a] * length;
    const float *to = (const float *)swaps->state + swaps->where[b] * length;
    const float *other = arena->flow + TRD_MIN(b, ranks) * length;
    swaps->work += 6 + length / 6;
    /* The product takes the pair's own distance away twice, though it does not change. */
    return product_of_differences(arena->flow + a * length, other, to, from, length) +
           2 * other[a] * to[a];
}

static void note_distances(trd_swaps *swaps, int32_t rank)
{
    const trd_arena *arena = swaps->arena;
    const toroid_machine *machine = arena->placing->machine;
    const int32_t place = swaps->where[rank];
    const int64_t length = (int64_t)arena->layers * arena->width;
    const float *distance = arena->distance + (int64_t)place * machine->processors;
    float *column = (float *)swaps->state + rank;
    for (int32_t processor = 0; processor < machine->processors; processor++) {
        column[processor * length] = distance[processor];
    }
    for (int32_t processor = 0; arena->layers == 2 && processor < machine->processors;
         processor++) {
        const double difference =
            trd_distance(machine, processor, place) - trd_distance(machine, place, processor);
        column[processor * length + arena->width] = (float)(difference / 2 / machine->dearest);
    }
    swaps->work += (int64_t)machine->processors * (arena->layers == 2 ? 5 : 1);
}

static void dense_keep(trd_swaps *swaps, int32_t a, int32_t b)
{
    note_distances(swaps, a);
    if (b < swaps->arena->placing->ranks) {
        note_distances(swaps, b);
    }
}

void trd_price_sum(trd_swaps *swaps, trd_pool *pool)
{
    const trd_arena *arena = swaps->arena;
    const trd_placing *placing = arena->placing;
    if (arena->flow == NULL) {
        swaps->rise = arena->distance != NULL && arena->layers == 1 ? tabled_rise
                      : placing->machine->symmetric                 ? symmetric_rise
                                                                    : directed_rise;
        return;
    }
    swaps->rise = dense_rise;
    swaps->keep = dense_keep;
    swaps->state =
        TRD_NEW(pool, (int64_t)placing->processors * arena->layers * arena->width, float);
    for (int32_t rank = 0; rank < placing->ranks && swaps->state != NULL; rank++) {
        note_distances(swaps, rank);
    }
}
