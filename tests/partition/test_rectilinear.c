/* The rectilinear search, against every plan of tiny grids. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/best_parts.h"

typedef struct record {
    int solved;
    int optimal;
    int refused;
} record;

static void compare(const tiny *problem, const ask *asked, record *seen)
{
    const double optimum = best_cuts(problem, asked);
    tiny_input input = open_with(problem, asked);
    toroid_plan *plan = NULL;
    if (optimum == HUGE_VAL) {
        assert_fails(toroid_partition(input.grid, problem->parts, input.options, &plan, &error),
                     TOROID_BAD_INPUT, "");
        seen->refused++;
    } else {
        assert_ok(toroid_partition(input.grid, problem->parts, input.options, &plan, &error));
        seen->optimal += tiny_check(problem, &input, plan, optimum) <= optimum * (1 + 1e-9);
        seen->solved++;
    }
    toroid_plan_free(plan);
    tiny_close(&input);
}

static void expect(const record *seen, int refused, double share_optimal)
{
    print_message("%d of %d optimal, %d refused\n", seen->optimal, seen->solved, seen->refused);
    assert_true(seen->refused >= refused && seen->solved > seen->refused);
    assert_true(seen->optimal >= share_optimal * seen->solved);
}

TEST(cuts_a_given_grid_or_picks_one)
{
    trd_random random = trd_random_new(1, 0);
    record seen = {0};
    for (int round = 0; round < 1200; round++) {
        tiny problem = short_sided(&random, 36, 9, TINY_ALL);
        ask asked = {0};
        if (round % 2 == 0) {
            choose_grid(&random, &problem, &asked);
        }
        compare(&problem, &asked, &seen);
    }
    expect(&seen, 100, 0.98);
}

TEST(cuts_rows_and_columns_alike)
{
    trd_random random = trd_random_new(2, 0);
    record seen = {0};
    while (seen.solved < 200) {
        tiny problem = tiny_random(&random, 64, 1, TINY_ALL);
        if (problem.axes == 2 && problem.side[0] == problem.side[1]) {
            const int slabs = trd_random_between(&random, 1, (int)TRD_MIN(4, problem.side[0]));
            problem.parts = slabs * slabs;
            problem.block[1] = problem.block[0];
            problem.min_width[1] = problem.min_width[0];
            problem.max_cells = problem.max_cells > 0 ? problem.existing / problem.parts + 3 : 0;
            const bool drops = !problem.has_speeds && trd_random_below(&random, 3) == 0;
            compare(&problem, &(ask){.symmetric = true, .drop_land = drops}, &seen);
        }
    }
    expect(&seen, 10, 0.97);
}

TEST(drops_land_but_no_wet_tile)
{
    trd_random random = trd_random_new(3, 0);
    record seen = {0};
    for (int round = 0; round < 400; round++) {
        tiny problem = coast(&random);
        ask asked = {.drop_land = true, .land_halo = trd_random_below(&random, 3) / 2};
        if (round % 3 == 0) {
            choose_grid(&random, &problem, &asked);
            problem.parts -= trd_random_below(&random, (problem.parts + 1) / 2);
        }
        compare(&problem, &asked, &seen);
    }
    expect(&seen, 10, 0.95);
}

TEST(finds_the_best_equal_tiles)
{
    trd_random random = trd_random_new(4, 0);
    record seen = {0};
    for (int round = 0; round < 1000; round++) {
        tiny problem = coast(&random);
        const ask asked = {.drop_land = round % 4 != 0,
                           .tiles = round % 3 == 0 ? TRD_TILES_NEMO : TRD_TILES_FMS,
                           .land_halo = trd_random_below(&random, 3)};
        problem.wrap = false;
        problem.neighbour_cost *= problem.edge[0][0] > 0 && round % 2 == 0;
        compare(&problem, &asked, &seen);
    }
    expect(&seen, 10, 0.995);
}

static double rebalanced(const tiny *problem, const ask *asked, const toroid_plan *earlier)
{
    tiny_input input = open_with(problem, asked);
    toroid_plan *plan = NULL;
    int32_t owner[TINY_CELLS];
    assert_ok(toroid_options_set_real(input.options, "move-cost",
                                      asked->move_price * problem->parts, &error));
    assert_ok(toroid_rebalance(input.grid, earlier, input.options, &plan, &error));
    assert_ok(toroid_partition_owners(plan, input.grid, owner, problem->cells, &error));
    const double value =
        tiny_cost(problem, owner, problem->parts, true) + price_of_moves(problem, asked, owner);
    toroid_plan_free(plan);
    tiny_close(&input);
    return value;
}

TEST(trades_cost_against_the_weight_that_moves)
{
    trd_random random = trd_random_new(5, 0);
    record seen = {0};
    for (; seen.solved < 200; seen.solved++) {
        tiny problem = short_sided(&random, 36, 9, TINY_EDGES | TINY_SPEEDS);
        ask asked = {0};
        int32_t before[TINY_CELLS];
        toroid_plan *earlier = NULL;
        choose_grid(&random, &problem, &asked);
        tiny_input input = open_with(&problem, &asked);
        assert_ok(toroid_partition(input.grid, 0, input.options, &earlier, &error));
        assert_ok(toroid_partition_owners(earlier, input.grid, before, problem.cells, &error));
        tiny_close(&input);
        for (int cell = 0; cell < problem.cells; cell++) {
            problem.weight[cell] *= cell < problem.cells / 3 ? 5 : 1;
        }
        asked.earlier = before;
        asked.move_price = 0.125 * trd_random_below(&random, 4);
        const double value = rebalanced(&problem, &asked, earlier);
        const double staying = tiny_cost(&problem, before, problem.parts, true);
        assert_true(value <= staying * (1 + 1e-9));
        seen.optimal += value <= best_cuts(&problem, &asked) * (1 + 1e-9);
        toroid_plan_free(earlier);
    }
    expect(&seen, 0, 0.97);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_a_given_grid_or_picks_one),
        cmocka_unit_test(cuts_rows_and_columns_alike),
        cmocka_unit_test(drops_land_but_no_wet_tile),
        cmocka_unit_test(finds_the_best_equal_tiles),
        cmocka_unit_test(trades_cost_against_the_weight_that_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
