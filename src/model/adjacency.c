#include "model/adjacency.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"

static uint64_t link_hash(int32_t from, int32_t to, double weight)
{
    uint64_t bits = 0;
    weight += 0.0; /* so that -0 is 0 */
    memcpy(&bits, &weight, sizeof bits);
    const uint64_t ends = (uint64_t)TRD_MIN(from, to) << 32 | (uint64_t)TRD_MAX(from, to);
    return trd_mix(trd_mix(ends) + bits);
}

/* These add up to 0 over links that pair up, with equal weights. Otherwise they do so with a chance
 * of 2^-64, which spares a valid graph the search for each link's reverse. */
static uint64_t signed_hash(int32_t from, int32_t to, double weight)
{
    const uint64_t hash = link_hash(from, to, weight);
    return from < to ? hash : 0 - hash;
}

static toroid_status check_starts(const trd_adjacency *rows, int64_t vertices, toroid_error *error)
{
    int64_t before = rows->base;
    for (int64_t vertex = 0; vertex <= vertices; vertex++) {
        const int64_t start = trd_index_at(rows, rows->first, vertex);
        if (start < before || (vertex == 0 && start != before)) {
            return TRD_REFUSE(error,
                              "the starts of the rows must ascend from %" PRId32
                              ", but entry %" PRId64 " is %" PRId64,
                              rows->base, vertex + rows->base, start);
        }
        before = start;
    }
    if (before - rows->base > 2 * (int64_t)TRD_MOST_EDGES) {
        return TRD_REFUSE(error, "a graph may have up to 2^28 edges");
    }
    return TOROID_OK;
}

/* `lister` holds, per vertex, 1 + the last vertex that listed it. */
static toroid_status check_row(trd_adjacency *rows, int32_t vertices, int32_t vertex,
                               int32_t *lister, uint64_t *balance, toroid_error *error)
{
    const int64_t end = trd_first_link(rows, vertex + 1);
    for (int64_t link = trd_first_link(rows, vertex); link < end; link++) {
        const int64_t number = trd_index_at(rows, rows->neighbour, link);
        const double weight = trd_link_weight(rows, link);
        const bool exists = number >= rows->base && number - rows->base < vertices;
        const int32_t other = exists ? (int32_t)(number - rows->base) : 0;
        const char *fault = !exists                       ? ", which is no vertex"
                            : other == vertex             ? ", which is itself"
                            : lister[other] == vertex + 1 ? " twice"
                            : !(weight >= 0 && weight < HUGE_VAL)
                                ? " with a weight that is negative or not finite"
                                : NULL;
        if (fault != NULL) {
            return TRD_REFUSE(error, "vertex %" PRId32 " lists %" PRId64 "%s", vertex + rows->base,
                              number, fault);
        }
        lister[other] = vertex + 1;
        const uint64_t hash = link_hash(vertex, other, weight);
        *balance += vertex < other ? hash : 0 - hash;
        rows->hash += hash;
    }
    return TOROID_OK;
}

/* The links at a vertex fail to pair up just where their hashes, in and out, differ. */
static toroid_status refuse_one_way(const trd_adjacency *rows, int32_t vertices, trd_pool *pool,
                                    int32_t *culprit, toroid_error *error)
{
    uint64_t *surplus = TRD_NEW(pool, vertices, uint64_t);
    double *weighed = TRD_NEW(pool, vertices, double);
    TRD_TRY(trd_pool_check(pool, "the check of the graph", error));
    for (int32_t from = 0; from < vertices; from++) {
        for (int64_t at = trd_first_link(rows, from); at < trd_first_link(rows, from + 1); at++) {
            const int32_t to = trd_link_end(rows, at);
            surplus[TRD_MIN(from, to)] += signed_hash(from, to, trd_link_weight(rows, at));
        }
    }
    int32_t vertex = 0;
    while (surplus[vertex] == 0) {
        vertex++;
    }
    /* Per other vertex, the links from `vertex` less those back, in number and in weight. */
    int32_t *listed = TRD_NEW(pool, vertices, int32_t);
    TRD_TRY(trd_pool_check(pool, "the check of the graph", error));
    for (int32_t from = vertex; from < vertices; from++) {
        for (int64_t at = trd_first_link(rows, from); at < trd_first_link(rows, from + 1); at++) {
            const int32_t to = trd_link_end(rows, at);
            const int sign = (from == vertex) - (to == vertex);
            listed[from == vertex ? to : from] += sign;
            weighed[from == vertex ? to : from] += sign * trd_link_weight(rows, at);
        }
    }
    int32_t other = vertex + 1;
    while (other < vertices - 1 && listed[other] == 0 && weighed[other] == 0) {
        other++;
    }
    *culprit = listed[other] >= 0 ? vertex : other;
    const int32_t from = *culprit + rows->base;
    const int32_t to = (listed[other] >= 0 ? other : vertex) + rows->base;
    return TRD_REFUSE(error,
                      "vertex %" PRId32 " lists %" PRId32 ", but %" PRId32 " %s %" PRId32 "%s",
                      from, to, to, listed[other] != 0 ? "does not list" : "lists", from,
                      listed[other] != 0 ? "" : " with another weight");
}

