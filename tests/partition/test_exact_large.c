/* The exact rectilinear search on grids too large to enumerate, and on worked examples. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "partition/outcome.h"
#include "support/check.h"

/* Rolling depths, with land where they run out. Each weight is a whole number of `unit`. */
static double *new_sea(const int64_t *sides, double unit)
{
    trd_random random = trd_random_new(7, 0);
    double *weights = malloc((size_t)(sides[0] * sides[1]) * sizeof *weights);
    assert_non_null(weights);
    for (int64_t row = 0; row < sides[0]; row++) {
        const double y = (double)row / (double)sides[0];
        const double swell = 9 * cos(7 * y) + 4;
        for (int64_t column = 0; column < sides[1]; column++) {
            const double x = (double)column / (double)sides[1];
            const double depth = floor(swell + 11 * sin(13 * x + 9 * x * y));
            weights[row * sides[1] + column] =
                depth > 0 ? unit * (depth + trd_random_below(&random, 4)) : 0;
        }
    }
    return weights;
}

/* Frees the options. */
static toroid_plan *plan_for(const double *weights, const int64_t *sides, toroid_options *options)
{
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    assert_ok(toroid_grid_borrow(weights, TOROID_DOUBLE, 2, sides, NULL, &grid, &error));
    assert_ok(toroid_partition(grid, 0, options, &plan, &error));
    assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
    toroid_options_free(options);
    toroid_grid_free(grid);
    return plan;
}

static double proven_cost(const double *weights, const int64_t *sides, toroid_options *options)
{
    toroid_plan *plan = plan_for(weights, sides, options);
    const double cost = number_in(plan, "cost");
    assert_true(number_in(plan, "optimal") != 0);
    toroid_plan_free(plan);
    return cost;
}

static const int64_t small_sea[] = {60, 90};
#define SMALL_SEA "holes periodic=0,1 halo=12 exact effort=fast "

TEST(threads_change_nothing)
{
    double *weights = new_sea(small_sea, 1);
    toroid_plan *plans[2];
    char *json[2];
    for (int at = 0; at < 2; at++) {
        plans[at] = plan_for(weights, small_sea,
                             options_of(SMALL_SEA "grid=11x11 wrap threads=%d", 1 + 2 * at));
        assert_ok(toroid_plan_to_json(plans[at], &json[at], &error));
        assert_non_null(strstr(json[at], "\"search\""));
    }
    assert_true(number_in(plans[0], "search.nodes") > 50);
    assert_true(number_in(plans[0], "search.bound_from_search") != 0);
    assert_string_equal(strstr(json[0], "\"search\""), strstr(json[1], "\"search\""));
    for (int at = 0; at < 2; at++) {
        toroid_text_free(json[at]);
        toroid_plan_free(plans[at]);
    }
    free(weights);
}

TEST(searches_that_prune_otherwise_agree)
{
    static const char *const prunings[] = {"no-probing", "no-strips"};
    double *weights = new_sea(small_sea, 1);
    const double cost = proven_cost(weights, small_sea, options_of(SMALL_SEA "grid=7x7"));
    for (int at = 0; at < TRD_COUNT(prunings); at++) {
        toroid_options *options = options_of(SMALL_SEA "grid=7x7 prune=%s", prunings[at]);
        assert_true(proven_cost(weights, small_sea, options) == cost);
    }
    free(weights);
}

typedef struct node_limit {
    trd_run *run;
    int64_t nodes;
} node_limit;

static int stop_at_limit(const toroid_progress *progress, void *user)
{
    const node_limit *limit = user;
    limit->run->next_report = 0; /* so that every poll comes here */
    return toroid_progress_nodes(progress) >= limit->nodes;
}

/* On a tiny grid the direct bound leaves no search to stop. */
TEST(a_search_stopped_among_its_workers_keeps_a_true_bound)
{
    double *weights = new_sea(small_sea, 1);
    const double optimum = proven_cost(weights, small_sea, options_of(SMALL_SEA "grid=8x12 wrap"));
    toroid_options *options = options_of(SMALL_SEA "grid=8x12 wrap");
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(weights, TOROID_DOUBLE, 2, small_sea, NULL, &grid, &error));
    for (int64_t nodes = 1; nodes < 30; nodes *= 3) {
        trd_pool pool = {0};
        trd_run run;
        trd_request request;
        trd_outcome outcome;
        node_limit limit = {&run, nodes};
        toroid_options_set_progress(options, stop_at_limit, &limit);
        trd_run_start(&run, options);
        assert_ok(trd_problem_make(grid, options, &run, &request.problem, &error));
        assert_ok(trd_request_complete(&request, 0, options, &error));
        assert_ok(trd_solve_partition(&request, NULL, &run, &pool, &outcome, &error));
        assert_true(outcome.stopped && outcome.nodes >= nodes);
        assert_true(outcome.bound.value <= optimum && optimum <= outcome.loads.cost);
        assert_true(run.bound == outcome.bound.value);
        trd_pool_free(&pool);
    }
    toroid_options_free(options);
    toroid_grid_free(grid);
    free(weights);
}

