/* Shares out nodes among parts by bisecting again and again. It needs no coordinates. */
#ifndef TRD_PARTITION_METHODS_FREE_RECURSIVE_BISECTION_H
#define TRD_PARTITION_METHODS_FREE_RECURSIVE_BISECTION_H

#include "base/random.h"
#include "base/run.h"
#include "partition/methods/free/graph.h"

typedef struct trd_sharing {
    trd_run *run;
    const trd_cell_graph *graph;
    int32_t *nodes; /* those to share out, which are put in another order */
    int32_t count;
    int32_t first_part;
    int32_t parts;
    const double *size;  /* per node of the graph: what is to be balanced */
    const double *quota; /* per part of the plan: its share of that, in any unit */
} trd_sharing;

/* Gives those nodes their owners, the same on any number of threads. A part may stay empty. Running
 * out of memory is noted in the pool. */
void trd_bisect_recursively(trd_sharing job, trd_random *random, int32_t *owner, trd_pool *pool);

#endif
