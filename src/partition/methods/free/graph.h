/* A weighted graph in compressed rows, in the problem's units, and coarser graphs whose nodes each
 * merge several of its own. The moves, the annealing and the coarsening need nothing else. */
#ifndef TRD_PARTITION_METHODS_FREE_GRAPH_H
#define TRD_PARTITION_METHODS_FREE_GRAPH_H

#include "base/memory.h"
#include "model/geometry.h"
#include "partition/methods/free/nets.h"

/* An edge leads to node + offset, so that nodes with like surroundings can share one list. Two
 * edges may join the same nodes. Links take most of a mesh's memory, so they have no padding. */
typedef struct __attribute__((packed, aligned(4))) trd_link {
    int32_t offset;
    double weight;
} trd_link;

/* A hole has no cells and no links, and its owner is TRD_NO_PART. */
typedef struct trd_cell_vertex {
    double weight;
    int32_t cells;
    int32_t degree;
    uint32_t first_link;
    float face; /* what a typical side of it weighs: the scale of its temperature */
} trd_cell_vertex;

enum { TRD_RECENT_LISTS = 512 };

typedef struct trd_cell_graph {
    int32_t count;
    int32_t existing; /* nodes that are no holes */
    trd_cell_vertex *nodes;
    trd_link *links;
    int32_t *home; /* when rebalancing, the earlier owner of each node; otherwise NULL */
    int halvings;  /* 0 for the finest graph */
    int axes;      /* the dimension of the space that it fills, such as 2 for a surface mesh */

    /* With several phases, each node's weight in each; its `weight` is their sum. Else NULL. */
    double *phase_weights;
    int phases;

    /* NULL where the halo is that of the cut links. Otherwise it is the ghosts', and the links'
     * weights only guide the search. */
    const trd_nets *nets;

    /* Coordinates, which keep borders straight. NULL for a graph that has none. */
    const trd_geometry *lattice;
    int32_t *block; /* a block of the lattice in each node; NULL where the nodes are the blocks */

    /* The next level of a hierarchy that was built beforehand, with the same plan; or NULL. */
    const struct trd_coarse_graph *coarser;

    int64_t link_count;
    int64_t link_room;
    uint32_t recent[TRD_RECENT_LISTS]; /* where lists start, by their hash */
} trd_cell_graph;

/* Completes a node of the finest graph that has its weight and cells. Each edge must be listed at
 * both its ends. Here and below, running out of memory is noted in the pool. */
void trd_graph_connect(trd_cell_graph *graph, int32_t node, const trd_link *links, int32_t degree,
                       trd_pool *pool);

/* Gives a node its edges, and nothing else. */
void trd_graph_link(trd_cell_graph *graph, int32_t node, const trd_link *links, int32_t degree,
                    trd_pool *pool);

static inline const trd_link *trd_links_of(const trd_cell_graph *graph, int32_t node)
{
    return graph->links + graph->nodes[node].first_link;
}

static inline double *trd_phase_weights(const trd_cell_graph *graph, int32_t node)
{
    return graph->phase_weights + (int64_t)node * graph->phases;
}

static inline int32_t trd_place_of(const trd_cell_graph *graph, int32_t node, int axis)
{
    const trd_geometry *lattice = graph->lattice;
    const uint32_t block = (uint32_t)(graph->block != NULL ? graph->block[node] : node);
    return (int32_t)(block / (uint32_t)lattice->stride[axis] % (uint32_t)lattice->side[axis]);
}

typedef struct trd_coarse_graph {
    trd_cell_graph graph;
    int32_t *owner;
    int32_t *coarse_of; /* for each node of the finer graph; -1 for a hole */
} trd_coarse_graph;

/* Completes a coarse graph that has its `coarse_of`. `members` lists the fine nodes, coarse vertex
 * by coarse vertex, and `ends` says where each of the `count` ends. The owners are all 0. */
void trd_contract(const trd_cell_graph *fine, int32_t *members, int32_t *ends, int32_t count,
                  trd_pool *pool, trd_coarse_graph *coarse);

/* Halves the resolution. A coarse vertex is connected and has one owner and one home, so the plan
 * keeps its loads and its pieces. Small parts and heavy nodes stay as they are. False if too little
 * would be gained, or without memory. */
bool trd_coarsen(const trd_cell_graph *fine, const int32_t *owner, int32_t parts, trd_pool *pool,
                 trd_coarse_graph *coarse);

#endif
