#include "base/random.h"
#include "partition/output/slice.h"
#include "support/check.h"

static void problem_of(toroid_grid *grid, const char *words, trd_problem *problem)
{
    trd_run run;
    toroid_options *options = options_of("%s", words);
    trd_run_start(&run, NULL);
    assert_ok(trd_problem_make(grid, options, &run, problem, &error));
    toroid_options_free(options);
}

/* Cuts that may wrap on every axis. */
static trd_layout random_tiles(const trd_geometry *geometry, trd_random *random, trd_pool *pool)
{
    trd_cuts cuts = trd_cuts_new(geometry->axes, geometry->side, pool);
    for (int axis = 0; axis < geometry->axes; axis++) {
        int32_t slabs = 0;
        for (int32_t at = 0; at < geometry->side[axis]; at++) {
            if (trd_random_below(random, 4) == 0 ||
                (slabs == 0 && at + 1 == geometry->side[axis])) {
                cuts.at[axis][slabs++] = at;
            }
        }
        cuts.at[axis][slabs] = cuts.at[axis][0] + geometry->side[axis];
        cuts.slabs[axis] = slabs;
    }
    return trd_layout_of_cuts(geometry->axes, &cuts, NULL, pool);
}

static int64_t middle_of(const trd_ruler *ruler, int64_t sample)
{
    return (sample * ruler->step + TRD_MIN((sample + 1) * ruler->step, ruler->cells)) / 2;
}

TEST(each_sample_has_the_owner_of_its_middle_cell)
{
    const uint8_t one = 1;
    for (int round = 0; round < 500; round++) {
        trd_pool pool = {0};
        trd_random random = trd_random_new(1, round);
        const int64_t sides[] = {trd_random_between(&random, 1, 20),
                                 trd_random_between(&random, 1, 5),
                                 trd_random_between(&random, 1, 20)};
        toroid_grid *grid = NULL;
        trd_problem problem;
        assert_ok(
            toroid_grid_borrow(&one, TOROID_UINT8, 3, sides, (int64_t[]){0, 0, 0}, &grid, &error));
        problem_of(grid, "periodic=1,1,1", &problem);
        const trd_geometry *geometry = &problem.geometry;
        const trd_layout layout = random_tiles(geometry, &random, &pool);
        int32_t *owner = TRD_NEW(&pool, geometry->cells, int32_t);
        assert_ok(trd_layout_paint(&layout, geometry, owner, &error));

        trd_slice slice = {.down = trd_ruler_new(geometry, 0, trd_random_between(&random, 1, 20)),
                           .across = trd_ruler_new(geometry, 2, trd_random_between(&random, 1, 20)),
                           .first = sides[2] * trd_random_below(&random, (int32_t)sides[1])};
        assert_ok(trd_slice_sample(&slice, &problem, &layout, &pool, &error));
        for (int64_t at = 0; at < trd_slice_samples(&slice); at++) {
            const int64_t y = middle_of(&slice.down, at / slice.across.samples);
            const int64_t x = middle_of(&slice.across, at % slice.across.samples);
            assert_int_equal(slice.owner[at], owner[slice.first + y * geometry->stride[0] + x]);
        }
        toroid_grid_free(grid);
        trd_pool_free(&pool);
    }
}

/* Samples of 2x2 cells, of a grid of 2x6. */
static void expect_weights(toroid_grid *grid, const char *options, const double *expected)
{
    trd_pool pool = {0};
    trd_problem problem;
    problem_of(grid, options, &problem);
    trd_box whole = trd_whole_box(&problem.geometry);
    const trd_layout layout = {.kind = TRD_BY_BOXES, .parts = 1, .boxes = &whole};
    trd_slice slice = {.down = trd_ruler_new(&problem.geometry, 0, 1),
                       .across = trd_ruler_new(&problem.geometry, 1, 3)};
    assert_ok(trd_slice_sample(&slice, &problem, &layout, &pool, &error));
    assert_memory_equal(slice.weight, expected, 3 * sizeof *expected);
    toroid_grid_free(grid);
    trd_pool_free(&pool);
}

TEST(a_sample_is_the_mean_of_its_cells_or_a_hole)
{
    const uint8_t values[] = {1, 2, 0, 4, 0, 0, 3, 6, 0, 8, 0, 9};
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_UINT8, 2, (int64_t[]){2, 6}, NULL, &grid, &error));
    expect_weights(grid, "holes", (double[]){3, 6, TRD_HOLE});
}

TEST(a_sample_of_a_matrix_counts_its_entries)
{
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_from_entries(2, 6, 4, (int64_t[]){0, 1, 1, 0}, (int64_t[]){0, 1, 0, 5},
                                       &grid, &error));
    expect_weights(grid, "halo=0", (double[]){3, 0, 1});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_has_the_owner_of_its_middle_cell),
        cmocka_unit_test(a_sample_is_the_mean_of_its_cells_or_a_hole),
        cmocka_unit_test(a_sample_of_a_matrix_counts_its_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
