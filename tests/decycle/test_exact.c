/* The reductions, the bounds and the search, against enumeration on small multigraphs. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "decycle/search.h"
#include "plans.h"
#include "support/best_decycling.h"

typedef struct bench {
    trd_pool pool;
    trd_run run;
    trd_multigraph graph;
    trd_searcher searcher;
} bench;

static void set_up(const small_graph *s, bench *b)
{
    toroid_graph *graph = NULL;
    trd_network network;
    *b = (bench){.pool = {0}};
    assert_ok(toroid_graph_from_edges(s->vertices, s->edges, s->ends, &graph, &error));
    assert_ok(trd_network_new(graph, NULL, &b->pool, &network, &error));
    for (int vertex = 0; vertex < s->vertices; vertex++) {
        network.role[vertex] = s->pinned >> vertex & 1 ? TRD_PINNED : TRD_LOOSE;
    }
    assert_true(trd_multigraph_of(&network, network.role, &b->pool, &b->graph));
    assert_true(trd_searcher_new(s->vertices, &b->pool, &b->searcher));
    trd_run_start(&b->run, NULL);
    b->searcher.budget = trd_budget_new(&b->run, HUGE_VAL);
    toroid_graph_free(graph);
}

/* Without the annealer to hand it the optimum, the search must find it. */
static void check_search(const small_graph *s, int optimum, bool reduced)
{
    bench b;
    set_up(s, &b);
    if (reduced) {
        trd_reduce(&b.searcher, &b.graph);
    } else {
        do {
            trd_apply_cheap_rules(&b.graph);
        } while (trd_find_components(&b.searcher.components, &b.graph));
    }
    const int32_t count = b.searcher.components.count;
    trd_multigraph *parts = trd_split(&b.searcher.components, &b.graph, &b.pool);
    int32_t set[MOST_VERTICES];
    int32_t size = b.graph.taken.count;
    memcpy(set, b.graph.taken.items, (size_t)size * sizeof *set);
    for (int32_t at = 0; at < count; at++) {
        const trd_finding found = trd_search(&b.searcher, &parts[at], NO_SET, set + size);
        int32_t other[MOST_VERTICES];
        assert_int_equal(found.bound, found.size);
        assert_in_range(trd_packing_bound(&b.searcher.packing, &parts[at], NO_SET), 1, found.size);
        assert_int_equal(trd_search(&b.searcher, &parts[at], found.size + 1, other).size,
                         found.size);
        for (int work = 500; work < 20000; work *= 3) {
            b.searcher.budget = trd_budget_new(&b.run, work);
            assert_in_range(trd_search(&b.searcher, &parts[at], NO_SET, other).bound, 0,
                            found.size);
        }
        b.searcher.budget = trd_budget_new(&b.run, HUGE_VAL);
        size += found.size;
    }
    unsigned removed = 0;
    for (int32_t at = 0; at < size; at++) {
        removed |= 1U << set[at];
    }
    assert_int_equal(size, optimum);
    assert_int_equal(removed & s->pinned, 0);
    assert_true(leaves_forest(s, removed));
    trd_pool_free(&b.pool);
}

TEST(the_search_agrees_with_enumeration)
{
    for (int seed = 0; seed < 3000; seed++) {
        const small_graph s = small_graph_of(seed);
        const int optimum = best_decycling(&s, s.pinned);
        if (optimum != NO_SET) {
            check_search(&s, optimum, true);
            check_search(&s, optimum, false);
        }
    }
}

TEST(the_relaxation_bounds_the_sets_that_keep_its_source)
{
    int tight = 0;
    for (int seed = 1; seed < 900; seed += 3) {
        const small_graph s = small_graph_of(seed);
        bench b;
        set_up(&s, &b);
        if (b.graph.vertex[0].role != TRD_ABSENT) {
            const int optimum =
                best_decycling(&s, 1U << b.graph.vertex[0].name) - b.graph.taken.count;
            bool changed = false;
            const int bound =
                trd_relax(&b.searcher.relaxation, &b.graph, 0, &b.searcher.budget, &changed);
            assert_in_range(bound, 0, optimum);
            tight += bound == optimum;
        }
        trd_pool_free(&b.pool);
    }
    assert_true(tight > 50);
}

static void check_plans(const small_graph *s, const toroid_graph *graph)
{
    char keep[128] = "";
    for (int vertex = 0; vertex < s->vertices; vertex++) {
        const size_t used = strlen(keep);
        if (s->pinned >> vertex & 1) {
            snprintf(keep + used, sizeof keep - used, "%s%d", used == 0 ? "keep=" : ",", vertex);
        }
    }
    const int optimum = best_decycling(s, s->pinned);
    if (optimum == NO_SET) {
        toroid_options *options = options_of("%s", keep);
        toroid_plan *plan = NULL;
        assert_fails(toroid_decycle(graph, options, &plan, &error), TOROID_BAD_INPUT,
                     "must be kept hold the cycle");
        toroid_options_free(options);
        return;
    }
    const char *ways[] = {"exact effort=fast", "method=random runs=5", "time-limit=0"};
    for (int way = 0; way < 3; way++) {
        char settings[256];
        snprintf(settings, sizeof settings, "%s %s", ways[way], keep);
        const claims found = claims_of(graph, settings);
        assert_in_range(optimum, found.bound, found.cost);
        assert_true(way > 0 || found.bound == found.cost);
    }
}

TEST(plans_agree_with_enumeration)
{
    for (int seed = 5000; seed < 5150; seed++) {
        const small_graph s = small_graph_of(seed);
        toroid_graph *graph = NULL;
        assert_ok(toroid_graph_from_edges(s.vertices, s.edges, s.ends, &graph, &error));
        check_plans(&s, graph);
        toroid_graph_free(graph);
    }
}

TEST(graphs_from_arrays_are_checked)
{
    const int64_t ends[] = {0, 1, 1, 3};
    toroid_graph *graph = NULL;
    assert_fails(toroid_graph_from_edges(3, 2, ends, &graph, &error), TOROID_BAD_INPUT,
                 "edge 1 ends at 3");
    assert_fails(toroid_graph_from_edges(-1, 0, NULL, &graph, &error), TOROID_BAD_INPUT, "2^29");
    assert_fails(toroid_graph_from_edges(3, 1, NULL, &graph, &error), TOROID_BAD_INPUT, "NULL");
    assert_null(graph);
    const int64_t both_ways[] = {0, 1, 1, 0, 1, 2, 2, 1};
    assert_fails(toroid_graph_from_edges(3, 4, both_ways, &graph, &error), TOROID_BAD_INPUT,
                 "both directions");
    assert_ok(toroid_graph_from_edges(0, 0, NULL, &graph, &error));
    assert_int_equal(claims_of(graph, "").cost, 0);
    toroid_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_agrees_with_enumeration),
        cmocka_unit_test(the_relaxation_bounds_the_sets_that_keep_its_source),
        cmocka_unit_test(plans_agree_with_enumeration),
        cmocka_unit_test(graphs_from_arrays_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
