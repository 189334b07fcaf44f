/* The exact methods and the bounds, against plain enumeration. */
#include "samples.h"
#include "tile/bounds.h"
#include "tile/methods.h"

static const char *const objectives[] = {"sum", "max"};
static const trd_tile_shape matrices[] = {{12, 12}, {12, 12}, {12, 18}, {40, 8}};

static trd_tile_problem problem_of(const sample *input, int objective, trd_tile_shape blocks,
                                   trd_pool *pool)
{
    toroid_options *options =
        options_of("objective=%s blocks=%dx%d", objectives[objective], blocks.rows, blocks.columns);
    trd_tile_problem problem;
    assert_ok(trd_tile_read_problem((trd_list){input->speed, input->count}, options, pool, &problem,
                                    &error));
    toroid_options_free(options);
    return problem;
}

static double cost_of(const trd_tile_tree *tree)
{
    trd_tile_visit stack[MOST_SPEEDS];
    return tree->problem->objective == TRD_TILE_SUM ? trd_tile_tree_sum(tree)
                                                    : trd_tile_tree_excess(tree, 0, stack).most;
}

/* From a poor start, so that the search has to find the plan as well as prove it. */
TEST(the_exact_searches_find_the_best_cuts)
{
    trd_run run;
    trd_run_start(&run, NULL);
    for (int seed = 0; seed < 360; seed++) {
        const sample input = sample_of(seed, 1 + seed / 2 % 6);
        const int objective = seed % 2;
        trd_pool pool = {0};
        const trd_tile_problem problem =
            problem_of(&input, objective, matrices[seed / 12 % 4], &pool);
        const double best = best_recursive(&input, objective, (1U << input.count) - 1,
                                           problem.width, problem.height);
        trd_tile_tree tree = trd_tile_tree_new(&problem, &pool);
        trd_tile_thirds(&tree, false);
        trd_budget budget = trd_budget_new(&run, HUGE_VAL);
        const double bound = (objective == TRD_TILE_SUM ? trd_tile_exact_sum : trd_tile_exact_max)(
            &tree, cost_of(&tree), &budget, &pool);
        assert_near(cost_of(&tree), best);
        assert_near(bound, best);
        assert_true(bound <= best);
        assert_true(trd_tile_rectangle_bound(&problem).value <= best);
        trd_pool_free(&pool);
    }
}

TEST(plans_of_cuts_and_of_columns_are_proven_optimal)
{
    for (int seed = 0; seed < 144; seed++) {
        const sample input = sample_of(1000 + seed, 1 + seed / 2 % 6);
        const int objective = seed % 2;
        const trd_tile_shape blocks = matrices[seed / 12 % 4];
        const double height = sqrt((double)blocks.rows / blocks.columns);
        const unsigned all = (1U << input.count) - 1;
        const double best[] = {best_recursive(&input, objective, all, 1 / height, height),
                               best_columns(&input, objective, all, height)};
        for (int scheme = 0; scheme < 2; scheme++) {
            const claims found =
                claims_of(&input, options_of("effort=fast scheme=%s objective=%s blocks=%dx%d",
                                             scheme == 0 ? "recursive" : "columns",
                                             objectives[objective], blocks.rows, blocks.columns));
            assert_near(found.cost, best[scheme]);
            assert_true(found.optimal && found.bound <= best[scheme]);
        }
    }
}

TEST(the_queue_of_column_starts_matches_the_plain_recurrence)
{
    for (int seed = 0; seed < 200; seed++) {
        const sample input = sample_of(seed, 1 + seed % MOST_SPEEDS);
        trd_pool pool = {0};
        const trd_tile_problem problem = problem_of(&input, 0, matrices[seed % 4], &pool);
        double least[MOST_SPEEDS + 1] = {0};
        for (int end = 1; end <= input.count; end++) {
            least[end] = HUGE_VAL;
            double width = 0;
            for (int start = end - 1; start >= 0; start--) {
                width += problem.area[start] / problem.height;
                least[end] =
                    fmin(least[end], least[start] + problem.height + (end - start) * width);
            }
        }
        trd_tile_tree tree = trd_tile_tree_new(&problem, &pool);
        trd_tile_columns_sum(&tree, false, &pool);
        assert_near(trd_tile_tree_sum(&tree), least[input.count]);
        trd_pool_free(&pool);
    }
}

