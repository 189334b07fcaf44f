/* The solvers' view of a machine: a factor on the usual price of a border. With a "ghost-weight" it
 * is right only for ghosts of the mean weight, so plans are compared by the reference cost. */
#ifndef TRD_PARTITION_MACHINE_LINKS_H
#define TRD_PARTITION_MACHINE_LINKS_H

#include "partition/problem/placement.h"
#include "partition/sums/scan.h"

typedef struct trd_link_prices {
    const toroid_machine *machine;
    const int32_t *processor; /* of each part */
    double fixed;             /* the factor is this, plus `slope` times the cost */
    double slope;
    double least_cost; /* in place of 0, so that parts stay compact where links are free */
    double cheapest;   /* the least factor */
} trd_link_prices;

static inline double trd_factor_of_cost(const trd_link_prices *links, double cost)
{
    return links->fixed + links->slope * (cost > 0 ? cost : links->least_cost);
}

/* What `part` pays. */
static inline double trd_factor_between(const trd_link_prices *links, int32_t part, int32_t other)
{
    return trd_factor_of_cost(
        links, trd_distance(links->machine, links->processor[part], links->processor[other]));
}

/* The usual price of the border on a plane across a box of the lattice. */
static inline double trd_face_price(const trd_prefix_sums *sums, const trd_box *box, int axis,
                                    int32_t at)
{
    trd_axis_scan scan;
    trd_scan_open(&scan, sums, box, axis);
    return trd_prefix_at(&scan, at).face;
}

#endif
