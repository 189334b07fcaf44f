/* What a placement costs, written plainly: no search vouches for its own result. */
#include <math.h>

#include "place/placing.h"

double trd_sum_cost(const trd_placing *placing, const int32_t *where)
{
    const trd_traffic *traffic = &placing->traffic;
    long double sum = 0;
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        double own = 0;
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            own += traffic->sent[at] *
                   trd_distance(placing->machine, where[rank], where[traffic->partner[at]]);
        }
        sum += own;
    }
    return (double)sum;
}

/* In step k, member k of every line broadcasts along it. The members of a line are `along` ranks
 * apart, and the lines `across`. */
static void add_steps(const trd_placing *placing, trd_broadcast broadcast, const int32_t *where,
                      int32_t length, int64_t along, int64_t across, trd_summa_costs *costs)
{
    for (int32_t root = 0; root < length; root++) {
        double costliest = 0;
        double sum = 0;
        for (int32_t line = 0; line < placing->ranks / length; line++) {
            const int32_t *member = where + line * across;
            for (int32_t position = 1; position < length; position++) {
                const int32_t from = root + trd_broadcast_sender(broadcast, position);
                const int32_t to = root + position;
                const double cost = trd_distance(
                    placing->machine, member[(from < length ? from : from - length) * along],
                    member[(to < length ? to : to - length) * along]);
                costliest = TRD_MAX(costliest, cost);
                sum += cost;
            }
        }
        costs->costliest += costliest;
        costs->sum += sum;
    }
}

trd_summa_costs trd_summa_costs_of(const trd_placing *placing, trd_broadcast broadcast,
                                   const int32_t *where)
{
    trd_summa_costs costs = {0, 0};
    add_steps(placing, broadcast, where, placing->columns, 1, placing->columns, &costs);
    add_steps(placing, broadcast, where, placing->rows, placing->columns, 1, &costs);
    return costs;
}

void trd_add_link_traffic(const trd_placing *placing, const int32_t *where, int64_t *route,
                          double *carried)
{
    const trd_traffic *traffic = &placing->traffic;
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            const int32_t to = where[traffic->partner[at]];
            for (int hop = trd_route(placing->machine, where[rank], to, route); hop > 0; hop--) {
                carried[route[hop - 1]] += traffic->sent[at];
            }
        }
    }
}

double trd_congestion(const trd_placing *placing, const int32_t *where, trd_pool *pool)
{
    const toroid_machine *machine = placing->machine;
    double *carried = TRD_NEW(pool, machine->links, double);
    int64_t *route = TRD_NEW(pool, machine->longest_route, int64_t);
    if (pool->failed) {
        return HUGE_VAL;
    }
    trd_add_link_traffic(placing, where, route, carried);
    double busiest = 0;
    for (int64_t link = 0; link < machine->links; link++) {
        if (carried[link] > 0) {
            busiest = fmax(busiest, carried[link] / trd_link_bandwidth(machine, link));
        }
    }
    trd_pool_release(pool, carried);
    trd_pool_release(pool, route);
    return busiest;
}

double trd_goal_cost(const trd_placing *placing, const int32_t *where, trd_pool *pool)
{
    switch (placing->goal) {
    case TRD_SUM:
        return trd_sum_cost(placing, where);
    case TRD_BOTTLENECK:
        return trd_summa_costs_of(placing, placing->broadcast, where).costliest;
    default:
        return trd_congestion(placing, where, pool);
    }
}
