#include "support/check.h"

#include <math.h>

#include "model/grid.h"

static toroid_grid *borrow(const void *values, toroid_type type, int64_t rows, int64_t columns,
                           const int64_t *strides)
{
    toroid_grid *grid = NULL;
    assert_ok(
        toroid_grid_borrow(values, type, 2, (int64_t[]){rows, columns}, strides, &grid, &error));
    return grid;
}

static void assert_values_then_free(toroid_grid *grid, int64_t cells, const double *expected)
{
    assert_int_equal(grid->geometry.cells, cells);
    const int32_t length = grid->geometry.row_length;
    for (int64_t cell = 0; cell < cells; cell++) {
        double row[8];
        trd_grid_row(grid, cell / length, row);
        assert_true(row[cell % length] == expected[cell]);
        assert_true(trd_grid_value(grid, cell) == expected[cell]);
    }
    toroid_grid_free(grid);
}

#define assert_type(name, type, extreme)                                                           \
    do {                                                                                           \
        const type pair[] = {1, (extreme)};                                                        \
        assert_values_then_free(borrow(pair, name, 1, 2, NULL), 2,                                 \
                                (double[]){1, (double)(extreme)});                                 \
    } while (0)

TEST(every_type_is_read)
{
    assert_type(TOROID_INT8, int8_t, INT8_MIN);
    assert_type(TOROID_UINT8, uint8_t, UINT8_MAX);
    assert_type(TOROID_INT16, int16_t, INT16_MIN);
    assert_type(TOROID_UINT16, uint16_t, UINT16_MAX);
    assert_type(TOROID_INT32, int32_t, INT32_MIN);
    assert_type(TOROID_UINT32, uint32_t, UINT32_MAX);
    assert_type(TOROID_INT64, int64_t, INT64_MIN);
    assert_type(TOROID_UINT64, uint64_t, UINT64_MAX);
    assert_type(TOROID_FLOAT, float, 0.1F);
    assert_type(TOROID_DOUBLE, double, 0.1);
}

TEST(strides_may_transpose_reverse_repeat_and_misalign)
{
    const int16_t values[] = {0, 1, 2, 3, 4, 5};
    assert_values_then_free(borrow(values, TOROID_INT16, 2, 3, (int64_t[]){2, 4}), 6,
                            (double[]){0, 2, 4, 1, 3, 5});
    assert_values_then_free(borrow(values + 5, TOROID_INT16, 2, 3, (int64_t[]){-6, -2}), 6,
                            (double[]){5, 4, 3, 2, 1, 0});
    assert_values_then_free(borrow(values, TOROID_INT16, 2, 2, (int64_t[]){0, 2}), 4,
                            (double[]){0, 1, 0, 1});
    const _Alignas(2) unsigned char packed[] = {0, 1, 1, 0, 2, 2};
    assert_values_then_free(borrow(packed + 1, TOROID_INT16, 1, 2, (int64_t[]){0, 3}), 2,
                            (double[]){0x101, 0x202});
}

static void assert_refused(toroid_type type, int32_t axes, int64_t side, const char *words)
{
    const int64_t sides[] = {side, side, side, side, side, side, side};
    toroid_grid *grid = NULL;
    assert_fails(toroid_grid_borrow(sides, type, axes, sides, NULL, &grid, &error),
                 TOROID_BAD_INPUT, words);
    assert_null(grid);
}

TEST(an_impossible_array_is_refused)
{
    assert_refused(0, 1, 1, "no toroid_type");
    assert_refused(TOROID_DOUBLE + 1, 1, 1, "no toroid_type");
    assert_refused(TOROID_INT8, 0, 1, "1 to 6 axes");
    assert_refused(TOROID_INT8, 7, 1, "1 to 6 axes");
    assert_refused(TOROID_INT8, 1, 0, "axis 0 has 0 cells");
    assert_refused(TOROID_INT8, 3, 1000000000, "cells");
}

TEST(a_matrix_copies_and_checks_its_entries)
{
    int64_t row[] = {0, 2};
    const int64_t column[] = {4, 1};
    toroid_grid *grid = NULL;
    assert_fails(toroid_grid_from_entries(3, 4, 2, row, column, &grid, &error), TOROID_BAD_INPUT,
                 "entry 0 at (0, 4)");
    assert_null(grid);
    assert_ok(toroid_grid_from_entries(3, 5, 2, row, column, &grid, &error));
    row[1] = 0;
    assert_true(grid->sparse && grid->entries.row[1] == 2 && grid->entries.column[1] == 1);
    assert_int_equal(toroid_grid_side(grid, 1), 5);
    assert_int_equal(toroid_grid_side(grid, 2), 0);
    assert_fails(toroid_grid_set_mask(grid, grid, &error), TOROID_BAD_INPUT, "sparse");
    toroid_grid_free(grid);
}

TEST(masks_add_up_and_must_fit)
{
    const double values[] = {1, 1, 1, 0};
    const double flags[] = {0, NAN, -1, 2};
    toroid_grid *grid = borrow(values, TOROID_DOUBLE, 2, 2, NULL);
    toroid_grid *mask = borrow(flags, TOROID_DOUBLE, 2, 2, NULL);
    toroid_grid *flat = borrow(flags, TOROID_DOUBLE, 1, 4, NULL);
    assert_fails(toroid_grid_set_mask(grid, flat, &error), TOROID_BAD_INPUT, "is 1x4");
    assert_fails(toroid_grid_set_edge_weights(grid, 2, mask, &error), TOROID_BAD_INPUT, "axis 2");
    assert_ok(toroid_grid_set_mask(grid, mask, &error));
    assert_memory_equal(grid->absent, ((uint8_t[]){TRD_MASKED, TRD_MASKED, 0, 0}), 4);
    assert_ok(toroid_grid_set_mask(grid, grid, &error));
    assert_memory_equal(grid->absent, ((uint8_t[]){TRD_MASKED, TRD_MASKED, 0, TRD_MASKED}), 4);
    toroid_grid_free(grid);
    toroid_grid_free(mask);
    toroid_grid_free(flat);
}

TEST(an_axis_takes_a_clean_copy_of_its_name)
{
    const double values[] = {1, 1, 1, 0};
    char name[] = "lat\n";
    toroid_grid *grid = borrow(values, TOROID_DOUBLE, 2, 2, NULL);
    assert_ok(toroid_grid_set_axis(grid, 1, name, 1, &error));
    name[0] = 'c';
    assert_string_equal(grid->source.axis_name[1], "lat?");
    assert_true(grid->source.ascends[1] && !grid->source.ascends[0]);
    assert_fails(toroid_grid_set_axis(grid, 2, name, 0, &error), TOROID_BAD_INPUT, "axis 2");
    assert_fails(toroid_grid_set_axis(grid, 0, NULL, 0, &error), TOROID_BAD_INPUT, "NULL");
    toroid_grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read),
        cmocka_unit_test(strides_may_transpose_reverse_repeat_and_misalign),
        cmocka_unit_test(an_impossible_array_is_refused),
        cmocka_unit_test(a_matrix_copies_and_checks_its_entries),
        cmocka_unit_test(masks_add_up_and_must_fit),
        cmocka_unit_test(an_axis_takes_a_clean_copy_of_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
