/* A topology with busy nodes, as a graph, and the searches for a compact set of its free nodes.
 *
 * Both objectives become one cost: the weights of the set's nodes, less 2 for each edge inside it.
 * With degrees as weights that is the external edges; with 0, it is -2 x the internal edges. */
#ifndef TRD_SHAPE_MACHINE_H
#define TRD_SHAPE_MACHINE_H

#include "shape/request.h"

typedef struct trd_machine {
    const trd_topology *topology;
    int32_t count;      /* of free nodes, which are numbered in ascending order */
    int32_t *node;      /* by free node: its number in the topology */
    int32_t *index;     /* by node of the topology: its number here, or -1 if it is busy */
    int32_t *start;     /* by free node: where its neighbours begin */
    int32_t *neighbour; /* the free ones alone */
    int32_t *weight;
} trd_machine;

/* False without memory. */
bool trd_machine_make(const trd_shape_request *request, trd_pool *pool, trd_machine *machine);

/* For each node, the free nodes in the cuboid of this size that starts there; negative where the
 * cuboid would leave an open axis. `spare` is room for as many numbers as there are nodes. */
void trd_count_free(const trd_machine *machine, const int64_t *size, int32_t *counts,
                    int32_t *spare);

typedef struct trd_pick {
    int32_t size;
    bool *inside; /* by free node */
    int64_t cost;
    int64_t bound;
} trd_pick;

/* Local search from many starts. Replaces the pick by a cheaper one, if it finds one. */
void trd_improve_pick(const trd_machine *machine, trd_run *run, trd_pool *pool, trd_pick *pick);

/* Raises the bound by sharing out the edges. */
void trd_bound_pick(const trd_machine *machine, trd_run *run, trd_pool *pool, trd_pick *pick);

/* Branch and bound. If it finishes, the bound meets the cost. */
enum { TRD_MOST_SEARCHED = 2048 }; /* free nodes */
void trd_search_picks(const trd_machine *machine, trd_budget *budget, trd_pool *pool,
                      trd_pick *pick);

#endif
