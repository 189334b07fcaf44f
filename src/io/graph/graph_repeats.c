/* Edges that a file lists more than once. */
#include <stdlib.h>

#include "base/arithmetic.h"
#include "io/graph/graph_formats.h"

static trd_edge upward(trd_edge edge)
{
    return (trd_edge){TRD_MIN(edge.a, edge.b), TRD_MAX(edge.a, edge.b)};
}

static int compare_either_way(const void *first, const void *second)
{
    const trd_edge x = upward(*(const trd_edge *)first);
    const trd_edge y = upward(*(const trd_edge *)second);
    return trd_compare_edges(&x, &y);
}

static void sort_edges(toroid_graph *graph)
{
    if (graph->edge_count > 0) {
        qsort(graph->edges, (size_t)graph->edge_count, sizeof *graph->edges, compare_either_way);
    }
}

bool trd_find_one_way_edge(toroid_graph *graph, trd_edge *found)
{
    sort_edges(graph);
    const trd_edge *edges = graph->edges;
    int64_t surplus = 0;
    for (int64_t at = 0; at < graph->edge_count; at++) {
        surplus += TRD_COMPARE(edges[at].b, edges[at].a);
        const bool last =
            at + 1 == graph->edge_count || compare_either_way(&edges[at], &edges[at + 1]) != 0;
        if (last && surplus != 0) {
            const trd_edge edge = upward(edges[at]);
            *found = surplus > 0 ? edge : (trd_edge){edge.b, edge.a};
            return true;
        }
    }
    return false;
}

toroid_status trd_check_both_ways(toroid_graph *graph, const toroid_options *options,
                                  toroid_error *error)
{
    trd_edge edge;
    int64_t links = 0;
    for (int64_t at = 0; at < graph->edge_count; at++) {
        links += graph->edges[at].a != graph->edges[at].b;
    }
    if (links > 2 && trd_option_equals(options, TRD_OPTION_DUPLICATES, "auto") &&
        !trd_find_one_way_edge(graph, &edge)) {
        return TRD_REFUSE(error,
                          "every edge is listed in both directions; say --duplicates merge if "
                          "each pair is one edge, or --duplicates cycle if it is two");
    }
    return TOROID_OK;
}

void trd_drop_reverse_edges(toroid_graph *graph)
{
    int64_t count = 0;
    for (int64_t at = 0; at < graph->edge_count; at++) {
        if (graph->edges[at].a <= graph->edges[at].b) {
            graph->edges[count++] = graph->edges[at];
        }
    }
    graph->edge_count = count;
}

void trd_merge_repeats(toroid_graph *graph)
{
    sort_edges(graph);
    int64_t count = 0;
    for (int64_t at = 0; at < graph->edge_count; at++) {
        if (count == 0 || compare_either_way(&graph->edges[count - 1], &graph->edges[at]) != 0) {
            graph->edges[count++] = upward(graph->edges[at]);
        }
    }
    graph->edge_count = count;
}
