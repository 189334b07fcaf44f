/* The best shape of a given size where every node is free, with its bound. */
#ifndef TRD_SHAPE_BEST_H
#define TRD_SHAPE_BEST_H

#include "base/run.h"
#include "isoperimetry/layers.h"
#include "isoperimetry/profile.h"
#include "shape/nodes.h"

typedef struct trd_shape {
    trd_cuboids cuboids;
    int64_t *nodes; /* ascending; given in place of the cuboids where some nodes are busy */
    trd_edges edges;
    trd_edge_bound bound; /* on the count that the objective is about */
    bool bound_from_search;
    bool beyond_search; /* there is a gap, and the problem is too large to search */
} trd_shape;

/* Keeps the tables that serve all sizes. Set the fields down to `work`, and leave the rest 0. */
typedef struct trd_shaper {
    const trd_topology *topology;
    trd_objective objective;
    trd_run *run;
    trd_pool *pool;
    bool every_size; /* the tables should reach as far as they can, not just to the first size */
    double work;     /* for each shape, unless the run is exact */

    trd_layers layers[2]; /* for sets, and for what they leave out */
    int64_t reach[2];
    bool sized[2];
} trd_shaper;

/* The usual work for one shape. */
double trd_shape_work(const trd_run *run);

/* Whether the tables for the search of a shape are small enough for the run. */
bool trd_can_search_down_sets(const trd_topology *topology, trd_objective objective, int64_t size,
                              const trd_run *run);

/* For 0 <= size <= nodes. The shape lives in `pool`. Either pool may note a lack of memory. */
void trd_best_shape(trd_shaper *shaper, int64_t size, trd_pool *pool, trd_shape *shape);

/* The fewest edges between two halves that differ by at most one node. */
typedef struct trd_bisection {
    int64_t least;
    int64_t most;
    const char *method;
} trd_bisection;

trd_bisection trd_bisection_of(const trd_topology *topology, trd_run *run, double work,
                               trd_pool *pool);

#endif
