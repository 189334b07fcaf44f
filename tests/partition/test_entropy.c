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
    assert_ok(trd_first_bound(&search, &error));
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
        cmocka_unit_test(it_is_nearly_tight_on_uniform_tori),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
