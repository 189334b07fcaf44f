/* Coarsening that needs neither coordinates nor a plan. */
#ifndef TRD_PARTITION_METHODS_FREE_AGGREGATE_H
#define TRD_PARTITION_METHODS_FREE_AGGREGATE_H

#include "partition/methods/free/graph.h"

typedef struct trd_aggregate_limits {
    int members; /* 2 for a matching */
    double weight;
    double cells;
} trd_aggregate_limits;

/* Heavy-edge matching, carried on to larger sets: from node `first` on, each free node gathers the
 * free neighbours that are most strongly joined to its set. A node that is left alone joins a
 * neighbour's set. The graph must have no holes. False if too little would be gained, or without
 * memory, which is noted in the pool. */
bool trd_aggregate(const trd_cell_graph *fine, trd_aggregate_limits limits, int32_t first,
                   trd_pool *pool, trd_coarse_graph *coarse);

#endif
