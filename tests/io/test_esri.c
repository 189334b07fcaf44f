#include "support/reading.h"

#define RASTER(text)                                                                               \
    save_text("grid.asc", "NCOLS 3\r\nnrows\t2\nxllcorner 0\nyllcorner 10\ncellsize 2\n" text)

TEST(the_header_gives_the_shape_wherever_lines_end)
{
    assert_reads(RASTER("1 2 3\n4 5 6\n"), "", "2x3: 1 2 3 4 5 6");
    assert_reads(RASTER(" 1 2\n\n3 4\n5,5 6"), "", "2x3: 1 2 3 4 5.5 6");
    assert_reads(save_text("table.csv", "ncols nrows\n1 2\n"), "", "1x2: 1 2");
}

TEST(no_data_makes_holes)
{
    assert_reads(RASTER("NODATA_value 255\n1 255 3\n-9999 5 6\n"), "", "2x3: 1 _ 3 -9999 5 6");
    assert_reads(RASTER("1 255 3\n-9999 5 6\n"), "", "2x3: 1 255 3 _ 5 6");
    assert_reads(RASTER("NODATA_value nan\n1 nan 3 4 5 6\n"), "", "2x3: 1 _ 3 4 5 6");
    assert_reads(RASTER("NODATA_value -3.4028234663853e+38\n1 -3.402823e+38 3 4 5 6\n"), "",
                 "2x3: 1 _ 3 4 5 6");
}

TEST(rows_run_from_north_to_south)
{
    toroid_grid *grid = grid_from(RASTER("1 2 3\n4 5 6\n"), "");
    const trd_source *source = &grid->source;
    assert_true(!source->ascends[0] && source->direction[0] == 'y' && source->direction[1] == 'x');
    assert_true(toroid_grid_coordinates(grid, 0)[0] == 13);
    assert_true(toroid_grid_coordinates(grid, 0)[1] == 11);
    assert_null(toroid_grid_coordinates(grid, 2));
    toroid_grid_free(grid);
    save_text("mask.asc", "ncols 3\nnrows 2\nxllcenter 1\nyllcenter 11\ncellsize 2\n0 1 1 1 1 1");
    assert_reads("grid.asc", "mask=mask.asc", "2x3: _ 2 3 4 5 6");
    save_text("mask.asc", "ncols 3\nnrows 2\nxllcenter 3\nyllcenter 11\ncellsize 2\n0 1 1 1 1 1");
    assert_refused("grid.asc", "mask=mask.asc", "coordinate x is 3");
}

TEST(faults_are_named)
{
    assert_refused(RASTER("1 2 3\n"), "", "cut short: nrows and ncols promise 2x3 values");
    assert_refused(RASTER("1 2 3\n4 5 6\n7\n"), "", "line 8: more follows");
    assert_refused(RASTER("1 2 3\n4 x 6\n"), "", "line 7: the ESRI grid has \"x\"");
    assert_refused(RASTER("NODATA_value"), "", "in place of a number");
    assert_refused(save_text("a", "ncols 3\n1 2 3\n"), "", "needs nrows");
    assert_refused(save_text("a", "ncols 900000\nnrows 900000\n1\n"), "", "cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_gives_the_shape_wherever_lines_end),
        cmocka_unit_test(no_data_makes_holes),
        cmocka_unit_test(rows_run_from_north_to_south),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
