#include "decycle/network.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/compare.h"
#include "base/headroom.h"
#include "base/options.h"
#include "io/text/words.h"

static void enter_row(trd_walker *walker, int32_t cell)
{
    const trd_mesh *mesh = &walker->network->mesh;
    const int32_t length = mesh->side[mesh->axes - 1];
    walker->row_start = cell - cell % length;
    walker->row_end = walker->row_start + length;
    walker->steps = 0;
    for (int axis = 0; axis < mesh->axes - 1; axis++) {
        const int32_t stride = mesh->stride[axis];
        const int32_t last = mesh->side[axis] - 1;
        const int32_t place = cell / stride % mesh->side[axis];
        if (place > 0 || mesh->ring[axis]) {
            walker->step[walker->steps++] = place > 0 ? -stride : last * stride;
        }
        if (place < last || mesh->ring[axis]) {
            walker->step[walker->steps++] = place < last ? stride : -last * stride;
        }
    }
}

static bool is_cut(const trd_network *network, trd_edge link)
{
    return network->cut != NULL && bsearch(&link, network->cut, (size_t)(2 * network->failed_links),
                                           sizeof link, trd_compare_edges) != NULL;
}

static int32_t drop_failures(const trd_network *network, int32_t cell, int32_t *found,
                             int32_t count)
{
    int32_t left = 0;
    for (int32_t at = 0; at < count && network->role[cell] != TRD_ABSENT; at++) {
        if (network->role[found[at]] != TRD_ABSENT &&
            !is_cut(network, (trd_edge){cell, found[at]})) {
            found[left++] = found[at];
        }
    }
    return left;
}

trd_around trd_neighbours_of(trd_walker *walker, int32_t vertex)
{
    const trd_network *network = walker->network;
    if (network->mesh.axes == 0) {
        const int32_t first = network->first[vertex];
        return (trd_around){network->neighbour + first, network->first[vertex + 1] - first};
    }
    if (vertex < walker->row_start || vertex >= walker->row_end) {
        enter_row(walker, vertex);
    }
    int32_t count = walker->steps;
    for (int32_t at = 0; at < count; at++) {
        walker->found[at] = vertex + walker->step[at];
    }
    const bool ring = network->mesh.ring[network->mesh.axes - 1];
    if (vertex > walker->row_start || ring) {
        walker->found[count++] = (vertex > walker->row_start ? vertex : walker->row_end) - 1;
    }
    if (vertex + 1 < walker->row_end || ring) {
        walker->found[count++] = vertex + 1 < walker->row_end ? vertex + 1 : walker->row_start;
    }
    if (network->failed > 0 || network->cut != NULL) {
        count = drop_failures(network, vertex, walker->found, count);
    }
    return (trd_around){walker->found, count};
}

bool trd_network_of_mesh(const trd_mesh *mesh, trd_pool *pool, trd_network *network)
{
    *network = (trd_network){.mesh = *mesh, .vertices = 1};
    for (int axis = mesh->axes - 1; axis >= 0; axis--) {
        network->mesh.stride[axis] = network->vertices;
        network->vertices *= mesh->side[axis];
    }
    network->role = TRD_NEW(pool, network->vertices, uint8_t);
    return network->role != NULL;
}

static bool survives(const trd_network *network, trd_edge edge)
{
    return network->role[edge.a] != TRD_ABSENT && network->role[edge.b] != TRD_ABSENT &&
           !is_cut(network, edge);
}

/* Each list is sorted, so that the order of a file's lines matters little. */
static toroid_status list_neighbours(trd_network *network, trd_pool *pool, toroid_error *error)
{
    const toroid_graph *graph = network->graph;
    int32_t *first = network->first = TRD_NEW(pool, network->vertices + 1, int32_t);
    network->neighbour = TRD_NEW(pool, 2 * graph->edge_count, int32_t);
    TRD_TRY(trd_pool_check(pool, "the graph", error));
    for (int64_t at = 0; at < graph->edge_count; at++) {
        const bool counts = survives(network, graph->edges[at]);
        first[graph->edges[at].a] += counts;
        first[graph->edges[at].b] += counts;
    }
    for (int32_t vertex = 0; vertex < network->vertices; vertex++) {
        first[vertex + 1] += first[vertex];
    }
    for (int64_t at = 0; at < graph->edge_count; at++) {
        const trd_edge edge = graph->edges[at];
        if (survives(network, edge)) {
            network->neighbour[--first[edge.a]] = edge.b;
            network->neighbour[--first[edge.b]] = edge.a;
        }
    }
    for (int32_t vertex = 0; vertex < network->vertices; vertex++) {
        qsort(network->neighbour + first[vertex], (size_t)(first[vertex + 1] - first[vertex]),
              sizeof *network->neighbour, trd_compare_int32);
    }
    return TOROID_OK;
}

static toroid_status find_vertex(const trd_network *network, const char *option, trd_span name,
                                 int32_t *vertex, toroid_error *error)
{
    *vertex = trd_vertex_named(network->graph, name.start, name.length);
    return *vertex >= 0 ? TOROID_OK
                        : TRD_REFUSE(error, "--%s: the graph has no vertex \"%s\"", option,
                                     trd_quote(name).text);
}

static toroid_status give_role(trd_network *network, const char *option, trd_span name,
                               trd_role role, toroid_error *error)
{
    int32_t vertex = 0;
    TRD_TRY(find_vertex(network, option, name, &vertex, error));
    if (network->role[vertex] == TRD_LOOSE) {
        network->role[vertex] = (uint8_t)role;
        ++*(role == TRD_PINNED ? &network->pinned : &network->failed);
    }
    return network->role[vertex] == role
               ? TOROID_OK
               : TRD_REFUSE(error, "vertex %s cannot both have failed and be kept",
                            trd_quote(name).text);
}

