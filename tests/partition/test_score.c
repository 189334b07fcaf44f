/* toroid_score, and the loads that every partition plan rests on. */
#include <math.h>

#include "support/tiny.h"

static toroid_grid *borrow(const int32_t *values, int axes, const int64_t *sides)
{
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_INT32, axes, sides, NULL, &grid, &error));
    return grid;
}

/* Over every way to give out the cells from `cell` on. */
static double least_cost(const tiny *problem, int32_t *owner, int cell, bool may_be_empty)
{
    if (cell == problem->cells) {
        return tiny_cost(problem, owner, problem->parts, may_be_empty);
    }
    double least = HUGE_VAL;
    for (int part = 0; part < (tiny_exists(problem, cell) ? problem->parts : 1); part++) {
        owner[cell] = part;
        least = fmin(least, least_cost(problem, owner, cell + 1, may_be_empty));
    }
    return least;
}

TEST(any_owners_get_their_cost_and_a_true_bound)
{
    for (uint64_t seed = 0; seed < 1000; seed++) {
        trd_random random = trd_random_new(seed, 0);
        const tiny problem = tiny_random(&random, 7, 3, TINY_ALL & ~TINY_LIMITS);
        int32_t owner[TINY_CELLS];
        int32_t listed[TINY_CELLS];
        int32_t trial[TINY_CELLS];
        int64_t count = 0;
        for (int cell = 0; cell < problem.cells; cell++) {
            owner[cell] = -1;
            if (tiny_exists(&problem, cell)) {
                owner[cell] =
                    count > 0 ? trd_random_below(&random, problem.parts) : problem.parts - 1;
                listed[count++] = owner[cell];
            }
        }
        tiny_input input = tiny_open(&problem, "");
        toroid_grid *owners =
            seed % 2 == 0 ? borrow(owner, problem.axes, problem.side) : borrow(listed, 1, &count);
        toroid_plan *plan = NULL;
        assert_ok(toroid_score(input.grid, owners, input.options, &plan, &error));
        const bool has_empty = isinf(tiny_cost(&problem, owner, problem.parts, false));
        tiny_check(&problem, &input, plan, least_cost(&problem, trial, 0, has_empty));
        assert_ok(toroid_partition_owners(plan, input.grid, trial, problem.cells, &error));
        assert_memory_equal(trial, owner, (size_t)problem.cells * sizeof *owner);
        toroid_plan_free(plan);
        toroid_grid_free(owners);
        tiny_close(&input);
    }
}

static toroid_plan *scored(const toroid_grid *grid, const toroid_grid *owners, const char *settings)
{
    toroid_plan *plan = NULL;
    toroid_options *options = options_of("%s", settings);
    assert_ok(toroid_score(grid, owners, options, &plan, &error));
    assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
    toroid_options_free(options);
    return plan;
}

static const int32_t weights[] = {1, 2, 3, 4, 5, 6, 7, 8};
static const int64_t sides[] = {2, 4};

TEST(the_last_slab_wraps_where_the_cuts_start_late)
{
    toroid_grid *grid = borrow(weights, 2, sides);
    toroid_plan *plan = scored(grid, NULL, "cuts=0/1,2 periodic=0,1 halo=10 neighbour-cost=100");
    assert_true(number_in(plan, "parts.0.load") == 8 + 40 + 100);
    assert_true(number_in(plan, "cost") == 28 + 40 + 100);
    assert_true(number_in(plan, "parts.1.edges.0") == 4);
    assert_true(number_in(plan, "heaviest.latency") == 100);
    assert_true(number_in(plan, "equal_split.cost") == 22 + 40 + 100);
    toroid_plan_free(plan);
    toroid_grid_free(grid);
}

TEST(the_options_of_a_search_do_not_apply)
{
    toroid_grid *grid = borrow(weights, 2, sides);
    toroid_plan *plan =
        scored(grid, NULL, "cuts=0/0,1 halo=0 speeds=1,2 method=jagged block=2 max-cells=4 exact");
    assert_true(number_in(plan, "cost") == 15);
    toroid_plan_free(plan);
    toroid_grid_free(grid);
}

