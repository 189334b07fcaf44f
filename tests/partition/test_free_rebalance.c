/* Rebalancing free parts on tiny grids, against every assignment of the cells. */
#include <math.h>

#include "support/tiny.h"

static const double move_cost = 0.5;

static double value_of(const tiny *problem, const int32_t *earlier, const int32_t *owner)
{
    double moved = 0;
    for (int cell = 0; cell < problem->cells; cell++) {
        moved += earlier[cell] >= 0 && owner[cell] != earlier[cell] ? problem->weight[cell] : 0;
    }
    return tiny_cost(problem, owner, problem->parts, false) + move_cost * moved / problem->parts;
}

/* The least value, given the owners before `cell`. */
static double least_value(const tiny *problem, const int32_t *earlier, int32_t *owner, int cell)
{
    if (cell == problem->cells) {
        return value_of(problem, earlier, owner);
    }
    double least = HUGE_VAL;
    for (int part = 0; part < (tiny_exists(problem, cell) ? problem->parts : 1); part++) {
        owner[cell] = part;
        least = fmin(least, least_value(problem, earlier, owner, cell + 1));
    }
    return least;
}

/* Shifts the weights round, so that holes move too. */
static void rotate_weights(tiny *problem)
{
    const double first = problem->weight[0];
    for (int cell = 1; cell < problem->cells; cell++) {
        problem->weight[cell - 1] = problem->weight[cell];
    }
    problem->weight[problem->cells - 1] = first;
}

TEST(finds_the_best_trade_of_cost_against_moves)
{
    toroid_options *options = options_of("move-cost=%g", move_cost);
    int moved = 0;
    for (uint64_t trial = 0; trial < 400; trial++) {
        trd_random random = trd_random_new(4, trial);
        tiny problem = tiny_random(&random, 7, 3, TINY_ALL & ~TINY_LIMITS);
        problem.max_cells = trial % 3 == 0 ? problem.existing / problem.parts + 1 : 0;
        tiny_input input = tiny_open(&problem, "method=free effort=fast");
        toroid_plan *earlier = NULL;
        toroid_plan *plan = NULL;
        int32_t before[TINY_CELLS];
        int32_t after[TINY_CELLS];
        assert_ok(toroid_partition(input.grid, problem.parts, input.options, &earlier, &error));
        assert_ok(toroid_partition_owners(earlier, input.grid, before, problem.cells, &error));
        tiny_close(&input);

        rotate_weights(&problem);
        input = tiny_open(&problem, "");
        assert_ok(toroid_rebalance(input.grid, earlier, options, &plan, &error));
        assert_ok(toroid_partition_owners(plan, input.grid, after, problem.cells, &error));
        tiny_check(&problem, &input, plan, number_in(plan, "cost"));
        const double value = value_of(&problem, before, after);
        assert_true(value <= least_value(&problem, before, after, 0) * (1 + 1e-9));
        moved += number_in(plan, "rebalance.moved_cells") > 0;
        toroid_plan_free(plan);
        toroid_plan_free(earlier);
        tiny_close(&input);
    }
    assert_true(moved > 40);
    toroid_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_best_trade_of_cost_against_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
