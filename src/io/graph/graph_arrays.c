/* A graph from arrays, by the rules of an edge list. */
#include <string.h>

#include "io/graph/graph_formats.h"

static int32_t vertex_at(const toroid_graph *graph, int64_t index)
{
    return index >= 0 && index < graph->vertices ? (int32_t)index : -1;
}

static toroid_status copy_edges(toroid_graph *graph, int64_t edges, const int64_t *ends,
                                toroid_error *error)
{
    if (edges < 0 || edges > TRD_MOST_EDGES) {
        return TRD_REFUSE(error, "a graph may have 0 to 2^28 edges, not %" PRId64, edges);
    }
    for (int64_t at = 0; at < edges; at++) {
        const int32_t a = vertex_at(graph, ends[2 * at]);
        const int32_t b = vertex_at(graph, ends[2 * at + 1]);
        if (a < 0 || b < 0) {
            return TRD_REFUSE(error,
                              "edge %" PRId64 " ends at %" PRId64 ", but the vertices are 0 to %d",
                              at, ends[2 * at + (a >= 0)], graph->vertices - 1);
        }
        TRD_TRY(trd_graph_add_edge(graph, a, b, error));
    }
    return TOROID_OK;
}

static toroid_status add_vertices(toroid_graph *graph, int64_t vertices, const char *const *names,
                                  toroid_error *error)
{
    if (names == NULL || vertices < 0) {
        return trd_graph_set_size(graph, vertices, error);
    }
    for (int64_t at = 0; at < vertices; at++) {
        int32_t vertex = 0;
        if (names[at] == NULL || names[at][0] == '\0') {
            return TRD_REFUSE(error, "vertex %" PRId64 " has no name", at);
        }
        TRD_TRY(trd_graph_intern(graph, names[at], (int64_t)strlen(names[at]), &vertex, error));
        if (vertex != at) {
            return TRD_REFUSE(error, "vertices %" PRId32 " and %" PRId64 " have the same name",
                              vertex, at);
        }
    }
    return TOROID_OK;
}

toroid_status toroid_graph_from_edge_list(int64_t vertices, const char *const *names, int64_t edges,
                                          const int64_t *ends, const toroid_options *options,
                                          toroid_graph **graph, toroid_error *error)
{
    if (graph != NULL) {
        *graph = NULL;
    }
    if (graph == NULL || (ends == NULL && edges > 0)) {
        return TRD_REFUSE(error, "cannot make a graph: `ends` or `graph` is NULL");
    }
    TRD_TRY(trd_graph_new(graph, error));
    toroid_status status = add_vertices(*graph, vertices, names, error);
    status = status == TOROID_OK ? copy_edges(*graph, edges, ends, error) : status;
    status = status == TOROID_OK ? trd_check_both_ways(*graph, options, error) : status;
    if (status != TOROID_OK) {
        toroid_graph_free(*graph);
        *graph = NULL;
    } else if (trd_option_equals(options, TRD_OPTION_DUPLICATES, "merge")) {
        trd_merge_repeats(*graph);
    }
    return status;
}

toroid_status toroid_graph_from_edges(int64_t vertices, int64_t edges, const int64_t *ends,
                                      toroid_graph **graph, toroid_error *error)
{
    return toroid_graph_from_edge_list(vertices, NULL, edges, ends, NULL, graph, error);
}
