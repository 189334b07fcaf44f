/* Sets of nodes, as cuboids or as a list, and their edges, counted with no help from a solver. */
#ifndef TRD_SHAPE_NODES_H
#define TRD_SHAPE_NODES_H

#include "base/memory.h"
#include "isoperimetry/lattice.h"

typedef struct trd_cuboid {
    int64_t start[TRD_TOPOLOGY_AXES];
    int64_t size[TRD_TOPOLOGY_AXES];
} trd_cuboid;

/* Disjoint cuboids, none of which wraps. Starts as {.pool = pool}, which notes a lack of memory. */
typedef struct trd_cuboids {
    trd_pool *pool;
    trd_cuboid *items;
    int64_t count;
    int64_t capacity;
} trd_cuboids;

typedef struct trd_edges {
    int64_t internal;
    int64_t external;
} trd_edges;

int64_t trd_volume(int axes, const int64_t *size);
void trd_node_position(const trd_topology *topology, int64_t node, int64_t *position);
int64_t trd_node_at(const trd_topology *topology, const int64_t *position);

/* Steps through the positions below `size`, row-major. False on coming back to all zeros. */
bool trd_next_position(int axes, const int64_t *size, int64_t *position);

/* Adds a cuboid that is given in the lattice's axes, unless it is empty. Where it continues one of
 * the others, the two become one. */
void trd_add_cuboid(trd_cuboids *cuboids, const trd_lattice *lattice, const trd_cuboid *cuboid);

bool trd_cuboids_overlap(int axes, const trd_cuboid *a, const trd_cuboid *b);
trd_edges trd_cuboid_edges(const trd_topology *topology, const trd_cuboids *cuboids);

/* Lists the nodes of `count` cuboids, which may wrap, in ascending order. */
void trd_list_nodes(const trd_topology *topology, const trd_cuboid *cuboids, int64_t count,
                    int64_t *nodes);

void trd_sort_nodes(int64_t *nodes, int64_t count);

/* Both take nodes in ascending order. */
bool trd_holds_node(const int64_t *nodes, int64_t count, int64_t node);
trd_edges trd_node_edges(const trd_topology *topology, const int64_t *nodes, int64_t count);

/* Returns how many neighbours a node has, at most twice the axes. */
int trd_neighbours(const trd_topology *topology, int64_t node, int64_t *neighbours);

/* The count that an objective is about. */
static inline int64_t trd_edges_for(trd_objective objective, trd_edges edges)
{
    return objective == TRD_MOST_INTERNAL ? edges.internal : edges.external;
}

#endif
