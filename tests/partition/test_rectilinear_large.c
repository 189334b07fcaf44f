/* The rectilinear search on grids and matrices that are too large to enumerate. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "support/check.h"

enum { ROWS = 60, COLUMNS = 90, CELLS = ROWS * COLUMNS };

/* A hill of weight beside a continent of zeros. */
static toroid_grid *sea(int32_t axes, const int64_t *sides, double *weights)
{
    trd_random random = trd_random_new(7, 0);
    for (int row = 0, cell = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            const double hill = fmax(0, 20 - hypot(row - 40, column - 65));
            const bool land = hypot(row - 20, column - 25) < 22;
            weights[cell++] = land ? 0 : floor(hill) + trd_random_between(&random, 1, 3);
        }
    }
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(weights, TOROID_DOUBLE, axes, sides, NULL, &grid, &error));
    return grid;
}

static toroid_grid *flat_sea(double *weights)
{
    return sea(2, (const int64_t[]){ROWS, COLUMNS}, weights);
}

/* Frees the options. */
static toroid_plan *verified(const toroid_grid *grid, int64_t parts, toroid_options *options)
{
    toroid_plan *plan = NULL;
    assert_ok(toroid_partition(grid, parts, options, &plan, &error));
    assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
    toroid_options_free(options);
    return plan;
}

static double cost_of(const toroid_grid *grid, int64_t parts, const char *options)
{
    toroid_plan *plan =
        verified(grid, parts, options_of("method=rectilinear effort=fast %s", options));
    const double cost = number_in(plan, "cost");
    toroid_plan_free(plan);
    return cost;
}

TEST(threads_leave_the_plan_as_it_is)
{
    static const char *const asks[] = {"wrap periodic=1,1", "drop-land"};
    double weights[CELLS];
    int32_t owners[2][CELLS];
    toroid_grid *grid = flat_sea(weights);
    for (int at = 0; at < TRD_COUNT(asks); at++) {
        for (int run = 0; run < 2; run++) {
            toroid_plan *plan = verified(grid, 24,
                                         options_of("method=rectilinear effort=fast holes %s "
                                                    "threads=%d",
                                                    asks[at], 1 + 2 * run));
            assert_ok(toroid_partition_owners(plan, grid, owners[run], CELLS, &error));
            toroid_plan_free(plan);
        }
        assert_memory_equal(owners[0], owners[1], sizeof owners[0]);
    }
    toroid_grid_free(grid);
}

TEST(more_freedom_gives_a_lighter_plan)
{
    double weights[CELLS];
    toroid_grid *grid = flat_sea(weights);
    const double equal = cost_of(grid, 110, "holes tiles=nemo");
    const double dropped = cost_of(grid, 110, "holes tiles=nemo drop-land land-halo=0");
    assert_true(dropped < equal);
    assert_true(cost_of(grid, 110, "holes") < 0.8 * equal);
    assert_true(cost_of(grid, 110, "holes drop-land land-halo=1") < 0.8 * dropped);
    assert_true(cost_of(grid, 110, "holes") < cost_of(grid, 110, "holes grid=55x2"));
    toroid_grid_free(grid);
}

TEST(proves_the_best_equal_tiles)
{
    double weights[CELLS];
    toroid_grid *grid = flat_sea(weights);
    toroid_plan *plan = verified(grid, 100, options_of("holes drop-land tiles=fms"));
    assert_true(number_in(plan, "optimal") != 0);
    toroid_plan_free(plan);
    toroid_grid_free(grid);
}

TEST(cuts_one_axis_or_six)
{
    static const int64_t sides[][6] = {{CELLS}, {3, 4, 5, 3, 5, 6}};
    double weights[CELLS];
    for (int at = 0; at < TRD_COUNT(sides); at++) {
        toroid_grid *grid = sea(1 + 5 * at, sides[at], weights);
        assert_true(cost_of(grid, 24, "halo=1") < cost_of(grid, 24, "halo=1 tiles=nemo"));
        toroid_grid_free(grid);
    }
}

/* Full blocks of unlike sizes down the diagonal, each with as many entries. */
static toroid_grid *blocks(int64_t per_block)
{
    static const int64_t starts[] = {0, 700, 1000, 3500, 5000};
    const int64_t count = 4 * per_block;
    int64_t *places = test_malloc(2 * (size_t)count * sizeof *places);
    trd_random random = trd_random_new(8, 0);
    for (int64_t at = 0; at < 2 * count; at++) {
        const int64_t *start = &starts[at % 4];
        places[at] = start[0] + trd_random_below(&random, (int32_t)(start[1] - start[0]));
    }
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_from_entries(5000, 5000, count, places, places + count, &grid, &error));
    test_free(places);
    return grid;
}

TEST(follows_the_diagonal_of_a_matrix)
{
    toroid_grid *grid = blocks(1000);
    assert_true(cost_of(grid, 16, "grid=4x4") < 900);
    assert_true(cost_of(grid, 16, "symmetric") <= 1000);
    toroid_grid_free(grid);
}

TEST(cuts_a_large_matrix_band_by_band)
{
    toroid_grid *grid = blocks(300000);
    assert_true(cost_of(grid, 16, "grid=4x4") < 0.9 * 300000);
    toroid_grid_free(grid);
}

static int stop_at_once(const toroid_progress *progress, void *user)
{
    (void)progress;
    (void)user;
    return 1;
}

TEST(a_stopped_run_has_a_plan)
{
    static const char *const asks[] = {"grid=6x4", "", "drop-land", "drop-land tiles=fms"};
    double weights[CELLS];
    toroid_grid *grid = flat_sea(weights);
    for (int at = 0; at < TRD_COUNT(asks); at++) {
        toroid_options *options = options_of("method=rectilinear holes min-width=4 %s", asks[at]);
        toroid_options_set_progress(options, stop_at_once, NULL);
        toroid_plan *plan = verified(grid, 24, options);
        assert_true(number_in(plan, "lower_bound") <= number_in(plan, "cost"));
        toroid_plan_free(plan);
    }
    toroid_grid_free(grid);
}

TEST(says_why_there_is_no_plan)
{
    static const struct {
        int parts;
        const char *options;
        const char *words;
    } asks[] = {{97, "", "no process grid of 97 tiles"},
                {4, "grid=4x4 drop-land tiles=nemo", "wet tiles"},
                {4, "grid=2x2 tiles=nemo block=7", "--block"},
                {2, "max-cells=2100 tiles=nemo grid=1x2", "--max-cells"}};
    double weights[CELLS];
    toroid_grid *grid = flat_sea(weights);
    for (int at = 0; at < TRD_COUNT(asks); at++) {
        toroid_options *options = options_of("method=rectilinear holes %s", asks[at].options);
        toroid_plan *plan = NULL;
        assert_fails(toroid_partition(grid, asks[at].parts, options, &plan, &error),
                     TOROID_BAD_INPUT, asks[at].words);
        toroid_options_free(options);
    }
    toroid_grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_leave_the_plan_as_it_is),
        cmocka_unit_test(more_freedom_gives_a_lighter_plan),
        cmocka_unit_test(proves_the_best_equal_tiles),
        cmocka_unit_test(cuts_one_axis_or_six),
        cmocka_unit_test(follows_the_diagonal_of_a_matrix),
        cmocka_unit_test(cuts_a_large_matrix_band_by_band),
        cmocka_unit_test(a_stopped_run_has_a_plan),
        cmocka_unit_test(says_why_there_is_no_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