static toroid_status read_role(trd_network *network, const toroid_options *options, trd_role role,
                               toroid_error *error)
{
    const trd_option_id by_number = role == TRD_PINNED ? TRD_OPTION_KEEP : TRD_OPTION_FAILED;
    const trd_option_id by_name =
        role == TRD_PINNED ? TRD_OPTION_KEEP_NAMES : TRD_OPTION_FAILED_NAMES;
    const trd_list list = trd_option_list(options, by_number);
    for (int64_t at = 0; at < list.count; at++) {
        const trd_digits name = trd_format_int((int64_t)list.values[at]);
        TRD_TRY(give_role(network, trd_option_of(by_number)->name, trd_span_of(name.text), role,
                          error));
    }
    for (const char *rest = trd_option_text(options, by_name); rest != NULL && *rest != 0;) {
        rest += strspn(rest, " ");
        const trd_span name = {rest, (int64_t)strcspn(rest, ",")};
        TRD_TRY(give_role(network, trd_option_of(by_name)->name, name, role, error));
        rest += name.length + (rest[name.length] == ',');
    }
    return TOROID_OK;
}

static bool has_link(const trd_network *network, trd_edge link)
{
    trd_walker walker = {.network = network};
    const trd_around around = trd_neighbours_of(&walker, link.a);
    bool found = false;
    for (int32_t at = 0; at < around.count; at++) {
        found |= around.vertex[at] == link.b;
    }
    return found;
}

/* Nothing must have failed in the network yet. */
static toroid_status read_links(trd_network *network, trd_list list, trd_pool *pool,
                                toroid_error *error)
{
    if (list.count % 2 != 0) {
        return TRD_REFUSE(
            error, "--failed-links takes two vertices for each link, but has %" PRId64 " numbers",
            list.count);
    }
    trd_edge *cut = TRD_NEW(pool, list.count, trd_edge);
    TRD_TRY(trd_pool_check(pool, "the failed links", error));
    for (int64_t at = 0; at < list.count; at++) {
        const trd_digits a = trd_format_int((int64_t)list.values[at]);
        const trd_digits b = trd_format_int((int64_t)list.values[at ^ 1]);
        TRD_TRY(find_vertex(network, "failed-links", trd_span_of(a.text), &cut[at].a, error));
        TRD_TRY(find_vertex(network, "failed-links", trd_span_of(b.text), &cut[at].b, error));
        if (cut[at].a == cut[at].b || !has_link(network, cut[at])) {
            return TRD_REFUSE(error, "--failed-links: no link joins %s to %s", a.text, b.text);
        }
    }
    qsort(cut, (size_t)list.count, sizeof *cut, trd_compare_edges);
    int64_t count = 0;
    for (int64_t at = 0; at < list.count; at++) {
        if (count == 0 || trd_compare_edges(&cut[count - 1], &cut[at]) != 0) {
            cut[count++] = cut[at];
        }
    }
    network->cut = cut;
    network->failed_links = count / 2;
    return TOROID_OK;
}

toroid_status trd_network_new(const toroid_graph *graph, const toroid_options *options,
                              trd_pool *pool, trd_network *network, toroid_error *error)
{
    /* Every method holds a role, a place in the set and some mark for each vertex. */
    TRD_TRY(trd_check_memory(3.0 * graph->vertices + 8 * (double)graph->edge_count, "the graph",
                             error));
    trd_mesh mesh = {0};
    for (int axis = 0; axis < graph->topology.axes; axis++) {
        const int32_t side = (int32_t)graph->topology.side[axis];
        if (side > 1) {
            mesh.ring[mesh.axes] = graph->topology.periodic[axis] && side > 2;
            mesh.side[mesh.axes++] = side;
        }
    }
    if (mesh.axes > 0) {
        trd_network_of_mesh(&mesh, pool, network);
    } else {
        *network = (trd_network){.vertices = graph->vertices,
                                 .role = TRD_NEW(pool, graph->vertices, uint8_t)};
    }
    network->graph = graph;
    TRD_TRY(trd_pool_check(pool, "the graph", error));
    const trd_list links = trd_option_list(options, TRD_OPTION_FAILED_LINKS);
    if (links.count > 0) {
        TRD_TRY(mesh.axes > 0 ? TOROID_OK : list_neighbours(network, pool, error));
        TRD_TRY(read_links(network, links, pool, error));
    }
    TRD_TRY(read_role(network, options, TRD_PINNED, error));
    TRD_TRY(read_role(network, options, TRD_ABSENT, error));
    return mesh.axes > 0 ? TOROID_OK : list_neighbours(network, pool, error);
}

trd_network_size trd_measure_network(const trd_network *network)
{
    const trd_mesh *mesh = &network->mesh;
    trd_network_size size = {0};
    if (mesh->axes > 0 && trd_is_plain(network)) {
        for (int axis = 0; axis < mesh->axes; axis++) {
            size.edges += network->vertices;
            size.edges -= mesh->ring[axis] ? 0 : network->vertices / mesh->side[axis];
        }
        return size;
    }
    trd_walker walker = {.network = network};
    for (int32_t vertex = 0; vertex < network->vertices; vertex++) {
        const trd_around around = trd_neighbours_of(&walker, vertex);
        size.edges += around.count;
        for (int32_t at = 0; at < around.count; at++) {
            const int32_t other = around.vertex[at];
            size.loops += other == vertex;
            size.repeats += other > vertex && at > 0 && other == around.vertex[at - 1];
        }
    }
    return (trd_network_size){size.edges / 2, size.loops / 2, size.repeats};
}
