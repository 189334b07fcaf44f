/* The picture of a graph's partition: a map where the vertices have places, and the loads. */
#ifndef TRD_PARTITION_OUTPUT_GRAPH_PICTURE_H
#define TRD_PARTITION_OUTPUT_GRAPH_PICTURE_H

#include "partition/problem/layout.h"
#include "partition/problem/problem.h"

/* With `from_top`, y grows downwards. */
toroid_status trd_draw_graph(const toroid_plan *plan, const trd_problem *problem,
                             const trd_layout *layout, bool from_top, const char *path,
                             trd_pool *pool, toroid_error *error);

#endif
