/* The steps of the search on a machine. Each notes a lack of memory in its pool. */
#ifndef TRD_PARTITION_MACHINE_STEPS_H
#define TRD_PARTITION_MACHINE_STEPS_H

#include "base/anneal.h"
#include "base/quick_math.h"
#include "machine/levels.h"
#include "partition/machine/links.h"

/* Cuts the lattice into a box for each processor of `levels`, in their order. False if it found
 * none that keep to the constraints. */
bool trd_cut_by_levels(const trd_prefix_sums *sums, const trd_link_prices *links,
                       const trd_levels *levels, trd_budget *budget, trd_random *random,
                       trd_box *boxes, trd_pool *pool);

/* Moves the borders of boxes of the lattice, and keeps them of their class. `loads` are theirs. */
void trd_slide_borders(const trd_prefix_sums *sums, const trd_link_prices *links,
                       const trd_loads *loads, trd_budget *budget, trd_random *random,
                       trd_box *boxes, trd_pool *pool);

/* Gives the parts other processors. `order` has all of the machine's, with near ones together. */
void trd_swap_processors(const trd_problem *problem, const trd_loads *loads, const int32_t *order,
                         trd_budget *budget, trd_random *random, int32_t *processor,
                         trd_pool *pool);

/* Most moves leave the largest load as it is, so the last two anneal the sum of these terms, which
 * is in the unit of loads. `width` is the rise that multiplies a load's term by e. */
static inline double trd_soft_term(double load, double level, double width)
{
    const double power = (load - level) / width;
    return width * (power > 12 ? 162754.8 * (power - 11)
                               : (double)trd_quick_exp((float)TRD_MAX(power, -30)));
}

#endif
