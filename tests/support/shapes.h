/* Slow and plain ways to the best sets of nodes, against which to hold the shapes and bounds. */
#ifndef TESTS_SUPPORT_SHAPES_H
#define TESTS_SUPPORT_SHAPES_H

#include "model/topology.h"
#include "toroid/shape.h"

enum { MOST_ORACLE_NODES = 256 };

/* By size. A size that no set has is left with INT32_MAX external edges. */
typedef struct best_sets {
    int64_t fewest_external[MOST_ORACLE_NODES + 1];
    int64_t most_internal[MOST_ORACLE_NODES + 1];
} best_sets;

trd_topology topology_of(const char *text);

/* Visits every set that avoids the nodes in the mask `busy`. For about 20 free nodes of 64. */
best_sets best_of_all_sets(const trd_topology *topology, uint64_t busy);

/* Visits every down-set, which reaches further. */
best_sets best_of_down_sets(const trd_topology *topology);

/* Calls `check` on each topology of `axes` axes with ascending sides from `least_side` and at most
 * `most_nodes` nodes, in every mix of open and periodic axes. */
void for_each_topology(int axes, int least_side, int most_nodes, void (*check)(const char *text));

/* A plan that has passed toroid_shape_verify. Frees the options. */
toroid_plan *verified_shape(const char *topology, int64_t size, toroid_options *options);

#endif
