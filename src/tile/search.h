/* Finds the tree for any scheme but the grid. */
#ifndef TRD_TILE_SEARCH_H
#define TRD_TILE_SEARCH_H

#include "tile/tree.h"

typedef struct trd_tile_found {
    trd_tile_tree tree;
    double cost;
    const char *method;
    trd_tile_bound bound;
    bool bound_from_search;
} trd_tile_found;

/* Whether an exact search may raise the bound, in any scheme. */
bool trd_tile_can_prove(const trd_tile_problem *problem, const trd_run *run);

/* The result is of no use if `pool` has failed. */
trd_tile_found trd_tile_search(const trd_tile_problem *problem, trd_run *run, trd_pool *pool);

/* The best of the quick constructions for the sum, without a search or a bound. */
trd_tile_tree trd_tile_construct(const trd_tile_problem *problem, trd_pool *pool);

#endif
