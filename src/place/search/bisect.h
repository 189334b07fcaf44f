/* Cuts a weighted graph in two parts of given sizes: multilevel Fiduccia-Mattheyses. */
#ifndef TRD_PLACE_SEARCH_BISECT_H
#define TRD_PLACE_SEARCH_BISECT_H

#include "base/random.h"
#include "base/run.h"

typedef struct trd_cut_graph {
    int32_t vertices;
    int64_t *first;
    int32_t *neighbour;
    double *weight; /* paid if the edge is cut; each edge is listed at both ends */
    double *pull;   /* saved if the vertex is on side 1 */
    int32_t *size;
} trd_cut_graph;

trd_cut_graph trd_cut_graph_new(int32_t vertices, int64_t entries, trd_pool *pool);

/* Every size must be 1. Puts exactly `wanted` vertices on side 0, in the best of `tries` ways, even
 * if the budget has run out. Notes a lack of memory in `pool`. */
void trd_bisect(const trd_cut_graph *graph, int32_t wanted, int tries, trd_random *random,
                trd_budget *budget, uint8_t *side, trd_pool *pool);

#endif
