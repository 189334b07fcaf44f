#include "place/clusters.h"

#include <math.h>

static trd_chain empty_chain(int32_t size, trd_pool *pool)
{
    return (trd_chain){size, TRD_NEW(pool, size, int32_t), TRD_NEW(pool, size, double)};
}

static void join_up(const toroid_machine *machine, trd_chain *chain)
{
    int32_t *member = chain->member;
    double *link = chain->link;
    for (int32_t next = 1; next < chain->size; next++) {
        int32_t nearest = next;
        for (int32_t at = next; at < chain->size; at++) {
            link[at] = fmin(link[at], trd_distance(machine, member[next - 1], member[at]));
            if (!machine->symmetric) {
                link[at] = fmin(link[at], trd_distance(machine, member[at], member[next - 1]));
            }
            nearest = link[at] < link[nearest] ? at : nearest;
        }
        const int32_t taken = member[nearest];
        const double cost = link[nearest];
        member[nearest] = member[next];
        link[nearest] = link[next];
        member[next] = taken;
        link[next] = cost;
    }
}

/* Joins up one processor of each site. Its other slots follow it, by a link that is no longer than
 * any other: where that joins too much, the pieces are still as far apart as the chain says. */
trd_chain trd_chain_of(const toroid_machine *machine, const int32_t *processors, int32_t size,
                       trd_pool *pool)
{
    trd_chain chain = empty_chain(size, pool);
    trd_chain sites = empty_chain(size, pool);
    int32_t *next = TRD_NEW(pool, size, int32_t); /* at the same site, counted from 1 */
    int32_t *first_at = TRD_NEW(pool, machine->sites, int32_t); /* per site, likewise */
    if (pool->failed) {
        return chain;
    }
    sites.size = 0;
    for (int32_t at = size - 1; at >= 0; at--) {
        const int32_t processor = processors != NULL ? processors[at] : at;
        next[at] = first_at[processor / machine->slots];
        first_at[processor / machine->slots] = at + 1;
    }
    for (int32_t at = 0; at < size; at++) {
        const int32_t processor = processors != NULL ? processors[at] : at;
        if (first_at[processor / machine->slots] == at + 1) {
            sites.member[sites.size] = processor;
            sites.link[sites.size++] = HUGE_VAL;
        }
    }
    join_up(machine, &sites);
    double shortest = machine->slot_cost;
    for (int32_t site = 1; site < sites.size; site++) {
        shortest = fmin(shortest, sites.link[site]);
    }
    for (int32_t site = 0, count = 0; site < sites.size; site++) {
        const int32_t first = first_at[sites.member[site] / machine->slots];
        for (int32_t at = first; at > 0; at = next[at - 1]) {
            chain.member[count] = processors != NULL ? processors[at - 1] : at - 1;
            chain.link[count++] = at == first ? sites.link[site] : shortest;
        }
    }
    return chain;
}

trd_chain trd_machine_chain(const toroid_machine *machine, trd_pool *pool)
{
    if (machine->kind == TRD_MACHINE_MATRIX) {
        return trd_chain_of(machine, NULL, machine->processors, pool);
    }
    trd_chain chain = empty_chain(machine->processors, pool);
    for (int32_t at = 0; at < chain.size && !pool->failed; at++) {
        if (machine->kind == TRD_MACHINE_TREE) {
            chain.member[at] = machine->tree.order[at];
            chain.link[at] =
                at > 0 ? trd_distance(machine, chain.member[at - 1], chain.member[at]) : HUGE_VAL;
        } else {
            /* A node's slots, and then a hop to a node that has been taken. */
            chain.member[at] = at;
            chain.link[at] = at == 0                   ? HUGE_VAL
                             : at % machine->slots > 0 ? fmin(machine->slot_cost, 1)
                                                       : 1;
        }
    }
    return chain;
}
