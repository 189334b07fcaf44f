/* The constructions and bounds for tori, meshes and hypercubes. */
#include <stdio.h>

#include "base/arithmetic.h"
#include "decycle/methods.h"
#include "plans.h"

TEST(two_rings_get_the_size_of_pike_and_zou)
{
    for (int m = 3; m <= 60; m++) {
        for (int n = 3; n <= 60; n++) {
            char topology[32];
            snprintf(topology, sizeof topology, "torus:%dx%d", m, n);
            const claims found = claims_for(topology, "");
            const int size = m == 4 ? (3 * n + 1) / 2 : n == 4 ? (3 * m + 1) / 2 : (m * n + 4) / 3;
            assert_int_equal(found.cost, size);
            assert_int_equal(found.bound, size);
            if (m <= n && m * n <= 40) {
                assert_int_equal(optimum_by_search(topology, ""), size);
            }
        }
    }
}

/* The default never does worse than its first pattern, which is all that a stopped run lays. */
TEST(the_default_beats_bossard_at_every_size)
{
    static const int64_t paper[] = {0, 0, 3, 18, 30, 77, 98, 0, 258, 378, 0, 711, 772};
    for (int k = 1; k <= 40; k++) {
        char topology[48];
        snprintf(topology, sizeof topology, "torus:%dx%dx%d", k, k, k);
        const int64_t layered =
            claims_for(topology, "method=bossard effort=fast time-limit=0").cost;
        if (k < TRD_COUNT(paper) && (k < 3 || paper[k] > 0)) {
            assert_int_equal(layered, paper[k]);
        }
        if (k >= 3) {
            assert_true(claims_for(topology, "effort=fast time-limit=0").cost < layered);
        }
    }
}

TEST(each_known_block_has_the_optimum_that_is_listed)
{
    int triangles = 0;
    int edges = 0;
    int count = 0;
    for (int optimum; (optimum = trd_known_block(count, &triangles, &edges)) > 0; count++) {
        char topology[32];
        snprintf(topology, sizeof topology, "torus:%.*s%.*s1", 2 * triangles, "3x3x3x", 2 * edges,
                 "2x2x2x2x2x");
        assert_int_equal(optimum_by_search(topology, ""), optimum);
    }
    assert_true(count > 0);
}

TEST(bounds_and_sets_enclose_the_optimum_of_small_topologies)
{
    const char *topologies[] = {"torus:1",     "torus:2",     "torus:7",           "mesh:9",
                                "mesh:5x6",    "torus:2x9",   "torus:5x6:0,1",     "hypercube:4",
                                "mesh:3x3x3",  "torus:3x2x5", "torus:3x3x3:1,1,0", "torus:1x4x1x5",
                                "torus:2x4x3", "mesh:2x2x7",  "torus:4x3x3:0,1,0"};
    const char *faults[] = {"", "failed=1,4", "failed-links=0,1 failed=5"};
    for (int at = 0; at < TRD_COUNT(topologies); at++) {
        for (int fault = 0; fault < (at < 2 ? 1 : TRD_COUNT(faults)); fault++) {
            char settings[64];
            const int64_t optimum = optimum_by_search(topologies[at], faults[fault]);
            snprintf(settings, sizeof settings, "effort=fast %s", faults[fault]);
            const claims found = claims_for(topologies[at], settings);
            assert_int_equal(found.cost, optimum);
            assert_true(found.bound <= optimum);
        }
    }
}

TEST(disjoint_cubes_prove_larger_ones)
{
    const claims found = claims_for("hypercube:8", "effort=fast");
    assert_int_equal(found.cost, 112);
    assert_int_equal(found.bound, 112);
}

TEST(the_pattern_has_the_density_of_the_count)
{
    const claims woven = claims_for("torus:40x40x40", "time-limit=0");
    assert_int_equal(woven.bound, 2 * 64000 / 5 + 1);
    assert_int_equal(woven.cost, 2 * 64000 / 5 + 1600 / 10);
    const claims lines = claims_for("torus:14x14x14x14", "time-limit=0");
    assert_true(lines.cost <= 3 * 38416 / 7 + 2744 / 7);
}

TEST(annealing_improves_the_seams_and_honours_constraints)
{
    const char *topologies[] = {"torus:9x9x9", "mesh:300x300"};
    for (int at = 0; at < TRD_COUNT(topologies); at++) {
        const int64_t laid = claims_for(topologies[at], "time-limit=0 failed=400 keep=2,4").cost;
        assert_true(claims_for(topologies[at], "effort=fast failed=400 keep=2,4").cost < laid);
    }
}

TEST(threads_change_no_plan)
{
    const char *ways[] = {"effort=fast", "method=random runs=20"};
    toroid_graph *graph = NULL;
    assert_ok(toroid_graph_read("torus:5x6x7", NULL, &graph, &error));
    for (int way = 0; way < TRD_COUNT(ways); way++) {
        char *json[2] = {NULL, NULL};
        for (int at = 0; at < 2; at++) {
            char settings[64];
            snprintf(settings, sizeof settings, "%s threads=%d", ways[way], 1 + 2 * at);
            toroid_plan *plan = verified_plan(graph, settings);
            assert_ok(toroid_plan_to_json(plan, &json[at], &error));
            toroid_plan_free(plan);
        }
        assert_string_equal(json[0], json[1]);
        toroid_text_free(json[0]);
        toroid_text_free(json[1]);
    }
    toroid_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_rings_get_the_size_of_pike_and_zou),
        cmocka_unit_test(the_default_beats_bossard_at_every_size),
        cmocka_unit_test(each_known_block_has_the_optimum_that_is_listed),
        cmocka_unit_test(bounds_and_sets_enclose_the_optimum_of_small_topologies),
        cmocka_unit_test(disjoint_cubes_prove_larger_ones),
        cmocka_unit_test(the_pattern_has_the_density_of_the_count),
        cmocka_unit_test(annealing_improves_the_seams_and_honours_constraints),
        cmocka_unit_test(threads_change_no_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
