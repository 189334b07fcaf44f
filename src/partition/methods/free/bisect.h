/* A bisection with a light cut: multilevel, with the refinement of Fiduccia and Mattheyses. */
#ifndef TRD_PARTITION_METHODS_FREE_BISECT_H
#define TRD_PARTITION_METHODS_FREE_BISECT_H

#include "base/random.h"
#include "partition/methods/free/graph.h"

/* Gives each node a side, 0 or 1, with about `share` of the weight on side 0; the best of several
 * tries. The graph must have no holes. Running out of memory is noted in the pool. */
void trd_bisect_graph(const trd_cell_graph *graph, double share, int tries, trd_random *random,
                      int32_t *side, trd_pool *pool);

#endif
