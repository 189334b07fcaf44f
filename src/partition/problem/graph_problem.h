/* What the problem and the reference cost do otherwise where the grid is a graph. */
#ifndef TRD_PARTITION_PROBLEM_GRAPH_PROBLEM_H
#define TRD_PARTITION_PROBLEM_GRAPH_PROBLEM_H

#include "model/adjacency.h"
#include "partition/problem/statistics.h"
#include "partition/problem/tally.h"

/* Refuses "periodic", unless it is that with which a list of boxes was joined up. */
toroid_status trd_check_graph_periodic(const toroid_grid *grid, const toroid_options *options,
                                       toroid_error *error);

/* Fills in the halo, and takes every edge into `all`, twice: both its ends pay for it. */
toroid_status trd_read_graph_edges(const toroid_options *options, trd_problem *problem,
                                   trd_statistics *all, toroid_error *error);

/* Tallies the edges that are cut, or the ghosts, as trd_loads_finish takes them. A part's ghosts
 * are the vertices of other parts within the stencil's width of it, counted in edges. */
void trd_tally_graph(const trd_problem *problem, const int32_t *owner, int32_t parts,
                     trd_tally *cut);

/* The weight of each vertex in units, with TRD_HOLE for a hole; NULL without memory. */
double *trd_vertex_units(const trd_problem *problem, trd_pool *pool);

static inline double trd_edge_weight(const trd_problem *problem, int64_t link)
{
    return problem->halo[0] * trd_link_weight(problem->grid->adjacency, link);
}

static inline double trd_edge_units(const trd_problem *problem, int64_t link)
{
    return (double)(int64_t)(trd_edge_weight(problem, link) * problem->scale);
}

#endif
