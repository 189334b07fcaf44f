/* The graph to be decycled, without what has failed, and with a way to list neighbours. A topology
 * is never spelt out, so that it costs a byte a vertex. */
#ifndef TRD_DECYCLE_NETWORK_H
#define TRD_DECYCLE_NETWORK_H

#include "model/graph.h"

typedef enum trd_role {
    TRD_LOOSE,  /* may be kept or removed */
    TRD_PINNED, /* must be kept */
    TRD_ABSENT
} trd_role;

/* A topology without its axes of length 1. */
typedef struct trd_mesh {
    int axes;
    int32_t side[TRD_TOPOLOGY_AXES];
    int32_t stride[TRD_TOPOLOGY_AXES];
    bool ring[TRD_TOPOLOGY_AXES]; /* an edge joins the last cell to the first */
} trd_mesh;

typedef struct trd_network {
    const toroid_graph *graph; /* NULL for one that a solver made up */
    int32_t vertices;
    uint8_t *role;
    int32_t failed;
    int32_t pinned;

    trd_mesh mesh; /* of no axes, unless the graph is a topology of two nodes or more */
    trd_edge *cut; /* its failed links, from both ends, in order */
    int64_t failed_links;
    int32_t *first;     /* of any other graph: where each vertex's neighbours start */
    int32_t *neighbour; /* a loop appears twice */
} trd_network;

/* Follows the options "failed", "failed-names", "failed-links", "keep" and "keep-names". */
toroid_status trd_network_new(const toroid_graph *graph, const toroid_options *options,
                              trd_pool *pool, trd_network *network, toroid_error *error);

/* Works out the strides. False without memory. */
bool trd_network_of_mesh(const trd_mesh *mesh, trd_pool *pool, trd_network *network);

/* Nothing has failed, and nothing must be kept. */
static inline bool trd_is_plain(const trd_network *network)
{
    return network->failed == 0 && network->failed_links == 0 && network->pinned == 0;
}

/* Moves on to the next cell, row-major. */
static inline void trd_mesh_advance(const trd_mesh *mesh, int32_t *position)
{
    for (int axis = mesh->axes - 1; axis >= 0 && ++position[axis] == mesh->side[axis]; axis--) {
        position[axis] = 0;
    }
}

/* Lists neighbours, fastest along a row of a mesh. Starts as {.network = network}. */
typedef struct trd_walker {
    const trd_network *network;
    int32_t row_start;
    int32_t row_end;
    int steps; /* to the neighbours in other rows */
    int32_t step[2 * TRD_TOPOLOGY_AXES];
    int32_t found[2 * TRD_TOPOLOGY_AXES];
} trd_walker;

typedef struct trd_around {
    const int32_t *vertex;
    int32_t count;
} trd_around;

/* Valid until the walker's next call. Failed vertices have no neighbours, and are none. */
trd_around trd_neighbours_of(trd_walker *walker, int32_t vertex);

typedef struct trd_network_size {
    int64_t edges;
    int64_t loops;
    int64_t repeats; /* edges that join the same two vertices as an earlier one */
} trd_network_size;

trd_network_size trd_measure_network(const trd_network *network);

#endif
