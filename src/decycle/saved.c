#include "decycle/saved.h"

#include <string.h>

#include "decycle/methods.h"
#include "io/text/words.h"
#include "plan/inputs.h"
#include "toroid/decycle.h"

toroid_status toroid_decycle_read_graph(const toroid_plan *plan, const char *source,
                                        toroid_graph **graph, toroid_error *error)
{
    if (graph == NULL) {
        return TRD_REFUSE(error, "toroid_decycle_read_graph: `graph` is NULL");
    }
    *graph = NULL;
    TRD_TRY(trd_plan_expect(plan, "decycle", error));
    const char *given = trd_text_at(&plan->root, "inputs.0.path");
    if (source == NULL && (*given == '\0' || strcmp(given, "-") == 0)) {
        return TRD_REFUSE(error, "the plan was not made from a named file, so give its graph too");
    }
    char beside[PATH_MAX];
    toroid_options *options = NULL;
    TRD_TRY(trd_plan_options(plan, &options, error));
    const char *path = source != NULL ? source : trd_find_input(plan, "inputs.0", beside);
    const toroid_status status = toroid_graph_read(path, options, graph, error);
    toroid_options_free(options);
    return status;
}

static toroid_status add_vertex(trd_saved_set *saved, const trd_field *list, int64_t at,
                                toroid_error *error)
{
    const toroid_graph *graph = saved->network.graph;
    const trd_field *item = list->kind == TRD_FIELD_LIST ? list->items[at] : NULL;
    if (item != NULL && item->kind != TRD_FIELD_TEXT && item->kind != TRD_FIELD_INT) {
        return TRD_REJECT(error, "item %" PRId64 " of \"vertices\" is no name", at);
    }
    const bool named = item != NULL && item->kind == TRD_FIELD_TEXT;
    const int64_t number = named ? 0 : item != NULL ? item->whole : list->ints[at];
    const int32_t vertex = named ? trd_vertex_named(graph, item->text, (int64_t)strlen(item->text))
                                 : trd_vertex_numbered(graph, number);
    const char *fault = vertex < 0                                  ? "is not in the graph"
                        : saved->set[vertex]                        ? "is listed twice"
                        : saved->network.role[vertex] == TRD_PINNED ? "must be kept"
                        : saved->network.role[vertex] == TRD_ABSENT ? "has failed"
                                                                    : NULL;
    if (fault != NULL) {
        const trd_digits digits = trd_format_int(number);
        return TRD_REJECT(error, "vertex %s %s",
                          trd_quote(trd_span_of(named ? item->text : digits.text)).text, fault);
    }
    saved->set[vertex] = 1;
    saved->size++;
    return TOROID_OK;
}

toroid_status trd_open_saved_set(const toroid_plan *plan, const toroid_graph *graph,
                                 trd_saved_set *saved, toroid_error *error)
{
    TRD_TRY(trd_plan_expect(plan, "decycle", error));
    if (graph == NULL) {
        return TRD_REFUSE(error, "no graph was given");
    }
    char hash[32];
    trd_format(hash, sizeof hash, "%016" PRIx64, trd_graph_hash(graph));
    if (strcmp(trd_text_at(&plan->root, "inputs.0.hash"), hash) != 0) {
        return TRD_REJECT(error, "the graph is not the one that the plan was made from");
    }
    TRD_TRY(trd_plan_options(plan, &saved->options, error));
    const toroid_status status =
        trd_network_new(graph, saved->options, &saved->pool, &saved->network, error);
    TRD_TRY(status == TOROID_BAD_INPUT ? TOROID_BAD_PLAN : status);
    saved->set = TRD_NEW(&saved->pool, graph->vertices, uint8_t);
    TRD_TRY(trd_pool_check(&saved->pool, "the set", error));
    const trd_field *list = trd_field_at(&plan->root, "vertices");
    if (list == NULL || (list->kind != TRD_FIELD_INTS && list->kind != TRD_FIELD_LIST)) {
        return TRD_REJECT(error, "\"vertices\" must list whole numbers or names");
    }
    for (int64_t at = 0; at < list->count; at++) {
        TRD_TRY(add_vertex(saved, list, at, error));
    }
    return TOROID_OK;
}

void trd_close_saved_set(trd_saved_set *saved)
{
    toroid_options_free(saved->options);
    trd_pool_free(&saved->pool);
}

void trd_put_network(trd_field *root, const trd_network *network)
{
    const trd_topology *topology = &network->graph->topology;
    const trd_network_size size = trd_measure_network(network);
    trd_field *problem = trd_put_record(root, "problem");
    if (topology->axes > 0) {
        trd_put_text(problem, "topology", network->graph->path);
        trd_put_ints(problem, "sides", topology->side, topology->axes);
    }
    trd_put_int(problem, "vertices", network->vertices - network->failed);
    trd_put_int(problem, "edges", size.edges);
    trd_put_int(problem, "loops", size.loops);
    trd_put_int(problem, "repeated_edges", size.repeats);
    trd_put_int(problem, "failed", network->failed);
    trd_put_int(problem, "failed_links", network->failed_links);
    trd_put_int(problem, "kept", network->pinned);
    const trd_mesh *mesh = &network->mesh;
    if (mesh->axes == 3 && trd_is_plain(network) && mesh->ring[0] && mesh->ring[1] &&
        mesh->ring[2] && mesh->side[0] == mesh->side[1] && mesh->side[1] == mesh->side[2]) {
        trd_put_int(root, "bossard_cost", trd_layers_size(mesh->side[0]));
    }
}
