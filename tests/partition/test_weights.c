#include "support/check.h"

TEST(depths_become_weights_and_holes)
{
    const int16_t depth[] = {-100, 0, -300, 20, -50, -1000};
    const double expected[] = {51, -1, 151, -1, 26, 501};
    double weights[6];
    toroid_grid *grid = NULL;
    toroid_options *options = options_of("cells=below:0 weight=1,0.5");
    assert_ok(toroid_grid_borrow(depth, TOROID_INT16, 2, (int64_t[]){2, 3}, NULL, &grid, &error));
    assert_ok(toroid_grid_weights(grid, options, weights, 6, &error));
    for (int cell = 0; cell < 6; cell++) {
        assert_true(weights[cell] == expected[cell]);
    }
    assert_fails(toroid_grid_weights(grid, options, weights, 5, &error), TOROID_BAD_INPUT,
                 "6 cells");
    assert_fails(toroid_grid_weights(grid, NULL, weights, 6, &error), TOROID_BAD_INPUT, "(0, 0)");
    toroid_options_free(options);
    toroid_grid_free(grid);
}

TEST(a_matrix_stays_sparse)
{
    const int64_t zero = 0;
    double weights[4];
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_from_entries(2, 2, 1, &zero, &zero, &grid, &error));
    assert_fails(toroid_grid_weights(grid, NULL, weights, 4, &error), TOROID_BAD_INPUT, "sparse");
    toroid_grid_free(grid);
}

TEST(an_option_that_a_borrowed_grid_cannot_follow_is_refused)
{
    static const char *const settings[] = {"mask=land.csv", "edge-weights=a,b", "variable=depth",
                                           "time=0",        "header=row",       "decimal=comma",
                                           "separator=tab", "bins=3x2"};
    const double values[6] = {1, 2, 3, 4, 5, 6};
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_DOUBLE, 2, (int64_t[]){2, 3}, NULL, &grid, &error));
    for (size_t at = 0; at < sizeof settings / sizeof *settings; at++) {
        toroid_options *options = options_of("cuts=0/0,1 %s", settings[at]);
        assert_fails(toroid_partition(grid, 2, options, &plan, &error), TOROID_BAD_INPUT,
                     "was not applied");
        assert_fails(toroid_score(grid, NULL, options, &plan, &error), TOROID_BAD_INPUT,
                     "was not applied");
        assert_fails(toroid_sweep(grid, (int64_t[]){2}, 1, options, &plan, &error),
                     TOROID_BAD_INPUT, "was not applied");
        toroid_options_free(options);
    }
    toroid_options *options = options_of("bins=2x3 domain=0:1");
    assert_ok(toroid_partition(grid, 2, options, &plan, &error));
    toroid_options_free(options);
    toroid_plan_free(plan);
    toroid_grid_free(grid);
}

TEST(points_keep_the_domain_in_which_they_were_counted)
{
    toroid_options *counted = options_of("bins=2 domain=0:1");
    toroid_options *other = options_of("bins=2 domain=0:2");
    toroid_grid *grid = NULL;
    double weights[2];
    assert_ok(toroid_grid_from_points((double[]){0.2, 0.7}, 2, 1, counted, &grid, &error));
    assert_ok(toroid_grid_weights(grid, counted, weights, 2, &error));
    assert_fails(toroid_grid_weights(grid, other, weights, 2, &error), TOROID_BAD_INPUT,
                 "another --domain");
    toroid_options_free(counted);
    toroid_options_free(other);
    toroid_grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_become_weights_and_holes), cmocka_unit_test(a_matrix_stays_sparse),
        cmocka_unit_test(an_option_that_a_borrowed_grid_cannot_follow_is_refused),
        cmocka_unit_test(points_keep_the_domain_in_which_they_were_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
