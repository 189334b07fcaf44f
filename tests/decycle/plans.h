/* What the tests of decycling share. */
#ifndef TESTS_DECYCLE_PLANS_H
#define TESTS_DECYCLE_PLANS_H

#include "decycle/network.h"
#include "support/check.h"

/* A plan that has passed `verify`, for options as in options_of. The caller frees it. */
static inline toroid_plan *verified_plan(const toroid_graph *graph, const char *settings)
{
    toroid_options *options = options_of("%s", settings);
    toroid_plan *plan = NULL;
    assert_ok(toroid_decycle(graph, options, &plan, &error));
    assert_ok(toroid_decycle_verify(plan, graph, NULL, NULL, &error));
    toroid_options_free(options);
    return plan;
}

typedef struct claims {
    int64_t cost;
    int64_t bound;
} claims;

static inline claims claims_of(const toroid_graph *graph, const char *settings)
{
    toroid_plan *plan = verified_plan(graph, settings);
    const claims found = {(int64_t)number_in(plan, "cost"),
                          (int64_t)number_in(plan, "lower_bound")};
    toroid_plan_free(plan);
    return found;
}

static inline claims claims_for(const char *topology, const char *settings)
{
    toroid_graph *graph = NULL;
    assert_ok(toroid_graph_read(topology, NULL, &graph, &error));
    const claims found = claims_of(graph, settings);
    toroid_graph_free(graph);
    return found;
}

/* As a list of edges, a topology gets none of the bounds that are under test. */
static inline int64_t optimum_by_search(const char *topology, const char *settings)
{
    toroid_graph *graph = NULL;
    toroid_options *options = options_of("%s", settings);
    trd_pool pool = {0};
    trd_network network;
    assert_ok(toroid_graph_read(topology, NULL, &graph, &error));
    assert_ok(trd_network_new(graph, options, &pool, &network, &error));
    int64_t ends[1024];
    int64_t count = 0;
    trd_walker walker = {.network = &network};
    for (int32_t cell = 0; cell < network.vertices; cell++) {
        const trd_around around = trd_neighbours_of(&walker, cell);
        for (int32_t at = 0; at < around.count; at++) {
            ends[count] = cell;
            ends[count + 1] = around.vertex[at];
            count += around.vertex[at] > cell ? 2 : 0;
        }
    }
    toroid_graph_free(graph);
    assert_ok(toroid_graph_from_edges(network.vertices, count / 2, ends, &graph, &error));
    const claims found = claims_of(graph, "exact effort=fast");
    assert_int_equal(found.bound, found.cost);
    toroid_graph_free(graph);
    toroid_options_free(options);
    trd_pool_free(&pool);
    return found.cost;
}

#endif