static toroid_status check_rows(trd_adjacency *rows, int32_t vertices, trd_pool *pool,
                                int32_t *culprit, toroid_error *error)
{
    TRD_TRY(check_starts(rows, vertices, error));
    rows->links = trd_first_link(rows, vertices);
    if (rows->links > 0 && rows->neighbour == NULL) {
        return TRD_REFUSE(error, "the neighbours are NULL");
    }
    int32_t *lister = TRD_NEW(pool, vertices, int32_t);
    TRD_TRY(trd_pool_check(pool, "the check of the graph", error));
    uint64_t balance = 0;
    rows->hash = 1;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        *culprit = vertex;
        TRD_TRY(check_row(rows, vertices, vertex, lister, &balance, error));
    }
    return balance == 0 ? TOROID_OK : refuse_one_way(rows, vertices, pool, culprit, error);
}

toroid_status trd_graph_grid_new(int64_t vertices, toroid_grid **grid, toroid_error *error)
{
    static const uint8_t one = 1;
    if (vertices < 1 || vertices > TRD_MOST_VERTICES) {
        return TRD_REFUSE(error, "a graph may have 1 to 2^29 vertices, not %" PRId64, vertices);
    }
    TRD_TRY(trd_grid_new(1, &vertices, grid, error));
    (*grid)->values = (trd_array){.data = (const char *)&one, .type = TOROID_UINT8};
    (*grid)->adjacency = TRD_NEW(&(*grid)->pool, 1, trd_adjacency);
    return trd_pool_check(&(*grid)->pool, "the graph", error);
}

toroid_status trd_check_rows(toroid_grid *grid, int32_t *culprit, toroid_error *error)
{
    trd_pool scratch = {0};
    const toroid_status status =
        check_rows(grid->adjacency, grid->geometry.side[0], &scratch, culprit, error);
    trd_pool_free(&scratch);
    return status;
}

typedef struct own_rows {
    int32_t *first;
    int32_t *neighbour;
    double *weight;
} own_rows;

static void sort_into_rows(const toroid_graph *graph, const own_rows *rows)
{
    for (int64_t at = 0; at < graph->edge_count; at++) {
        rows->first[graph->edges[at].a]++;
        rows->first[graph->edges[at].b]++;
    }
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        rows->first[vertex + 1] += rows->first[vertex];
    }
    for (int64_t at = graph->edge_count - 1; at >= 0; at--) {
        const trd_edge edge = graph->edges[at];
        const int32_t there = --rows->first[edge.a];
        const int32_t back = --rows->first[edge.b];
        rows->neighbour[there] = edge.b;
        rows->neighbour[back] = edge.a;
        if (rows->weight != NULL) {
            rows->weight[there] = rows->weight[back] = graph->edge_weights[at];
        }
    }
}

/* `place` holds, per vertex, 1 + where it was last put. */
static toroid_status merge_repeats(const toroid_graph *graph, trd_repeat repeat,
                                   const own_rows *rows, int32_t *place, toroid_error *error)
{
    int32_t kept = 0;
    for (int32_t vertex = 0, link = 0; vertex < graph->vertices; vertex++) {
        rows->first[vertex] = kept;
        for (; link < rows->first[vertex + 1]; link++) {
            const int32_t other = rows->neighbour[link];
            const bool fresh = place[other] <= rows->first[vertex];
            place[other] = fresh ? ++kept : place[other];
            rows->neighbour[place[other] - 1] = other;
            double *weight = rows->weight != NULL ? &rows->weight[place[other] - 1] : NULL;
            if (weight != NULL && (fresh || repeat == TRD_REPEAT_ADDS)) {
                *weight = rows->weight[link] + (fresh ? 0 : *weight);
            } else if (weight != NULL && *weight != rows->weight[link]) {
                trd_digits digits[2];
                return TRD_REFUSE(error, "the edge from %.40s to %.40s is listed with two weights",
                                  trd_vertex_name(graph, vertex, &digits[0]),
                                  trd_vertex_name(graph, other, &digits[1]));
            }
        }
    }
    rows->first[graph->vertices] = kept;
    return TOROID_OK;
}

