/* The halo of a grid as nets, where it is not that of the cut edges between cells. */
#ifndef TRD_PARTITION_METHODS_FREE_GHOST_NETS_H
#define TRD_PARTITION_METHODS_FREE_GHOST_NETS_H

#include "partition/methods/free/graph.h"
#include "partition/sums/prefix_sums.h"

/* Gives the lattice's graph its nets, if the problem counts ghosts or land. */
toroid_status trd_add_ghost_nets(const trd_prefix_sums *sums, trd_pool *pool, trd_cell_graph *graph,
                                 toroid_error *error);

#endif
