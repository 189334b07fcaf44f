/* The entropy bound alone, against every way to share out the cells. */
#include <math.h>

#include "partition/bounds/bounds.h"
#include "support/tiny.h"

static double entropy_bound(const toroid_grid *grid, int parts, const toroid_options *options)
{
    trd_run run;
    trd_request request;
    trd_run_start(&run, options);
    assert_ok(trd_problem_make(grid, options, &run, &request.problem, &error));
    assert_ok(trd_request_complete(&request, parts, options, &error));
    /* Unrounded, it is the harder to pass. */
    request.problem.whole = false;
    trd_search search = {.request = &request, .run = &run};
    assert_ok(trd_direct_bounds(&search, TRD_BEFORE_SUMS, &error));
    return search.bound.value / request.problem.scale;
}

/* Parts may be empty here, as rectilinear tiles may. */
static double least_cost(const tiny *problem, int32_t *owner, int cell)
{
    if (cell == problem->cells) {
        return tiny_cost(problem, owner, problem->parts, true);
    }
    double least = HUGE_VAL;
    for (int part = 0; part < (tiny_exists(problem, cell) ? problem->parts : 1); part++) {
        owner[cell] = tiny_exists(problem, cell) ? part : -1;
        least = fmin(least, least_cost(problem, owner, cell + 1));
    }
    return least;
}

TEST(it_never_exceeds_the_optimum)
{
    static const char *const efforts[] = {"effort=fast", "effort=normal", "effort=thorough"};
    trd_random random = trd_random_new(11, 0);
    int beyond_the_mean = 0;
    for (int round = 0; round < 3000; round++) {
        const tiny problem = round % 4 == 0 ? tiny_random(&random, 12, 2, TINY_EDGES)
                                            : tiny_random(&random, 7, 3, TINY_EDGES | TINY_SPEEDS);
        tiny_input input = tiny_open(&problem, efforts[round % 3]);
        int32_t owner[TINY_CELLS];
        const double bound = entropy_bound(input.grid, problem.parts, input.options);
        assert_true(bound <= least_cost(&problem, owner, 0));
        double total = 0;
        for (int cell = 0; cell < problem.cells; cell++) {
            total += problem.weight[cell];
        }
        beyond_the_mean += !problem.has_speeds && bound > total / problem.parts;
        tiny_close(&input);
    }
    assert_true(beyond_the_mean > 300);
}

typedef toroid_status (*bound_fn)(trd_search *, trd_pool *, toroid_error *);

/* Counts the problems on which a bound passes the plain entropy bound. */
static int check_alone(bound_fn raise, const tiny *problem, const char *effort)
{
    tiny_input input = tiny_open(problem, effort);
    trd_run run;
    trd_request request;
    trd_pool pool = {0};
    trd_run_start(&run, input.options);
    assert_ok(trd_problem_make(input.grid, input.options, &run, &request.problem, &error));
    assert_ok(trd_request_complete(&request, problem->parts, input.options, &error));
    request.problem.whole = false;
    trd_search search = {.request = &request, .run = &run};
    assert_ok(trd_entropy_bound(&search, &pool, &error));
    const double plain = search.bound.value;
    assert_ok(raise(&search, &pool, &error));
    int32_t owner[TINY_CELLS];
    assert_true(search.bound.value / request.problem.scale <= least_cost(problem, owner, 0));
    trd_pool_free(&pool);
    tiny_close(&input);
    return search.bound.value > plain;
}

TEST(classes_of_speeds_never_exceed_the_optimum)
{
    trd_random random = trd_random_new(12, 0);
    int raised = 0;
    for (int round = 0; round < 1500; round++) {
        tiny problem = round % 3 == 0   ? tiny_random(&random, 11, 2, TINY_EDGES)
                       : round % 3 == 1 ? tiny_random(&random, 7, 3, TINY_EDGES)
                                        : tiny_random(&random, 5, 5, TINY_EDGES);
        problem.has_speeds = true;
        for (int part = 0; part < problem.parts; part++) {
            problem.speed[part] = ldexp(1, trd_random_between(&random, -4, 4));
        }
        raised += check_alone(trd_speed_class_bound, &problem, round % 2 ? "effort=fast" : "");
    }
    assert_true(raised > 100);
}

TEST(counted_neighbours_never_exceed_the_optimum)
{
    trd_random random = trd_random_new(13, 0);
    int raised_among_holes = 0;
    for (int round = 0; round < 2000; round++) {
        tiny problem = round % 2 ? tiny_random(&random, 7, 3, TINY_EDGES | TINY_SPEEDS)
                                 : tiny_random(&random, 5, 5, TINY_EDGES | TINY_SPEEDS);
        problem.neighbour_cost = ldexp(1, trd_random_between(&random, -3, 3));
        const int raised =
            check_alone(trd_neighbour_bound, &problem, round % 3 ? "effort=fast" : "");
        raised_among_holes += raised && problem.existing < problem.cells;
    }
    assert_true(raised_among_holes > 30);
}

/* Squares of 64 and of 16 cells a side fill this torus, and each costs 512 with its halo. */
TEST(it_is_nearly_tight_with_speeds_far_apart)
{
    toroid_options *options = options_of("halo=1 speeds=8x16,128x0.5714285714285714");
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_read("torus:256x256", options, &grid, &error));
    const double bound = entropy_bound(grid, 136, options);
    assert_true(bound <= 512);
    assert_true(bound >= 0.95 * 512);
    toroid_grid_free(grid);
    toroid_options_free(options);
}

/* Equal boxes are optimal on these tori, so the bound must come close and may not pass. */
TEST(it_is_nearly_tight_on_uniform_tori)
{
    static const struct {
        const char *torus;
        const char *options;
        int parts;
        double cost;
    } cases[] = {
        {"torus:64x64", "halo=1", 16, 256 + 64},
        {"torus:240x240", "halo=0.5", 144, 400 + 40},
        {"torus:128x32", "halo=4,1", 16, 256 + 4 * 2 * 8 + 2 * 32},
        {"torus:32x32x32", "halo=0.25", 64, 512 + 96},
        {"torus:64x64x5", "halo=1 no-cut=2", 16, 5 * (256 + 64)},
        {"torus:64x64", "halo=1 grid=16x1", 16, 256 + 128},
        {"torus:1000", "halo=3", 10, 100 + 6},
    };
    for (int at = 0; at < TRD_COUNT(cases); at++) {
        toroid_options *options = options_of("effort=thorough %s", cases[at].options);
        toroid_grid *grid = NULL;
        assert_ok(toroid_grid_read(cases[at].torus, options, &grid, &error));
        const double bound = entropy_bound(grid, cases[at].parts, options);
        assert_true(bound <= cases[at].cost);
        assert_true(bound >= 0.98 * cases[at].cost);
        toroid_grid_free(grid);
        toroid_options_free(options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_never_exceeds_the_optimum),
        cmocka_unit_test(classes_of_speeds_never_exceed_the_optimum),
        cmocka_unit_test(counted_neighbours_never_exceed_the_optimum),
        cmocka_unit_test(it_is_nearly_tight_with_speeds_far_apart),
        cmocka_unit_test(it_is_nearly_tight_on_uniform_tori),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
