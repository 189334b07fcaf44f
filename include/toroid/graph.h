/* An undirected graph, which may have loops, repeated edges and several components.
 *
 * No job changes a graph, so threads may share one. */
#ifndef TOROID_GRAPH_H
#define TOROID_GRAPH_H

#include "toroid/options.h"

typedef struct toroid_graph toroid_graph;

/* The vertices are 0 to `vertices` - 1, and edge i joins ends[2i] to ends[2i + 1]. Each edge is
 * listed once, and a list that has every edge in both directions is refused. The edges are copied.
 */
TOROID_API toroid_status toroid_graph_from_edges(int64_t vertices, int64_t edges,
                                                 const int64_t *ends, toroid_graph **graph,
                                                 toroid_error *error);

/* The same, following the option "duplicates". `names`, unless NULL, has the name by which plans
 * and options know each vertex. */
TOROID_API toroid_status toroid_graph_from_edge_list(int64_t vertices, const char *const *names,
                                                     int64_t edges, const int64_t *ends,
                                                     const toroid_options *options,
                                                     toroid_graph **graph, toroid_error *error);

/* Reads an edge list or a METIS, DIMACS or Matrix Market file, following the options "format" and
 * "duplicates"; or makes a topology such as "torus:8x8". */
TOROID_API toroid_status toroid_graph_read(const char *source, const toroid_options *options,
                                           toroid_graph **graph, toroid_error *error);

TOROID_API void toroid_graph_free(toroid_graph *graph);

#endif