TEST(no_pinwheel_beats_the_bound_for_rectangles)
{
    trd_random random = trd_random_new(5, 0);
    for (int trial = 0; trial < 300; trial++) {
        const trd_tile_shape blocks = matrices[trial % 4];
        const double height = sqrt((double)blocks.rows / blocks.columns);
        double cut[4];
        for (int at = 0; at < 4; at++) {
            cut[at] = 0.02 + 0.47 * trd_random_real(&random);
        }
        const double sides[5][2] = {{1 - cut[1], cut[0]},
                                    {cut[1], 1 - cut[2]},
                                    {1 - cut[3], cut[2]},
                                    {cut[3], 1 - cut[0]},
                                    {1 - cut[1] - cut[3], 1 - cut[0] - cut[2]}};
        const int objective = trial / 4 % 2;
        sample input = {.count = 5};
        double cost = 0;
        for (int at = 0; at < 5; at++) {
            input.speed[at] = sides[at][0] * sides[at][1];
            cost = combine(objective, cost, sides[at][0] / height + sides[at][1] * height);
        }
        trd_pool pool = {0};
        const trd_tile_problem problem = problem_of(&input, objective, blocks, &pool);
        assert_true(trd_tile_rectangle_bound(&problem).value <= cost);
        trd_pool_free(&pool);
    }
}

/* Every map of three owners on the blocks; `code` has a digit for each. */
static void check_map(trd_tile_shape blocks, int code)
{
    unsigned rows[3] = {0};
    unsigned columns[3] = {0};
    double cells[3] = {0};
    for (int at = 0; at < blocks.rows * blocks.columns; at++, code /= 3) {
        rows[code % 3] |= 1U << at / blocks.columns;
        columns[code % 3] |= 1U << at % blocks.columns;
        cells[code % 3]++;
    }
    for (int objective = 0; objective < 2; objective++) {
        sample input = {0};
        double cost = 0;
        for (int owner = 0; owner < 3; owner++) {
            input.speed[input.count] = cells[owner];
            input.count += cells[owner] > 0;
            cost = combine(objective, cost,
                           __builtin_popcount(rows[owner]) + __builtin_popcount(columns[owner]));
        }
        trd_pool pool = {0};
        const trd_tile_problem problem = problem_of(&input, objective, blocks, &pool);
        assert_true(trd_tile_any_shape_bound(&problem).value <=
                    cost / sqrt(blocks.rows * blocks.columns));
        trd_pool_free(&pool);
    }
}

TEST(no_map_of_owners_beats_the_bound_for_any_shape)
{
    /* The last block's owner is fixed, since the owners' names do not matter. */
    for (int code = 0; code < 6561; code++) {
        check_map((trd_tile_shape){3, 3}, code);
    }
    for (int code = 0; code < 2187; code++) {
        check_map((trd_tile_shape){2, 4}, code);
    }
}

TEST(a_grid_of_two_lines_is_the_best_of_all_arrangements)
{
    for (int seed = 0; seed < 60; seed++) {
        sample input = sample_of(seed, seed % 10 == 0 ? 8 : 4 + seed % 2 * 2);
        const int columns = input.count / 2;
        const claims found =
            claims_of(&input, options_of("effort=fast scheme=grid grid=%dx%d",
                                         seed % 3 == 0 ? columns : 2, seed % 3 == 0 ? 2 : columns));
        assert_true(found.optimal);
        assert_near(found.cost, 1 / best_arrangement(input.area, input.count, 0));
    }
}

/* Any shares, with the processors sorted onto their cells, make a plan. */
TEST(no_shares_beat_the_exact_grid_of_three_rows)
{
    trd_random random = trd_random_new(9, 0);
    for (int seed = 0; seed < 20; seed++) {
        const sample input = sample_of(seed, 9);
        trd_pool pool = {0};
        const trd_tile_problem problem = problem_of(&input, 0, matrices[0], &pool);
        const claims found = claims_of(&input, options_of("effort=fast scheme=grid"));
        assert_true(found.optimal);
        double shares[6] = {1, 1, 1, 1, 1, 1};
        double least = HUGE_VAL;
        for (int step = 0; step < 3000; step++) {
            const int line = trd_random_below(&random, 6);
            const double before = shares[line];
            shares[line] *= exp(pow(4 * trd_random_real(&random) - 2, 5) / 8);
            trd_tile_entry cells[9];
            double total = 0;
            for (int at = 0; at < 9; at++) {
                total += cells[at].key = shares[at / 3] * shares[3 + at % 3];
                cells[at].index = at;
            }
            trd_tile_sort(cells, 9);
            double time = 0;
            for (int rank = 0; rank < 9; rank++) {
                time = fmax(time, cells[rank].key / total / problem.area[rank]);
            }
            shares[line] = time <= least * 1.001 ? shares[line] : before;
            least = fmin(least, time);
        }
        assert_true(found.bound <= least);
        trd_pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exact_searches_find_the_best_cuts),
        cmocka_unit_test(plans_of_cuts_and_of_columns_are_proven_optimal),
        cmocka_unit_test(the_queue_of_column_starts_matches_the_plain_recurrence),
        cmocka_unit_test(no_pinwheel_beats_the_bound_for_rectangles),
        cmocka_unit_test(no_map_of_owners_beats_the_bound_for_any_shape),
        cmocka_unit_test(a_grid_of_two_lines_is_the_best_of_all_arrangements),
        cmocka_unit_test(no_shares_beat_the_exact_grid_of_three_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
