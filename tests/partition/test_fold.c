/* The tripolar fold: its edges, the land test, and the tiles of the ocean codes. */
#include <string.h>

#include "partition/problem/tile_rule.h"
#include "support/check.h"

static toroid_status plan_for(const double *weights, int64_t rows, int64_t columns,
                              const char *words, toroid_plan **plan, toroid_error *error)
{
    toroid_grid *grid = NULL;
    toroid_options *options = options_of("%s", words);
    TRD_TRY(toroid_grid_borrow(weights, TOROID_DOUBLE, 2, (int64_t[]){rows, columns}, NULL, &grid,
                               error));
    toroid_status status = toroid_partition(grid, 0, options, plan, error);
    if (status == TOROID_OK) {
        status = toroid_partition_verify(*plan, grid, NULL, NULL, error);
    }
    toroid_options_free(options);
    toroid_grid_free(grid);
    return status;
}

TEST(a_grid_that_cannot_fold_is_refused)
{
    const double weights[] = {1, 1, 1, 1, 1, 1};
    toroid_plan *plan = NULL;
    assert_fails(plan_for(weights, 2, 3, "grid=1x1 periodic=0,1 fold=F", &plan, &error),
                 TOROID_BAD_INPUT, "needs an even number of cells along x");
    assert_fails(plan_for(weights, 3, 2, "grid=1x1 fold=T", &plan, &error), TOROID_BAD_INPUT,
                 "needs a periodic x");
    assert_fails(plan_for(weights, 3, 2, "grid=1x1 periodic=1,1 fold=F", &plan, &error),
                 TOROID_BAD_INPUT, "needs an open y");
    assert_fails(plan_for(weights, 1, 6, "grid=1x1 periodic=0,1 fold=T", &plan, &error),
                 TOROID_BAD_INPUT, "needs at least two rows");
}

/* A tile for each column. */
#define COLUMNS "holes periodic=0,1 grid=1x10 drop-land tiles=nemo "

/* The one cell of water is in column 2 of 2x10. */
static int64_t tiles_kept(int row, const char *words)
{
    double weights[2][10] = {{0}};
    toroid_plan *plan = NULL;
    int64_t parts = 0;
    weights[row][2] = 1;
    assert_ok(plan_for(*weights, 2, 10, words, &plan, &error));
    assert_ok(toroid_plan_get_length(plan, "parts", &parts, &error));
    toroid_plan_free(plan);
    return parts;
}

/* An F fold puts the last row above itself, and a T fold the last but one. */
TEST(land_is_dropped_only_where_the_fold_allows)
{
    for (int row = 0; row < 2; row++) {
        assert_int_equal(tiles_kept(row, COLUMNS "fold=none"), 3);
        assert_int_equal(tiles_kept(row, COLUMNS "fold=F"), row == 1 ? 6 : 3);
        assert_int_equal(tiles_kept(row, COLUMNS "fold=T"), row == 0 ? 6 : 3);
        assert_int_equal(tiles_kept(row, COLUMNS), 6);
    }
}

/* As Fortran holds it. */
TEST(a_grid_of_x_by_y_may_fold_too)
{
    for (int row = 0; row < 2; row++) {
        double weights[10][2] = {{0}};
        toroid_grid *grid = NULL;
        toroid_plan *plan = NULL;
        toroid_options *options = options_of("holes periodic=1,0 grid=10x1 drop-land tiles=nemo");
        weights[2][row] = 1;
        assert_ok(
            toroid_grid_borrow(weights, TOROID_DOUBLE, 2, (int64_t[]){10, 2}, NULL, &grid, &error));
        assert_ok(toroid_grid_set_axis(grid, 0, "x", 1, &error));
        assert_ok(toroid_grid_set_axis(grid, 1, "y", 1, &error));
        assert_ok(toroid_partition(grid, 0, options, &plan, &error));
        assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
        assert_true(number_in(plan, row == 1 ? "part_of_tile.6" : "part_of_tile.9") >= 0);
        assert_true(toroid_plan_has(plan, "parts.5") && !toroid_plan_has(plan, "parts.6"));
        toroid_plan_free(plan);
        toroid_options_free(options);
        toroid_grid_free(grid);
    }
}

/* Notes whether an image holds cell (2, 1). */
static void mark_image(void *context, const trd_box_image *image)
{
    const trd_box *box = &image->source;
    *(bool *)context |=
        box->low[0] <= 2 && 2 < box->high[0] && box->low[1] <= 1 && 1 < box->high[1];
}

