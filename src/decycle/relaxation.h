/* The half-integral relaxation of breaking every cycle that a kept vertex can reach, after Iwata,
 * "Linear-time kernelization for feedback vertex set" (ICALP 2017). */
#ifndef TRD_DECYCLE_RELAXATION_H
#define TRD_DECYCLE_RELAXATION_H

#include "decycle/reduce.h"

typedef struct trd_relaxation {
    trd_pool *pool;
    struct trd_visit *visit; /* for each vertex */
    trd_vertex_stack queue;
    trd_vertex_stack used; /* vertices that have had flow */
    uint8_t *flow;         /* in halves, on each arc; zero between calls */
    int64_t flow_room;
    int64_t search; /* the number of the current one */
} trd_relaxation;

/* For graphs of up to `vertices`. False without memory. */
bool trd_relaxation_new(int32_t vertices, trd_pool *pool, trd_relaxation *relaxation);

/* Returns a bound on the sets that leave `source` in. The vertices that the relaxation removes
 * whole are given two edges to `source`, and the edges that this leaves on no cycle are cut;
 * `*changed` is set if there were any. */
int32_t trd_relax(trd_relaxation *relaxation, trd_multigraph *graph, int32_t source,
                  trd_budget *budget, bool *changed);

#endif
