/* Single-linkage clusters of a machine's processors. */
#ifndef TRD_PLACE_CLUSTERS_H
#define TRD_PLACE_CLUSTERS_H

#include "machine/machine.h"

static inline double trd_mean_distance(const toroid_machine *machine, int32_t a, int32_t b)
{
    const double there = trd_distance(machine, a, b);
    return machine->symmetric ? there : (there + trd_distance(machine, b, a)) / 2;
}

/* Processors in the order in which Prim's algorithm takes them, with the cost of the link that took
 * each; link[0] is infinite. Prim's algorithm uses up a cluster before it leaves it, so cutting the
 * chain at each link of z or more leaves the clusters that links below z hold together. Any two
 * processors in different pieces are at least z apart, whichever sends. */
typedef struct trd_chain {
    int32_t size;
    int32_t *member;
    double *link;
} trd_chain;

/* NULL `processors` means the first `size`. The time is quadratic in their sites. Both note a lack
 * of memory in `pool`. */
trd_chain trd_chain_of(const toroid_machine *machine, const int32_t *processors, int32_t size,
                       trd_pool *pool);

/* For the whole machine; linear for tori and trees. */
trd_chain trd_machine_chain(const toroid_machine *machine, trd_pool *pool);

#endif
