/* Shares each node's zone and blocks among its processors. */
#ifndef TRD_TILE_NODES_H
#define TRD_TILE_NODES_H

#include "tile/tile_plan.h"

/* The nodes' problem, with speeds such that whole blocks, shared in the least time, let the
 * processors take their least time too. */
trd_tile_problem trd_tile_node_capacities(const trd_tile_problem *problem, trd_pool *pool);

/* Fills in the processors' zones and owners from those of layout->nodes. */
void trd_tile_divide_nodes(const trd_tile_layout *layout, trd_pool *pool);

#endif
