#include <math.h>

#include "io/grid/npy.h"
#include "model/domain.h"
#include "support/reading.h"

#define POINTS(text) save_text("points.csv", (text))

TEST(bins_hold_their_lower_edge)
{
    toroid_options *options = options_of("bins=49x4 domain=0:49,-1:1 periodic=0,1");
    trd_domain domain;
    assert_ok(trd_domain_of_points(options, trd_option_list(options, TRD_OPTION_DOMAIN), 2, &domain,
                                   &error));
    for (int edge = 0; edge < 49; edge++) {
        assert_int_equal(trd_domain_bin(&domain, 0, edge), edge);
    }
    assert_int_equal(trd_domain_bin(&domain, 0, 49), 48);
    assert_int_equal(trd_domain_bin(&domain, 0, nextafter(49, 50)), -1);
    assert_int_equal(trd_domain_bin(&domain, 0, -1e-300), -1);
    assert_int_equal(trd_domain_bin(&domain, 1, 1), 0);
    assert_int_equal(trd_domain_bin(&domain, 1, nextafter(1, 0)), 3);
    assert_int_equal(trd_domain_bin(&domain, 1, nextafter(-1, -2)), 3);
    assert_int_equal(trd_domain_bin(&domain, 1, -7.75), 2);
    assert_int_equal(trd_domain_bin(&domain, 1, NAN), -1);
    assert_int_equal(trd_domain_bin(&domain, 1, INFINITY), -1);
    toroid_options_free(options);
}

TEST(points_in_memory_are_counted)
{
    const double points[][2] = {{0.5, 0.5}, {0.9, 0.1}, {1.5, 2.5}, {0.5, 4.5}};
    toroid_options *options = options_of("bins=2x3 domain=0:2,0:3");
    toroid_grid *grid = NULL;
    assert_fails(toroid_grid_from_points(points[0], 4, 2, options, &grid, &error), TOROID_BAD_INPUT,
                 "point 3: coordinate 1 is 4.5, outside");
    assert_null(grid);
    assert_fails(toroid_grid_from_points(points[0], 4, 2, NULL, &grid, &error), TOROID_BAD_INPUT,
                 "--bins");
    assert_ok(toroid_options_set(options, "periodic", "0,1", &error));
    assert_ok(toroid_grid_from_points(points[0], 4, 2, options, &grid, &error));
    assert_string_equal(grid_as_text(grid, &grid->pool), "2x3: 2 1 0 0 0 1");
    toroid_grid_free(grid);
    toroid_options_free(options);
}

TEST(files_of_positions_are_counted)
{
    const char *bins = "bins=2x2 domain=0:4";
    assert_reads(POINTS("0 3\n1 3\n2 0\n"), bins, "2x2: 0 2 1 0");
    assert_reads(POINTS("id,X,kind,Y\n1,0,O,3\n2,1,H,3\n3,2,H,0\n"), bins, "2x2: 0 2 1 0");
    assert_reads(POINTS("O 0 3\nH 1 3\nH 2 0\n"), bins, "2x2: 0 2 1 0");
    assert_reads(POINTS("# y, x\n3 0\n3 1\n0 2\n"), bins, "2x2: 0 2 1 0");
    assert_reads(POINTS("# y x\n3,0\n3,1\n0,2\n"), bins, "2x2: 0 2 1 0");
    assert_refused(POINTS("atom,x\n0,3\n1,3\n"), bins, "\"atom\" is no coordinate");
    assert_refused(POINTS("0,1\n0.5,3.0\n2.5,0.5\n"), bins, "line 1: it could number the columns");
    assert_reads("points.csv", "bins=2x2 domain=0:4 header=row", "2x2: 0 1 1 0");
    trd_geometry geometry = {.axes = 2, .side = {3, 2}, .cells = 6};
    assert_ok(trd_npy_write_int32("p.npy", &geometry, (const int32_t[]){0, 3, 1, 3, 2, 0}, &error));
    assert_reads("p.npy", bins, "2x2: 0 2 1 0");
    geometry = (trd_geometry){.axes = 1, .side = {3}, .cells = 3};
    assert_ok(trd_npy_write_int32("p.npy", &geometry, (const int32_t[]){0, 3, 4}, &error));
    assert_reads("p.npy", "bins=2 domain=0:4", "2: 1 2");
}

TEST(the_domain_must_be_stated_and_sound)
{
    assert_refused(POINTS("0.5,3\n1,-2\n"), "bins=2x2", "the points span 0.5:1,-2:3");
    assert_refused("points.csv", "bins=2x2 domain=0:1,2", "one LOW:HIGH");
    assert_refused("points.csv", "bins=2x2 domain=0:1,2:2", "axis 1 runs from 2 to 2");
    assert_refused("points.csv", "bins=2x2 domain=-9:9 periodic=1", "each of the 2 axes");
    assert_refused("points.csv", "bins=2x2x2 domain=-9:9", "but the row has 2 coordinates");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bins_hold_their_lower_edge),
        cmocka_unit_test(points_in_memory_are_counted),
        cmocka_unit_test(files_of_positions_are_counted),
        cmocka_unit_test(the_domain_must_be_stated_and_sound),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
