/* The closed forms, held against a walk through the graph. */
#include <math.h>

#include "base/arithmetic.h"
#include "shape/nodes.h"
#include "support/check.h"
#include "support/shapes.h"

/* Breadth first. Returns the sum of the distances, and raises `farthest`. */
static int64_t distances_from(const trd_topology *topology, int64_t source, int64_t *farthest)
{
    int64_t queue[MOST_ORACLE_NODES] = {source};
    int64_t steps[MOST_ORACLE_NODES] = {0};
    int64_t sum = 0;
    for (int64_t head = 0, tail = 1; head < tail; head++) {
        int64_t next[2 * TRD_TOPOLOGY_AXES];
        sum += steps[queue[head]];
        *farthest = TRD_MAX(*farthest, steps[queue[head]]);
        for (int at = trd_neighbours(topology, queue[head], next) - 1; at >= 0; at--) {
            if (next[at] != source && steps[next[at]] == 0) {
                steps[next[at]] = steps[queue[head]] + 1;
                queue[tail++] = next[at];
            }
        }
    }
    return sum;
}

static void check_info(const char *text)
{
    const trd_topology topology = topology_of(text);
    const best_sets best = best_of_down_sets(&topology);
    int64_t sum = 0;
    int64_t diameter = 0;
    int most_degree = 0;
    for (int64_t node = 0; node < topology.nodes; node++) {
        int64_t next[2 * TRD_TOPOLOGY_AXES];
        const int degree = trd_neighbours(&topology, node, next);
        most_degree = TRD_MAX(most_degree, degree);
        sum += distances_from(&topology, node, &diameter);
    }
    toroid_plan *info = NULL;
    assert_ok(toroid_info(text, NULL, &info, &error));
    const double pairs = (double)(topology.nodes * (topology.nodes - 1));
    assert_int_equal(number_in(info, "edges"), best.most_internal[topology.nodes]);
    assert_int_equal(number_in(info, "degree.least"), best.fewest_external[1]);
    assert_int_equal(number_in(info, "degree.most"), most_degree);
    assert_int_equal(number_in(info, "diameter"), diameter);
    assert_true(fabs(number_in(info, "mean_distance") * pairs - (double)sum) < 1e-6);
    assert_int_equal(number_in(info, "bisection.least"), best.fewest_external[topology.nodes / 2]);
    assert_true(number_in(info, "bisection.exact"));

    const char *subcube = NULL;
    assert_ok(toroid_plan_get_text(info, "axes.0.subcube", &subcube, &error));
    const trd_topology layer = topology_of(subcube);
    assert_int_equal(layer.nodes, number_in(info, "axes.0.subcube_nodes"));
    assert_int_equal(best_of_down_sets(&layer).most_internal[layer.nodes] * topology.side[0] +
                         (int64_t)number_in(info, "axes.0.edges"),
                     number_in(info, "edges"));
    toroid_plan_free(info);
}

TEST(the_figures_match_the_graph)
{
    for_each_topology(1, 1, 8, check_info);
    for_each_topology(3, 1, 45, check_info);
}

TEST(bad_arguments_are_refused)
{
    toroid_plan *plan = NULL;
    assert_fails(toroid_info(NULL, NULL, &plan, &error), TOROID_BAD_INPUT, "expected torus");
    assert_fails(toroid_info("torus:4", NULL, NULL, &error), TOROID_BAD_INPUT, "nowhere");
    assert_fails(toroid_shape(NULL, 1, NULL, &plan, &error), TOROID_BAD_INPUT, "no topology");
    assert_fails(toroid_shape("torus:4", 0, NULL, &plan, &error), TOROID_BAD_INPUT, "at least 1");
    assert_fails(toroid_shape_verify(NULL, NULL, &plan, &error), TOROID_BAD_INPUT, "plan");
    assert_fails(toroid_shape_draw(NULL, "a.svg", &error), TOROID_BAD_INPUT, "plan");
    assert_fails(toroid_shape_save_profile(NULL, "a.csv", &error), TOROID_BAD_INPUT, "plan");
    assert_null(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_match_the_graph),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
