/* The bound from odd rings: its lemma by enumeration, and its value against the search. */
#include <string.h>

#include "base/arithmetic.h"
#include "decycle/methods.h"
#include "plans.h"
#include "support/best_decycling.h"

/* Whether no two removed corners are adjacent and no cycle is left. A layer is a mask of the four
 * corners of a square, in their order round it. */
static bool cube_is_clean(unsigned below, unsigned above)
{
    small_graph cube = {.vertices = 8};
    const unsigned removed = below | above << 4;
    for (int corner = 0; corner < 8; corner++) {
        const int others[] = {(corner & 4) + (corner + 1) % 4, corner + 4};
        for (int at = 0; at < 2 && others[at] < 8; at++) {
            if (removed >> corner & removed >> others[at] & 1) {
                return false;
            }
            cube.ends[2 * cube.edges] = corner;
            cube.ends[2 * cube.edges++ + 1] = others[at];
        }
    }
    return leaves_forest(&cube, removed);
}

TEST(only_even_tubes_can_do_without_an_edge_inside_the_set)
{
    int even_tubes = 0;
    for (unsigned first = 0; first < 16; first++) {
        unsigned reached = 1U << first;
        for (int length = 1; length <= 33; length++) {
            unsigned next = 0;
            for (unsigned pair = 0; pair < 256; pair++) {
                const bool step = (reached >> pair / 16 & 1) && cube_is_clean(pair / 16, pair % 16);
                next |= (unsigned)step << pair % 16;
            }
            reached = next;
            assert_false(length % 2 == 1 && (reached >> first & 1));
            even_tubes += (reached >> first & 1) != 0;
        }
    }
    assert_true(even_tubes > 0);
}

TEST(the_bound_from_walls_is_at_most_the_optimum)
{
    const char *topologies[] = {"torus:5x2x2", "torus:2x7x2", "torus:3x3x3",  "torus:5x3x2:1,0,0",
                                "torus:2x2x9", "torus:3x5x2", "torus:3x2x2x2"};
    const char *faults[] = {"", "failed=3", "failed-links=0,1", "failed=0,7 failed-links=10,11"};
    int decisive = 0;
    for (int at = 0; at < TRD_COUNT(topologies); at++) {
        for (int fault = 0; fault < TRD_COUNT(faults); fault++) {
            toroid_graph *graph = NULL;
            toroid_options *options = options_of("%s", faults[fault]);
            trd_pool pool = {0};
            trd_network network;
            trd_run run;
            trd_run_start(&run, options);
            assert_ok(toroid_graph_read(topologies[at], NULL, &graph, &error));
            assert_ok(trd_network_new(graph, options, &pool, &network, &error));
            trd_decycling job = {.network = &network, .run = &run, .pool = &pool};
            trd_bound_by_counting(&job);
            assert_in_range(job.bound, 1, optimum_by_search(topologies[at], faults[fault]));
            decisive += strstr(job.bound_method, "wall") != NULL;
            trd_pool_free(&pool);
            toroid_graph_free(graph);
            toroid_options_free(options);
        }
    }
    assert_true(decisive > 0);
}

/* Three rings of k have 3 k^2 tubes, 8 at an edge; one ring has a tube for each node of a slice, 4
 * at an edge. */
TEST(walls_raise_the_count)
{
    assert_int_equal(claims_for("torus:9x9x9", "time-limit=0").bound, (2 * 729 + 1 + 31 + 4) / 5);
    assert_int_equal(claims_for("torus:10x5x10", "time-limit=0").bound, (2 * 500 + 1 + 25 + 4) / 5);
    assert_int_equal(claims_for("torus:10x5x101", "time-limit=0").bound,
                     (2 * 5050 + 1 + 253 + 4) / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_even_tubes_can_do_without_an_edge_inside_the_set),
        cmocka_unit_test(the_bound_from_walls_is_at_most_the_optimum),
        cmocka_unit_test(walls_raise_the_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
