#include "partition/methods/free/graph.h"

#include <string.h>

#include "base/arithmetic.h"

static bool holds_list(const trd_cell_graph *graph, uint32_t first, const trd_link *links,
                       int32_t degree)
{
    bool same = (int64_t)first + degree <= graph->link_count;
    for (int32_t at = 0; at < degree && same; at++) {
        const trd_link *known = graph->links + first + at;
        same = known->offset == links[at].offset && known->weight == links[at].weight;
    }
    return same;
}

void trd_graph_link(trd_cell_graph *graph, int32_t node, const trd_link *links, int32_t degree,
                    trd_pool *pool)
{
    uint32_t hash = 0;
    for (int32_t at = 0; at < degree; at++) {
        hash = (hash + (uint32_t)links[at].offset) * 0x9e3779b1U;
    }
    uint32_t *recent = &graph->recent[(hash >> 16) % TRD_RECENT_LISTS];
    if (graph->links == NULL || !holds_list(graph, *recent, links, degree)) {
        const int64_t end = graph->link_count + degree;
        /* Asking for the impossible marks the pool as failed. */
        trd_link *grown = end < UINT32_MAX ? trd_pool_grow(pool, graph->links, &graph->link_room,
                                                           end + 1, sizeof *links)
                                           : TRD_NEW(pool, INT64_MAX, trd_link);
        if (grown == NULL) {
            return;
        }
        memcpy(grown + graph->link_count, links, (size_t)degree * sizeof *links);
        *recent = (uint32_t)graph->link_count;
        graph->links = grown;
        graph->link_count = end;
    }
    graph->nodes[node].first_link = *recent;
    graph->nodes[node].degree = degree;
}

void trd_graph_connect(trd_cell_graph *graph, int32_t node, const trd_link *links, int32_t degree,
                       trd_pool *pool)
{
    double sum = 0;
    for (int32_t at = 0; at < degree; at++) {
        sum += links[at].weight;
    }
    trd_graph_link(graph, node, links, degree, pool);
    graph->nodes[node].face = (float)sum / (float)TRD_MAX(degree, 1);
    graph->existing++;
}
