/* Free parts on tiny grids, against every assignment of the cells. */
#include <math.h>
#include <string.h>

#include "support/best_parts.h"

static tiny free_problem(trd_random *random, int most_cells, int most_parts)
{
    tiny problem = tiny_random(random, most_cells, most_parts, TINY_ALL);
    for (int axis = 0; axis < problem.axes; axis++) {
        problem.min_width[axis] = 1;
    }
    return problem;
}

static void check_against(const tiny *problem, const char *options, double optimum)
{
    tiny_input input = tiny_open(problem, options);
    toroid_plan *plan = NULL;
    if (isinf(optimum)) {
        assert_fails(toroid_partition(input.grid, problem->parts, input.options, &plan, &error),
                     TOROID_BAD_INPUT, "--");
    } else {
        assert_ok(toroid_partition(input.grid, problem->parts, input.options, &plan, &error));
        tiny_check(problem, &input, plan, optimum);
        assert_true(strstr(options, "exact") == NULL || number_in(plan, "optimal") == 1);
    }
    toroid_plan_free(plan);
    tiny_close(&input);
}

TEST(exact_plans_equal_the_optimum)
{
    for (int trial = 0; trial < 2000; trial++) {
        trd_random random = trd_random_new(1, (uint64_t)trial);
        const tiny problem =
            trial % 2 == 0 ? free_problem(&random, 7, 4) : free_problem(&random, 12, 2);
        const bool connected = trial % 3 == 0;
        const double optimum = best_free_parts(&problem, connected);
        check_against(&problem,
                      connected ? "method=free effort=fast exact connected"
                                : "method=free effort=fast exact",
                      optimum);
    }
}

TEST(no_bound_passes_the_optimum)
{
    for (int trial = 0; trial < 400; trial++) {
        trd_random random = trd_random_new(2, (uint64_t)trial);
        const tiny problem = free_problem(&random, 9, 3);
        const bool connected = trial % 3 == 0;
        const double optimum = best_free_parts(&problem, connected);
        check_against(&problem, connected ? "method=free connected" : "method=free", optimum);
    }
}

/* Proves an 8x8 torus with a halo of 1 optimal, and returns its cost. */
static double proven_cost(double first, double rest, int parts)
{
    tiny problem = {.axes = 2,
                    .cells = 64,
                    .existing = 64,
                    .parts = parts,
                    .side = {8, 8},
                    .periodic = {true, true},
                    .min_width = {1, 1},
                    .block = {1, 1}};
    for (int cell = 0; cell < problem.cells; cell++) {
        problem.weight[cell] = cell == 0 ? first : rest;
        problem.edge[0][cell] = problem.edge[1][cell] = problem.speed[cell] = 1;
    }
    tiny_input input = tiny_open(&problem, "method=free exact");
    toroid_plan *plan = NULL;
    assert_ok(toroid_partition(input.grid, parts, input.options, &plan, &error));
    assert_true(number_in(plan, "optimal") == 1);
    const double cost = tiny_check(&problem, &input, plan, number_in(plan, "cost"));
    toroid_plan_free(plan);
    tiny_close(&input);
    return cost;
}

TEST(proves_the_examples_of_mao_and_nicol)
{
    assert_true(proven_cost(1, 1, 13) == 15);
    assert_true(proven_cost(4, 4, 2) == 144);
    assert_true(fabs(proven_cost(128, 128.0 / 63, 2) - 132) < 1e-9);
}

/* Like cells and like edges on a torus with equal sides. */
static void check_uniform_torus(int axes, int side, double cell, double edge, int parts,
                                double optimum)
{
    tiny problem = {.axes = axes, .cells = 1, .parts = parts};
    for (int axis = 0; axis < axes; axis++) {
        problem.side[axis] = side;
        problem.periodic[axis] = true;
        problem.min_width[axis] = problem.block[axis] = 1;
        problem.existing = problem.cells *= side;
    }
    for (int at = 0; at < problem.cells; at++) {
        problem.weight[at] = cell;
        problem.speed[at] = 1;
        for (int axis = 0; axis < axes; axis++) {
            problem.edge[axis][at] = edge;
        }
    }
    check_against(&problem, "method=free effort=fast", optimum);
    check_against(&problem, "method=free exact", optimum);
}

/* Taking C(m) to rise with m, their sections 5.1 and 5.2 give bounds of 5, 265/3 and 13. */
TEST(bounds_hold_where_those_of_mao_and_nicol_fail)
{
    check_uniform_torus(3, 2, 0, 1, 3, 4);
    check_uniform_torus(2, 5, 1, 8, 3, 71);
    check_uniform_torus(2, 3, 1, 1, 2, 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_plans_equal_the_optimum),
        cmocka_unit_test(no_bound_passes_the_optimum),
        cmocka_unit_test(proves_the_examples_of_mao_and_nicol),
        cmocka_unit_test(bounds_hold_where_those_of_mao_and_nicol_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
