/* What a swap adds to the load on the busiest link.
 *
 * Most swaps leave that link alone, so the annealing follows the 8-norm of all the loads. */
#include <math.h>
#include <string.h>

#include "place/search/swaps.h"

typedef struct link_state {
    double change;
    double scale; /* from traffic to load, with the busiest link at the start as 1 */
    bool touched;
} link_state;

typedef struct congestion {
    double *carried;
    link_state *link;
    int64_t *route;
    int64_t *touched;
    int64_t touches;
    double powers; /* the sum of the loads to the 8th */
    double rise;
    double record;    /* just under the least congestion so far */
    int64_t too_busy; /* the links above it */
} congestion;

static double eighth_power(double x)
{
    x *= x;
    x *= x;
    return x * x;
}

static double eighth_root(double x)
{
    return sqrt(sqrt(sqrt(fmax(x, 0))));
}

static void carry(trd_swaps *swaps, int32_t from, int32_t to, double amount)
{
    congestion *c = swaps->state;
    const int hops =
        amount != 0 ? trd_route(swaps->annealing->placing->machine, from, to, c->route) : 0;
    for (int hop = 0; hop < hops; hop++) {
        link_state *link = &c->link[c->route[hop]];
        link->change += amount;
        if (!link->touched) {
            link->touched = true;
            c->touched[c->touches++] = c->route[hop];
        }
    }
    swaps->work += 15 + 5 * (int64_t)hops;
}

static void reroute(trd_swaps *swaps, int32_t rank, int32_t other)
{
    const trd_traffic *traffic = &swaps->annealing->placing->traffic;
    const int32_t from = swaps->where[rank];
    const int32_t to = swaps->where[other];
    for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
        const int32_t place = swaps->where[traffic->partner[at]];
        carry(swaps, from, place, -traffic->sent[at]);
        carry(swaps, to, place == to ? from : place, traffic->sent[at]);
        if (place != to) {
            carry(swaps, place, from, -traffic->received[at]);
            carry(swaps, place, to, traffic->received[at]);
        }
    }
}

static double rise(trd_swaps *swaps, int32_t a, int32_t b)
{
    congestion *c = swaps->state;
    reroute(swaps, a, b);
    if (b < swaps->annealing->placing->ranks) {
        reroute(swaps, b, a);
    }
    c->rise = 0;
    for (int64_t at = 0; at < c->touches; at++) {
        const link_state *link = &c->link[c->touched[at]];
        const double carried = c->carried[c->touched[at]];
        c->rise += eighth_power((carried + link->change) * link->scale) -
                   eighth_power(carried * link->scale);
    }
    return eighth_root(c->powers + c->rise) - eighth_root(c->powers);
}

static void drop(trd_swaps *swaps)
{
    congestion *c = swaps->state;
    for (; c->touches > 0; c->touches--) {
        link_state *link = &c->link[c->touched[c->touches - 1]];
        link->change = 0;
        link->touched = false;
    }
}

static double busiest(const congestion *c, int64_t links)
{
    double most = 0;
    for (int64_t link = 0; link < links; link++) {
        most = fmax(most, c->carried[link] * c->link[link].scale);
    }
    return most;
}

static void note_best(trd_swaps *swaps)
{
    const trd_placing *placing = swaps->annealing->placing;
    congestion *c = swaps->state;
    c->record = busiest(c, placing->machine->links) * (1 - 1e-9);
    c->powers = 0;
    for (int64_t link = 0; link < placing->machine->links; link++) {
        const double load = c->carried[link] * c->link[link].scale;
        c->too_busy += load >= c->record;
        c->powers += eighth_power(load);
    }
    memcpy(swaps->best, swaps->where, (size_t)placing->ranks * sizeof *swaps->best);
    swaps->work += 4 * placing->machine->links;
}

static void keep(trd_swaps *swaps, int32_t a, int32_t b)
{
    (void)a;
    (void)b;
    congestion *c = swaps->state;
    for (int64_t at = 0; at < c->touches; at++) {
        const link_state *link = &c->link[c->touched[at]];
        double *carried = &c->carried[c->touched[at]];
        c->too_busy -= *carried * link->scale >= c->record;
        *carried += link->change;
        c->too_busy += *carried * link->scale >= c->record;
    }
    c->powers += c->rise;
    drop(swaps);
    if (c->too_busy == 0) {
        note_best(swaps);
    }
}

void trd_price_congestion(trd_swaps *swaps, trd_pool *pool)
{
    const trd_placing *placing = swaps->annealing->placing;
    const toroid_machine *machine = placing->machine;
    const congestion made = {.carried = TRD_NEW(pool, machine->links, double),
                             .link = TRD_NEW(pool, machine->links, link_state),
                             .route = TRD_NEW(pool, machine->longest_route, int64_t),
                             .touched = TRD_NEW(pool, machine->links, int64_t)};
    congestion *c = swaps->state = TRD_NEW(pool, 1, congestion);
    swaps->best = TRD_NEW(pool, placing->ranks, int32_t);
    if (pool->failed) {
        return;
    }
    *c = made;
    trd_add_link_traffic(placing, swaps->where, c->route, c->carried);
    for (int64_t link = 0; link < machine->links; link++) {
        c->link[link].scale = 1 / trd_link_bandwidth(machine, link);
    }
    const double start = busiest(c, machine->links);
    for (int64_t link = 0; link < machine->links && start > 0; link++) {
        c->link[link].scale /= start;
    }
    note_best(swaps);
    swaps->rise = rise;
    swaps->keep = keep;
    swaps->drop = drop;
}
