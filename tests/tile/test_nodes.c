/* Nodes of several processors, and the traffic of a product. */
#include "place/pattern/pattern.h"
#include "samples.h"

enum { SIDE = 24 };

static const char *const kinds[] = {"scheme=rectangles", "scheme=free", "scheme=columns",
                                    "objective=max",     "straight",    "scheme=strips",
                                    "scheme=grid"};

static int moved_between(const int32_t *owners, int slots)
{
    int moved = 0;
    for (int line = 0; line < SIDE; line++) {
        uint64_t nodes[2] = {0};
        for (int at = 0; at < SIDE; at++) {
            nodes[0] |= (uint64_t)1 << owners[line * SIDE + at] / slots;
            nodes[1] |= (uint64_t)1 << owners[at * SIDE + line] / slots;
        }
        moved += __builtin_popcountll(nodes[0]) + __builtin_popcountll(nodes[1]) - 2;
    }
    return moved;
}

TEST(the_cost_and_the_bound_are_those_of_the_nodes_alone)
{
    for (int seed = 0; seed < 70; seed++) {
        const int slots = 2 + seed % 3;
        const sample input = sample_of(seed, slots + 1 + seed % 11);
        sample nodes = {.count = (input.count + slots - 1) / slots};
        for (int at = 0; at < input.count; at++) {
            nodes.speed[at / slots] += input.speed[at];
        }
        const int kind = seed % TRD_COUNT(kinds);
        const claims alone =
            claims_of(&nodes, options_of("effort=fast blocks=%d %s", SIDE, kinds[kind]));
        toroid_plan *plan = plan_of(
            &input, options_of("effort=fast blocks=%d slots=%d %s", SIDE, slots, kinds[kind]));
        assert_near(number_in(plan, "cost"), alone.cost);
        assert_near(number_in(plan, "lower_bound"), alone.bound);
        if (kind < 4) {
            assert_near(number_in(plan, "blocks.time"), number_in(plan, "blocks.least_time"));
        }
        int32_t owners[SIDE * SIDE];
        assert_ok(toroid_tile_owners(plan, owners, TRD_COUNT(owners), &error));
        assert_int_equal(number_in(plan, "nodes.moved"), moved_between(owners, slots));
        const int grid[] = {(int)number_in(plan, "block_cyclic.grid.0"),
                            (int)number_in(plan, "block_cyclic.grid.1")};
        for (int at = 0; at < SIDE * SIDE; at++) {
            owners[at] = at / SIDE % grid[0] * grid[1] + at % SIDE % grid[1];
        }
        assert_int_equal(number_in(plan, "nodes.block_cyclic.moved"), moved_between(owners, slots));
        toroid_plan_free(plan);
    }
}

TEST(a_node_round_a_corner_is_cut_into_strips)
{
    const sample input = {6, {1, 40, 2, 20, 1, 1}, {0}};
    toroid_plan *plan = plan_of(&input, options_of("scheme=free hosts=5,5,5,5,9,9"));
    assert_near(number_in(plan, "cost"), 2 + 2 * sqrt(2.0 / 65));
    assert_true(toroid_plan_has(plan, "nodes.zones.0.1"));
    assert_true(toroid_plan_has(plan, "zones.3.1"));
    toroid_plan_free(plan);
}

static double traffic_of(const toroid_plan *plan)
{
    toroid_pattern *pattern = NULL;
    assert_ok(toroid_pattern_from_plan(plan, &pattern, &error));
    const double total = pattern->traffic.total;
    toroid_pattern_free(pattern);
    return total;
}

TEST(as_a_pattern_a_product_sends_what_the_plan_counts)
{
    for (int seed = 0; seed < 20; seed++) {
        const sample input = sample_of(seed, 2 + seed % 7);
        toroid_plan *plan = plan_of(&input, options_of("effort=fast scheme=free"));
        assert_near(traffic_of(plan) + 2, number_in(plan, "sum"));
        toroid_plan_free(plan);
        plan = plan_of(&input, options_of("effort=fast scheme=free blocks=%d", SIDE));
        assert_int_equal(traffic_of(plan), SIDE * number_in(plan, "blocks.moved"));
        toroid_plan_free(plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cost_and_the_bound_are_those_of_the_nodes_alone),
        cmocka_unit_test(a_node_round_a_corner_is_cut_into_strips),
        cmocka_unit_test(as_a_pattern_a_product_sends_what_the_plan_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
