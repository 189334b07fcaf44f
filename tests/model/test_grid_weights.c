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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(depths_become_weights_and_holes),
                                       cmocka_unit_test(a_matrix_stays_sparse)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
