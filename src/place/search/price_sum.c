/* What a swap adds to traffic x distance. */
#include <string.h>

#include "place/clusters.h"
#include "place/search/swaps.h"

enum { LANES = 16, MOST_TABLED = 1024 };

static bool both_ways_count(const trd_placing *placing)
{
    return !placing->traffic.symmetric && !placing->machine->symmetric;
}

static void table_flows(trd_annealing *annealing, trd_pool *pool)
{
    const trd_traffic *traffic = &annealing->placing->traffic;
    const int64_t length = (int64_t)annealing->layers * annealing->width;
    annealing->flow = TRD_NEW(pool, (traffic->ranks + 1) * length, float);
    for (int32_t rank = 0; rank < traffic->ranks && annealing->flow != NULL; rank++) {
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            float *flow = annealing->flow + rank * length + traffic->partner[at];
            flow[0] = (float)(trd_exchanged(traffic, at) / traffic->total);
            if (annealing->layers == 2) {
                flow[annealing->width] =
                    (float)((traffic->sent[at] - traffic->received[at]) / traffic->total);
            }
        }
    }
}

void trd_prepare_sum(trd_annealing *annealing, trd_pool *pool)
{
    const trd_placing *placing = annealing->placing;
    const int32_t count = placing->processors;
    if (count > MOST_TABLED) {
        return;
    }
    annealing->layers = 1 + both_ways_count(placing);
    /* An odd number of cache lines, so that a column is spread over the cache. */
    annealing->width = (int32_t)(trd_divide_up(placing->ranks, LANES) | 1) * LANES;
    annealing->distance = TRD_NEW(pool, (int64_t)count * count, float);
    for (int32_t a = 0; a < count && annealing->distance != NULL; a++) {
        for (int32_t b = 0; b < count; b++) {
            annealing->distance[a * count + b] =
                (float)(trd_mean_distance(placing->machine, a, b) / placing->machine->costliest);
        }
    }
    if (12 * placing->traffic.first[placing->ranks] > (int64_t)placing->ranks * count) {
        table_flows(annealing, pool);
    }
}

/* Each of these three gives what `rank` adds by going to the place of `other`, apart from what the
 * two exchange. */
static inline double tabled_move(const trd_swaps *swaps, int32_t rank, int32_t other)
{
    const trd_placing *placing = swaps->annealing->placing;
    const trd_traffic *traffic = &placing->traffic;
    const float *from =
        swaps->annealing->distance + (int64_t)swaps->where[rank] * placing->processors;
    const float *to =
        swaps->annealing->distance + (int64_t)swaps->where[other] * placing->processors;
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
    const toroid_machine *machine = swaps->annealing->placing->machine;
    const trd_traffic *traffic = &swaps->annealing->placing->traffic;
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
    const toroid_machine *machine = swaps->annealing->placing->machine;
    const trd_traffic *traffic = &swaps->annealing->placing->traffic;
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
    const trd_traffic *traffic = &swaps->annealing->placing->traffic;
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
    const toroid_machine *machine = swaps->annealing->placing->machine;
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
    const trd_annealing *annealing = swaps->annealing;
    const int32_t ranks = annealing->placing->ranks;
    const int64_t length = (int64_t)annealing->layers * annealing->width;
    const float *from = (const float *)swaps->state + swaps->where[a] * length;
    const float *to = (const float *)swaps->state + swaps->where[b] * length;
    const float *other = annealing->flow + TRD_MIN(b, ranks) * length;
    swaps->work += 6 + length / 6;
    /* The product takes the pair's own distance away twice, though it does not change. */
    return product_of_differences(annealing->flow + a * length, other, to, from, length) +
           2 * other[a] * to[a];
}

static void note_distances(trd_swaps *swaps, int32_t rank)
{
    const trd_annealing *annealing = swaps->annealing;
    const toroid_machine *machine = annealing->placing->machine;
    const int32_t place = swaps->where[rank];
    const int64_t length = (int64_t)annealing->layers * annealing->width;
    const float *distance = annealing->distance + (int64_t)place * machine->processors;
    float *column = (float *)swaps->state + rank;
    for (int32_t processor = 0; processor < machine->processors; processor++) {
        column[processor * length] = distance[processor];
    }
    for (int32_t processor = 0; annealing->layers == 2 && processor < machine->processors;
         processor++) {
        const double difference =
            trd_distance(machine, processor, place) - trd_distance(machine, place, processor);
        column[processor * length + annealing->width] =
            (float)(difference / 2 / machine->costliest);
    }
    swaps->work += (int64_t)machine->processors * (annealing->layers == 2 ? 5 : 1);
}

static void dense_keep(trd_swaps *swaps, int32_t a, int32_t b)
{
    note_distances(swaps, a);
    if (b < swaps->annealing->placing->ranks) {
        note_distances(swaps, b);
    }
}

void trd_price_sum(trd_swaps *swaps, trd_pool *pool)
{
    const trd_annealing *annealing = swaps->annealing;
    const trd_placing *placing = annealing->placing;
    if (annealing->flow == NULL) {
        swaps->rise = annealing->distance != NULL && annealing->layers == 1 ? tabled_rise
                      : placing->machine->symmetric                         ? symmetric_rise
                                                                            : directed_rise;
        return;
    }
    swaps->rise = dense_rise;
    swaps->keep = dense_keep;
    swaps->state =
        TRD_NEW(pool, (int64_t)placing->processors * annealing->layers * annealing->width, float);
    for (int32_t rank = 0; rank < placing->ranks && swaps->state != NULL; rank++) {
        note_distances(swaps, rank);
    }
}
