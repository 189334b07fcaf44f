/* The inside of a toroid_graph: a topology, or a list of edges with the names of their ends. */
#ifndef TRD_MODEL_GRAPH_H
#define TRD_MODEL_GRAPH_H

#include "base/names.h"
#include "base/number.h"
#include "model/topology.h"
#include "toroid/graph.h"

enum { TRD_MOST_VERTICES = 1 << 29, TRD_MOST_EDGES = 1 << 28 };

typedef struct trd_edge {
    int32_t a;
    int32_t b;
} trd_edge;

struct toroid_graph {
    trd_pool pool; /* owns the graph */
    int32_t vertices;
    trd_topology topology; /* of no axes, unless the graph is one; it then lists no edges */
    trd_edge *edges;
    int64_t edge_count;
    int64_t edge_capacity;
    bool weighted;        /* it is read to be partitioned: weights are kept, and loops refused */
    double *edge_weights; /* NULL if there are none */
    int64_t weight_capacity;
    trd_names names;      /* empty where the vertices are numbered */
    int32_t words;        /* how many names are no plain whole numbers */
    int32_t first_number; /* of vertex 0, where they are */
    const char *path;     /* as the user wrote it, or the topology; NULL for arrays */
    const char *description;
};

toroid_status trd_graph_new(toroid_graph **graph, toroid_error *error);
toroid_status trd_graph_set_size(toroid_graph *graph, int64_t vertices, toroid_error *error);
toroid_status trd_graph_add_edge(toroid_graph *graph, int32_t a, int32_t b, toroid_error *error);
/* For all of a graph's edges, or for none. */
toroid_status trd_graph_add_weighted_edge(toroid_graph *graph, int32_t a, int32_t b, double weight,
                                          toroid_error *error);

/* The vertex of this name, which is added if it is new. */
toroid_status trd_graph_intern(toroid_graph *graph, const char *name, int64_t length,
                               int32_t *vertex, toroid_error *error);

/* Both give -1 if there is no such vertex. */
int32_t trd_vertex_named(const toroid_graph *graph, const char *name, int64_t length);
int32_t trd_vertex_numbered(const toroid_graph *graph, int64_t number);

/* `digits` is room for the result, should the graph hold no text for it. */
const char *trd_vertex_name(const toroid_graph *graph, int32_t vertex, trd_digits *digits);
/* For a graph without words among its names. */
int64_t trd_vertex_number(const toroid_graph *graph, int32_t vertex);

/* The same for any order and direction of the edges. */
uint64_t trd_graph_hash(const toroid_graph *graph);

/* For qsort and bsearch: by `a`, then `b`. */
int trd_compare_edges(const void *first, const void *second);

#endif