TEST(a_sparse_matrix_costs_what_its_dense_copy_does)
{
    static const char *const settings[] = {
        "cuts=0,2/0,1,4 halo=1,3", "cuts=1,3/2 periodic=1,1 halo=2 neighbour-cost=5",
        "cuts=0,1,2,3/1,4 periodic=1,1 halo=1", "cuts=0/0 halo=1"};
    static const int64_t rows[] = {0, 0, 1, 2, 3, 3, 3};
    static const int64_t columns[] = {0, 4, 1, 2, 0, 3, 4};
    static const int64_t shape[] = {4, 5};
    int32_t counts[20] = {0};
    for (int at = 0; at < TRD_COUNT(rows); at++) {
        counts[rows[at] * shape[1] + columns[at]] = 1;
    }
    toroid_grid *grids[] = {borrow(counts, 2, shape), NULL};
    assert_ok(toroid_grid_from_entries(4, 5, TRD_COUNT(rows), rows, columns, &grids[1], &error));
    for (int at = 0; at < TRD_COUNT(settings); at++) {
        int64_t loads[2][8] = {{0}};
        for (int kind = 0; kind < 2; kind++) {
            toroid_plan *plan = scored(grids[kind], NULL, settings[at]);
            assert_ok(toroid_plan_get_ints(plan, "parts.*.load", loads[kind], 8, NULL, &error));
            toroid_plan_free(plan);
        }
        assert_memory_equal(loads[0], loads[1], sizeof loads[0]);
    }
    toroid_grid_free(grids[0]);
    toroid_grid_free(grids[1]);
}

static void assert_not_scored(const int32_t *values, int64_t count, const char *settings,
                              const char *words)
{
    toroid_grid *grid = borrow(weights, 2, sides);
    toroid_grid *owners = values != NULL ? borrow(values, 1, &count) : NULL;
    toroid_options *options = options_of("%s", settings);
    toroid_plan *plan = NULL;
    assert_fails(toroid_score(grid, owners, options, &plan, &error), TOROID_BAD_INPUT, words);
    assert_null(plan);
    toroid_options_free(options);
    toroid_grid_free(owners);
    toroid_grid_free(grid);
}

TEST(faulty_owners_and_cuts_are_refused)
{
    static const int32_t halves[] = {0, 0, 0, 0, 1, 1, 1, 1, -1, 0, 0, 0, 0, 0, 0, 0, 99};
    assert_not_scored(NULL, 0, "", "either as owners or as --cuts");
    assert_not_scored(halves, 8, "cuts=0/0", "either as owners or as --cuts");
    assert_not_scored(halves, 7, "", "the grid's shape, 2x4");
    assert_not_scored(halves + 1, 8, "", "cell (1, 3) is -1");
    assert_not_scored(halves + 9, 8, "", "cell (1, 3) is 99");
    assert_not_scored(halves, 8, "speeds=1,2,3", "3 processors for 2 parts");
    assert_not_scored(NULL, 0, "cuts=0,1", "each of the 2 axes");
    assert_not_scored(NULL, 0, "cuts=0/0,x", "\"x\" is no whole number");
    assert_not_scored(NULL, 0, "cuts=0/", "is no whole number");
    assert_not_scored(NULL, 0, "cuts=0/1,2", "axis 1 do not ascend from 0");
    assert_not_scored(NULL, 0, "cuts=0/0,2,2", "axis 1 do not ascend");
    assert_not_scored(NULL, 0, "cuts=0,2/0", "axis 0 do not ascend");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_owners_get_their_cost_and_a_true_bound),
        cmocka_unit_test(the_last_slab_wraps_where_the_cuts_start_late),
        cmocka_unit_test(the_options_of_a_search_do_not_apply),
        cmocka_unit_test(a_sparse_matrix_costs_what_its_dense_copy_does),
        cmocka_unit_test(faulty_owners_and_cuts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