/* Ordinary units lose more than 1e-9 of the cost here. */
TEST(a_million_real_weights_are_proven_optimal)
{
    const int64_t sides[] = {1000, 1200};
    double *weights = new_sea(sides, 1);
    const double whole =
        proven_cost(weights, sides, options_of("grid=2x3 halo=400 exact effort=fast"));
    free(weights);
    weights = new_sea(sides, 0.1);
    toroid_plan *plan = plan_for(weights, sides, options_of("grid=2x3 halo=40 exact effort=fast"));
    assert_true(number_in(plan, "optimal") != 0);
    assert_true(number_in(plan, "lower_bound") <= whole / 10);
    assert_true(fabs(number_in(plan, "cost") / whole - 0.1) < 1e-11);
    toroid_plan_free(plan);
    free(weights);
}

/* Mao and Nicol give 136 for the first, which is the cost on the open mesh. Their 132 for the
 * second takes parts that are not rectilinear. */
TEST(the_examples_of_the_paper)
{
    const int64_t sides[] = {8, 8};
    double weights[64];
    for (int cell = 0; cell < 64; cell++) {
        weights[cell] = 4;
    }
    assert_true(proven_cost(weights, sides, options_of("grid=2x1 halo=1 periodic=1,1 exact")) ==
                144);
    assert_true(proven_cost(weights, sides, options_of("grid=2x1 halo=1 exact")) == 136);
    for (int cell = 0; cell < 64; cell++) {
        weights[cell] = cell == 27 ? 128 : 128.0 / 63;
    }
    const double cost =
        proven_cost(weights, sides, options_of("grid=2x1 halo=1 periodic=1,1 wrap exact"));
    assert_true(fabs(cost - 9968.0 / 63) < 1e-9);
}

static double bound_of(const double *weights, toroid_options *options)
{
    toroid_plan *plan = plan_for(weights, small_sea, options);
    const double bound = number_in(plan, "lower_bound");
    toroid_plan_free(plan);
    return bound;
}

TEST(dropping_land_keeps_the_bound_but_not_the_exact_search)
{
    double *weights = new_sea(small_sea, 1);
    const double cost =
        proven_cost(weights, small_sea, options_of("holes grid=3x4 exact effort=fast"));
    const double bound = bound_of(weights, options_of("holes grid=3x4 drop-land effort=fast"));
    assert_true(bound <= cost && bound > 0.9 * cost);
    assert_true(proven_cost(weights, small_sea,
                            options_of("holes grid=3x4 drop-land tiles=nemo exact")) >= cost);

    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    toroid_options *options = options_of("holes drop-land exact");
    assert_ok(toroid_grid_borrow(weights, TOROID_DOUBLE, 2, small_sea, NULL, &grid, &error));
    assert_fails(toroid_partition(grid, 12, options, &plan, &error), TOROID_BAD_INPUT,
                 "only for equal --tiles");
    toroid_options_free(options);
    toroid_grid_free(grid);
    free(weights);
}

/* A matrix costs what the dense grid of its entries does. */
TEST(sparse_matrices_match_their_dense_grids)
{
    enum { SIDE = 14, ENTRIES = 60 };
    const int64_t sides[] = {SIDE, SIDE};
    trd_random random = trd_random_new(8, 0);
    for (int round = 0; round < 60; round++) {
        int64_t rows[ENTRIES];
        int64_t columns[ENTRIES];
        double weights[SIDE * SIDE] = {0};
        for (int at = 0; at < ENTRIES; at++) {
            rows[at] = trd_random_below(&random, SIDE);
            columns[at] = trd_random_below(&random, (int32_t)rows[at] + 1);
            weights[rows[at] * SIDE + columns[at]]++;
        }
        toroid_options *options =
            options_of("grid=4x4 exact effort=fast halo=%d symmetric=%d periodic=%d,1 wrap=%d",
                       round % 2, round % 3 == 0, round % 4 / 2, round % 5 == 0);
        toroid_grid *matrix = NULL;
        toroid_plan *plan = NULL;
        assert_ok(toroid_grid_from_entries(SIDE, SIDE, ENTRIES, rows, columns, &matrix, &error));
        assert_ok(toroid_partition(matrix, 0, options, &plan, &error));
        assert_true(number_in(plan, "optimal") != 0);
        assert_true(number_in(plan, "cost") == proven_cost(weights, sides, options));
        toroid_plan_free(plan);
        toroid_grid_free(matrix);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(searches_that_prune_otherwise_agree),
        cmocka_unit_test(a_search_stopped_among_its_workers_keeps_a_true_bound),
        cmocka_unit_test(a_million_real_weights_are_proven_optimal),
        cmocka_unit_test(the_examples_of_the_paper),
        cmocka_unit_test(dropping_land_keeps_the_bound_but_not_the_exact_search),
        cmocka_unit_test(sparse_matrices_match_their_dense_grids)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
