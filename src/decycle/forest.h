/* Forests in a network: growing one greedily, and finding a cycle in what claims to be one.
 *
 * A set is a byte for each vertex, 1 if it is removed. Failed vertices are not in it. */
#ifndef TRD_DECYCLE_FOREST_H
#define TRD_DECYCLE_FOREST_H

#include "decycle/network.h"

/* Disjoint sets: a vertex holds its parent + 1, or, if it leads a set, that set's height negated.
 * So zeroed room holds every vertex alone. */
static inline int32_t trd_leader(int32_t *link, int32_t vertex)
{
    while (link[vertex] > 0) {
        const int32_t parent = link[vertex] - 1;
        if (link[parent] <= 0) {
            return parent;
        }
        link[vertex] = link[parent];
        vertex = link[parent] - 1;
    }
    return vertex;
}

/* Takes two different leaders, and returns the new one. */
static inline int32_t trd_unite(int32_t *link, int32_t a, int32_t b)
{
    const int32_t high = link[a] <= link[b] ? a : b;
    const int32_t low = high == a ? b : a;
    link[high] -= link[high] == link[low];
    link[low] = high + 1;
    return high;
}

/* Keeps the pinned vertices, and then each other one that closes no cycle, those of turn 0 first.
 * On entry `set` holds each vertex's turn, below `turns`; a set is thus made minimal with two
 * turns. Returns its size. For a network whose pinned vertices hold no cycle. */
int32_t trd_grow_forest(const trd_network *network, int turns, uint8_t *set, trd_pool *pool);

typedef struct trd_survivors {
    int32_t trees;
    int32_t cycle_length; /* 0 if they are a forest */
    int32_t *cycle;
} trd_survivors;

/* Looks at the vertices outside the set, with no help from a solver. */
trd_survivors trd_inspect(const trd_network *network, const uint8_t *set, trd_pool *pool);

/* Writes "3 - 7 - 8 - 3", cut short if it is long. */
const char *trd_cycle_text(const trd_network *network, const trd_survivors *survivors,
                           trd_pool *pool);

#endif