toroid_status trd_grid_of_edges(const toroid_graph *graph, trd_repeat repeat, toroid_grid **grid,
                                toroid_error *error)
{
    TRD_TRY(trd_graph_grid_new(graph->vertices, grid, error));
    trd_pool *pool = &(*grid)->pool;
    const int64_t links = 2 * graph->edge_count;
    const own_rows rows = {TRD_NEW(pool, graph->vertices + 1, int32_t),
                           TRD_NEW(pool, links, int32_t),
                           graph->edge_weights != NULL ? TRD_NEW(pool, links, double) : NULL};
    int32_t *place = TRD_NEW(pool, graph->vertices, int32_t);
    TRD_TRY(trd_pool_check(pool, "the graph", error));
    sort_into_rows(graph, &rows);
    TRD_TRY(merge_repeats(graph, repeat, &rows, place, error));
    trd_pool_release(pool, place);
    *(*grid)->adjacency = (trd_adjacency){.first = rows.first,
                                          .neighbour = rows.neighbour,
                                          .weights = (const char *)rows.weight,
                                          .weight_type = TOROID_DOUBLE};
    return trd_check_rows(*grid, &(int32_t){0}, error);
}

toroid_status toroid_grid_borrow_graph(int64_t vertices, const void *starts, const void *neighbours,
                                       toroid_type index_type, int32_t base,
                                       const void *vertex_weights, const void *edge_weights,
                                       toroid_type weight_type, toroid_grid **grid,
                                       toroid_error *error)
{
    if (grid != NULL) {
        *grid = NULL;
    }
    if (grid == NULL || starts == NULL) {
        return TRD_REFUSE(error, "toroid_grid_borrow_graph: `starts` or `grid` is NULL");
    }
    if ((index_type != TOROID_INT32 && index_type != TOROID_INT64) || base < 0 || base > 1) {
        return TRD_REFUSE(error, "toroid_grid_borrow_graph: the indices must be TOROID_INT32 or "
                                 "TOROID_INT64, and count from 0 or 1");
    }
    if ((vertex_weights != NULL || edge_weights != NULL) && trd_type_size(weight_type) == 0) {
        return TRD_REFUSE(error, "toroid_grid_borrow_graph: %" PRId32 " is no toroid_type",
                          weight_type);
    }
    const trd_adjacency rows = {.first = starts,
                                .neighbour = neighbours,
                                .wide = index_type == TOROID_INT64,
                                .base = base,
                                .weights = edge_weights,
                                .weight_type = weight_type};
    toroid_status status = trd_graph_grid_new(vertices, grid, error);
    if (status == TOROID_OK) {
        *(*grid)->adjacency = rows;
        status = trd_check_rows(*grid, &(int32_t){0}, error);
    }
    if (status != TOROID_OK) {
        toroid_grid_free(*grid);
        *grid = NULL;
    } else if (vertex_weights != NULL) {
        trd_grid_use_values(*grid, vertex_weights, weight_type);
    }
    return status;
}

toroid_status trd_set_vertex_weights(toroid_grid *grid, const toroid_grid *values,
                                     toroid_error *error)
{
    const trd_geometry *shape = &values->geometry;
    const int64_t count = grid->geometry.cells;
    if (values->sparse || shape->cells != count || (shape->rows > 1 && shape->side[0] != count)) {
        return TRD_REFUSE(error, "they are %s, but must be a list for the %" PRId64 " vertices",
                          trd_sides_label(shape->axes, shape->side).text, count);
    }
    double *copy = TRD_NEW(&grid->pool, count, double);
    TRD_TRY(trd_pool_check(&grid->pool, "the weights", error));
    for (int64_t at = 0; at < count; at++) {
        copy[at] = trd_grid_value(values, at);
    }
    trd_grid_use_values(grid, copy, TOROID_DOUBLE);
    return values->absent != NULL ? toroid_grid_set_missing(grid, values->absent, error)
                                  : TOROID_OK;
}

double *trd_new_positions(toroid_grid *grid)
{
    double *positions = TRD_NEW(&grid->pool, 3 * grid->geometry.cells, double);
    grid->adjacency->positions = positions;
    return positions;
}

toroid_status toroid_grid_set_positions(toroid_grid *grid, const toroid_grid *positions,
                                        toroid_error *error)
{
    if (grid == NULL || grid->adjacency == NULL || positions == NULL) {
        return TRD_REFUSE(error, "only the vertices of a graph take positions");
    }
    const trd_geometry *shape = &positions->geometry;
    if (positions->sparse || shape->axes != 2 || shape->side[0] != grid->geometry.cells ||
        shape->side[1] < 2 || shape->side[1] > 3) {
        return TRD_REFUSE(error,
                          "the positions are %s, but must be a row of 2 or 3 numbers for each of "
                          "the %" PRId64 " vertices",
                          trd_sides_label(shape->axes, shape->side).text, grid->geometry.cells);
    }
    double *copy = trd_new_positions(grid);
    TRD_TRY(trd_pool_check(&grid->pool, "the positions", error));
    for (int64_t vertex = 0; vertex < grid->geometry.cells; vertex++) {
        trd_grid_span(positions, vertex * shape->row_length, shape->row_length, copy + 3 * vertex);
    }
    return TOROID_OK;
}
