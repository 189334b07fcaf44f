/* The edges of a graph in compressed rows. A graph that is to be partitioned is a toroid_grid of
 * one axis, with a cell for each vertex, whose edges are these in place of those along the axis. */
#ifndef TRD_MODEL_ADJACENCY_H
#define TRD_MODEL_ADJACENCY_H

#include "base/options.h"
#include "model/graph.h"
#include "model/grid.h"

enum { TRD_BOX_AXES = 3, TRD_MOST_BOXES = 1 << 20 };

/* Each edge is two links, one from each end. None is a loop, and no two join the same vertices. */
typedef struct trd_adjacency {
    const void *first; /* per vertex, and one more: where its links start */
    const void *neighbour;
    bool wide;           /* both hold int64_t, not int32_t */
    int32_t base;        /* both count from this */
    const char *weights; /* per link; NULL if all are 1 */
    toroid_type weight_type;
    int64_t links;
    uint64_t hash; /* the same for any order of each vertex's links */

    const double *positions; /* for the picture: x, y and z of each vertex; or NULL */
    const trd_box *boxes;    /* where the vertices are boxes; or NULL */
    int box_axes;
} trd_adjacency;

static inline int64_t trd_index_at(const trd_adjacency *graph, const void *indices, int64_t at)
{
    return (graph->wide ? ((const int64_t *)indices)[at] : ((const int32_t *)indices)[at]);
}

static inline int64_t trd_first_link(const trd_adjacency *graph, int64_t vertex)
{
    return trd_index_at(graph, graph->first, vertex) - graph->base;
}

static inline int32_t trd_link_end(const trd_adjacency *graph, int64_t link)
{
    return (int32_t)(trd_index_at(graph, graph->neighbour, link) - graph->base);
}

static inline double trd_link_weight(const trd_adjacency *graph, int64_t link)
{
    double weight = 1;
    if (graph->weights != NULL) {
        trd_convert(graph->weights + link * (int64_t)trd_type_size(graph->weight_type),
                    graph->weight_type, 0, 1, &weight);
    }
    return weight;
}

/* A graph whose rows are yet to be filled in, and whose vertices weigh 1. Here and below, the
 * caller frees `*grid` even after a failure. */
toroid_status trd_graph_grid_new(int64_t vertices, toroid_grid **grid, toroid_error *error);

/* Checks the rows, and works out their links and hash. After a refusal, `*culprit` is the vertex
 * that the message starts with. */
toroid_status trd_check_rows(toroid_grid *grid, int32_t *culprit, toroid_error *error);

/* What an edge that is listed again means. */
typedef enum trd_repeat { TRD_REPEAT_IS_SAME, TRD_REPEAT_ADDS } trd_repeat;

/* From a list of edges without loops, which is copied. */
toroid_status trd_grid_of_edges(const toroid_graph *graph, trd_repeat repeat, toroid_grid **grid,
                                toroid_error *error);

/* A vertex for each box, which weighs its cost, or its cells where `costs` is NULL. `corners` has
 * each box's lowest cell, then its highest. An edge weighs the face that two boxes share. It
 * follows the options "periodic" and "domain". */
toroid_status trd_grid_of_boxes(int64_t count, int axes, const int64_t *corners,
                                const double *costs, const toroid_options *options,
                                toroid_grid **grid, toroid_error *error);

double trd_box_volume(const trd_box *box, int axes);

/* Copies a list of values, with those that are missing, to the vertices. */
toroid_status trd_set_vertex_weights(toroid_grid *grid, const toroid_grid *values,
                                     toroid_error *error);

/* Room for the positions, in the grid's pool; NULL without memory. */
double *trd_new_positions(toroid_grid *grid);

#endif
