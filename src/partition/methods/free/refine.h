/* Annealing a plan, from a coarse graph down to the lattice. */
#ifndef TRD_PARTITION_METHODS_FREE_REFINE_H
#define TRD_PARTITION_METHODS_FREE_REFINE_H

#include "base/random.h"
#include "partition/methods/free/state.h"

/* Changes `owner`, and offers what it finds to `best`. The plan must have no empty part and keep to
 * "connected", but parts may be over the cap. A `warmth` of 1 melts the plan, and 0 keeps its
 * layout. Running out of memory is noted in the pool. */
void trd_free_refine(trd_free_best *best, const trd_cell_graph *lattice, int32_t *owner,
                     double work, double warmth, trd_random *random, trd_pool *pool);

#endif
