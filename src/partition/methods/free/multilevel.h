/* A first plan for a graph without coordinates: coarsen it, and bisect the coarsest graph again and
 * again. The annealing then refines the plan on each level. */
#ifndef TRD_PARTITION_METHODS_FREE_MULTILEVEL_H
#define TRD_PARTITION_METHODS_FREE_MULTILEVEL_H

#include "base/random.h"
#include "partition/methods/free/state.h"

/* Fills in `owner`: with the homes when rebalancing, and otherwise with a new plan, whose levels it
 * hangs on graph->coarser. They live in the pool, where running out of memory is noted. The graph
 * must have no holes. */
void trd_paint_graph(const trd_search *search, trd_cell_graph *graph, int32_t *owner,
                     trd_random *random, trd_pool *pool);

#endif
