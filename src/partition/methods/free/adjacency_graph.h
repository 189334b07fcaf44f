/* The graph of a problem that was given as one. */
#ifndef TRD_PARTITION_METHODS_FREE_ADJACENCY_GRAPH_H
#define TRD_PARTITION_METHODS_FREE_ADJACENCY_GRAPH_H

#include "partition/methods/free/graph.h"
#include "partition/search.h"

/* Leaves out the holes, and numbers the nodes breadth first, so that neighbours lie close in
 * memory. Returns the node of each vertex, with -1 for a hole. When rebalancing, it gives the nodes
 * their homes. Running out of memory is noted in the pool. */
int32_t *trd_graph_of_adjacency(const trd_search *search, trd_pool *pool, trd_cell_graph *graph);

/* Sets each node's temperature by the sum of its edges, since the degrees in a mesh vary. */
void trd_set_faces_by_degree(trd_cell_graph *graph);

#endif
