#include "model/graph.h"

#include <string.h>

#include "base/arithmetic.h"

toroid_status trd_graph_new(toroid_graph **graph, toroid_error *error)
{
    trd_pool pool = {0};
    toroid_graph *made = TRD_NEW(&pool, 1, toroid_graph);
    *graph = made;
    TRD_TRY(trd_pool_check(&pool, "the graph", error));
    made->pool = pool;
    made->names.pool = &made->pool;
    return TOROID_OK;
}

void toroid_graph_free(toroid_graph *graph)
{
    if (graph != NULL) {
        trd_pool pool = graph->pool;
        trd_pool_free(&pool);
    }
}

toroid_status trd_graph_set_size(toroid_graph *graph, int64_t vertices, toroid_error *error)
{
    if (vertices < 0 || vertices > TRD_MOST_VERTICES) {
        return TRD_REFUSE(error, "a graph may have 0 to 2^29 vertices, not %" PRId64, vertices);
    }
    graph->vertices = (int32_t)vertices;
    return TOROID_OK;
}

toroid_status trd_graph_add_edge(toroid_graph *graph, int32_t a, int32_t b, toroid_error *error)
{
    if (graph->edge_count == TRD_MOST_EDGES) {
        return TRD_REFUSE(error, "a graph may have up to 2^28 edges");
    }
    graph->edges = trd_pool_grow(&graph->pool, graph->edges, &graph->edge_capacity,
                                 graph->edge_count + 1, sizeof *graph->edges);
    TRD_TRY(trd_pool_check(&graph->pool, "the edges", error));
    graph->edges[graph->edge_count++] = (trd_edge){a, b};
    return TOROID_OK;
}

toroid_status trd_graph_add_weighted_edge(toroid_graph *graph, int32_t a, int32_t b, double weight,
                                          toroid_error *error)
{
    graph->edge_weights = trd_pool_grow(&graph->pool, graph->edge_weights, &graph->weight_capacity,
                                        graph->edge_count + 1, sizeof weight);
    TRD_TRY(trd_pool_check(&graph->pool, "the edges", error));
    graph->edge_weights[graph->edge_count] = weight;
    return trd_graph_add_edge(graph, a, b, error);
}

/* True if JSON would hold the number exactly, and write it with the same characters. */
static bool is_plain_number(const char *name, int64_t length, int64_t *number)
{
    if (length > 15 || !trd_parse_int(name, (size_t)length, number)) {
        return false;
    }
    const trd_digits digits = trd_format_int(*number);
    return strlen(digits.text) == (size_t)length && memcmp(digits.text, name, (size_t)length) == 0;
}

toroid_status trd_graph_intern(toroid_graph *graph, const char *name, int64_t length,
                               int32_t *vertex, toroid_error *error)
{
    TRD_TRY(trd_names_intern(&graph->names, (trd_span){name, length}, vertex, error));
    int64_t number = 0;
    graph->words += *vertex == graph->vertices && !is_plain_number(name, length, &number);
    return trd_graph_set_size(graph, graph->names.count, error);
}

static int32_t vertex_in_range(const toroid_graph *graph, int64_t number)
{
    const bool exists =
        number >= graph->first_number && number - graph->first_number < graph->vertices;
    return exists ? (int32_t)(number - graph->first_number) : -1;
}

int32_t trd_vertex_named(const toroid_graph *graph, const char *name, int64_t length)
{
    if (graph->names.count > 0) {
        return trd_names_find(&graph->names, (trd_span){name, length});
    }
    int64_t number = 0;
    return is_plain_number(name, length, &number) ? vertex_in_range(graph, number) : -1;
}

int32_t trd_vertex_numbered(const toroid_graph *graph, int64_t number)
{
    if (graph->names.count == 0) {
        return vertex_in_range(graph, number);
    }
    const trd_digits digits = trd_format_int(number);
    return trd_vertex_named(graph, digits.text, (int64_t)strlen(digits.text));
}

const char *trd_vertex_name(const toroid_graph *graph, int32_t vertex, trd_digits *digits)
{
    if (graph->names.count > 0) {
        return graph->names.name[vertex];
    }
    *digits = trd_format_int(vertex + graph->first_number);
    return digits->text;
}

int64_t trd_vertex_number(const toroid_graph *graph, int32_t vertex)
{
    int64_t number = vertex + graph->first_number;
    if (graph->names.count > 0) {
        const char *name = graph->names.name[vertex];
        (void)trd_parse_int(name, strlen(name), &number);
    }
    return number;
}

static uint64_t hash_vertex(const toroid_graph *graph, int32_t vertex)
{
    trd_digits digits;
    const char *name = trd_vertex_name(graph, vertex, &digits);
    return trd_hash_name(trd_span_of(name));
}

uint64_t trd_graph_hash(const toroid_graph *graph)
{
    const trd_topology *topology = &graph->topology;
    uint64_t hash = trd_mix((uint64_t)graph->vertices);
    for (int axis = 0; axis < topology->axes; axis++) {
        hash = trd_mix(hash + (uint64_t)(2 * topology->side[axis] + topology->periodic[axis]));
    }
    for (int64_t at = 0; at < graph->edge_count; at++) {
        const trd_edge edge = graph->edges[at];
        hash += trd_mix(hash_vertex(graph, edge.a) + hash_vertex(graph, edge.b));
    }
    return hash;
}

int trd_compare_edges(const void *first, const void *second)
{
    const trd_edge *x = first;
    const trd_edge *y = second;
    return x->a != y->a ? TRD_COMPARE(x->a, y->a) : TRD_COMPARE(x->b, y->b);
}