TEST(boxes_and_marks_agree_on_what_is_near)
{
    trd_geometry geometry;
    assert_ok(trd_geometry_make(2, (int64_t[]){12, 3}, &geometry, &error));
    geometry.periodic[0] = true;
    trd_stencil stencil = trd_stencil_of(&geometry);
    trd_orient_stencil(NULL, "xy", &stencil);
    assert_true(stencil.may_fold);
    for (int32_t width = 0; width < 6; width++) {
        uint8_t marks[12][3] = {[2][1] = 1};
        trd_pool pool = {0};
        trd_widen_marks(&stencil, width, (uint8_t *)marks, &pool);
        trd_pool_free(&pool);
        for (int32_t x = 0; x < 12; x++) {
            for (int32_t y = 0; y < 3; y++) {
                bool near = false;
                trd_visit_near(&stencil, &(trd_box){{x, y}, {x + 1, y + 1}}, width, mark_image,
                               &near);
                assert_int_equal(near, marks[x][y]);
            }
        }
    }
}

TEST(a_plan_that_names_no_fold_has_none)
{
    static const char said[] = "\"fold\": \"none\",";
    const double weights[20] = {[12] = 1};
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    char *json = NULL;
    assert_ok(plan_for(weights, 2, 10, COLUMNS "fold=none", &plan, &error));
    assert_ok(toroid_plan_to_json(plan, &json, &error));
    toroid_plan_free(plan);
    char *place = strstr(json, said);
    assert_non_null(place);
    memset(place, ' ', sizeof said - 1);
    assert_ok(toroid_plan_from_json(json, &plan, &error));
    assert_ok(
        toroid_grid_borrow(weights, TOROID_DOUBLE, 2, (int64_t[]){2, 10}, NULL, &grid, &error));
    assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
    toroid_text_free(json);
    toroid_plan_free(plan);
    toroid_grid_free(grid);
}

static bool cuts_under(trd_tile_rule rule, trd_boundary fold, int axis, int32_t side, int32_t slabs,
                       int32_t *at)
{
    const trd_stencil stencil = {.geometry = {.axes = 2, .side = {side, side}},
                                 .boundary = {fold, TRD_PERIODIC}};
    return trd_rule_cuts(rule, &stencil, axis, slabs, at);
}

TEST(the_ocean_codes_cut_otherwise_under_a_fold)
{
    int32_t at[8];
    assert_true(cuts_under(TRD_TILES_NEMO, TRD_FOLD_F, 0, 18, 4, at));
    assert_memory_equal(at, ((int32_t[]){0, 5, 10, 15, 18}), 5 * sizeof *at);
    assert_true(cuts_under(TRD_TILES_NEMO, TRD_FOLD_F, 0, 11, 5, at));
    assert_memory_equal(at, ((int32_t[]){0, 3, 6, 8, 10, 11}), 6 * sizeof *at);
    assert_true(cuts_under(TRD_TILES_NEMO, TRD_FOLD_T, 0, 11, 5, at));
    assert_memory_equal(at, ((int32_t[]){0, 3, 5, 7, 9, 11}), 6 * sizeof *at);
    assert_false(cuts_under(TRD_TILES_NEMO, TRD_FOLD_T, 0, 4, 4, at));
    assert_true(cuts_under(TRD_TILES_NEMO, TRD_FOLD_F, 1, 18, 4, at));
    assert_memory_equal(at, ((int32_t[]){0, 5, 10, 14, 18}), 5 * sizeof *at);
    assert_true(cuts_under(TRD_TILES_FMS, TRD_FOLD_F, 1, 18, 4, at));
    assert_false(cuts_under(TRD_TILES_FMS, TRD_FOLD_F, 1, 8, 5, at));
    assert_true(cuts_under(TRD_TILES_FMS, TRD_FOLD_F, 0, 8, 5, at));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_that_cannot_fold_is_refused),
        cmocka_unit_test(land_is_dropped_only_where_the_fold_allows),
        cmocka_unit_test(a_grid_of_x_by_y_may_fold_too),
        cmocka_unit_test(boxes_and_marks_agree_on_what_is_near),
        cmocka_unit_test(a_plan_that_names_no_fold_has_none),
        cmocka_unit_test(the_ocean_codes_cut_otherwise_under_a_fold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
