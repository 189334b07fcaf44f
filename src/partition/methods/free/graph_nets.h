/* The ghosts of a problem that was given as a graph. */
#ifndef TRD_PARTITION_METHODS_FREE_GRAPH_NETS_H
#define TRD_PARTITION_METHODS_FREE_GRAPH_NETS_H

#include "partition/methods/free/graph.h"
#include "partition/problem/problem.h"

/* Where the halo is counted in ghosts, makes a net of each node and those within the stencil's
 * width of it, and weighs the links to match. */
toroid_status trd_add_graph_nets(const trd_problem *problem, const int32_t *node_of, trd_pool *pool,
                                 trd_cell_graph *graph, toroid_error *error);

#endif
