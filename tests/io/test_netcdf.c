#include "support/reading.h"

#ifdef TRD_HAVE_NETCDF

#include <math.h>
#include <netcdf.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/arithmetic.h"

#define NC(call) assert_int_equal((call), NC_NOERR)

static const int formats[] = {0, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4};
static const double counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

typedef struct draft {
    int file;
    int count;
    struct {
        int group;
        int id;
        const double *values;
        size_t sides[4];
    } variables[8];
} draft;

/* With the axes y and x, of 2 and 3 cells, and the axis o of 1. Each axis is named by a letter. */
static draft create(int format)
{
    draft d = {0};
    int id = 0;
    NC(nc_create("grid.nc", format, &d.file));
    NC(nc_def_dim(d.file, "y", 2, &id));
    NC(nc_def_dim(d.file, "x", 3, &id));
    NC(nc_def_dim(d.file, "o", 1, &id));
    return d;
}

/* An unlimited axis gets two records. */
static int add_to(draft *d, int group, const char *name, nc_type type, const char *axes,
                  const double *values)
{
    int ids[4];
    size_t *sides = d->variables[d->count].sides;
    for (int axis = 0; axes[axis] != '\0'; axis++) {
        NC(nc_inq_dimid(group, (const char[]){axes[axis], '\0'}, &ids[axis]));
        NC(nc_inq_dimlen(group, ids[axis], &sides[axis]));
        sides[axis] = sides[axis] > 0 ? sides[axis] : 2;
    }
    NC(nc_def_var(group, name, type, (int)strlen(axes), ids, &d->variables[d->count].id));
    d->variables[d->count].group = group;
    d->variables[d->count].values = values;
    return d->variables[d->count++].id;
}

static int add(draft *d, const char *name, nc_type type, const char *axes, const double *values)
{
    return add_to(d, d->file, name, type, axes, values);
}

static void add_records(const draft *d, const char *name)
{
    int id = 0;
    NC(nc_def_dim(d->file, name, NC_UNLIMITED, &id));
}

static void set_number(const draft *d, int id, const char *name, nc_type type, double value)
{
    NC(nc_put_att_double(d->file, id, name, type, 1, &value));
}

static void set_text(const draft *d, int id, const char *name, const char *text)
{
    NC(nc_put_att_text(d->file, id, name, strlen(text), text));
}

static const char *finish(const draft *d)
{
    NC(nc_enddef(d->file));
    for (int at = 0; at < d->count; at++) {
        if (d->variables[at].values != NULL) {
            NC(nc_put_vara_double(d->variables[at].group, d->variables[at].id, (size_t[4]){0},
                                  d->variables[at].sides, d->variables[at].values));
        }
    }
    NC(nc_close(d->file));
    return "grid.nc";
}

TEST(every_format_is_read_from_a_file_or_from_gzip)
{
    trd_pool pool = {0};
    for (int at = 0; at < TRD_COUNT(formats); at++) {
        draft d = create(formats[at]);
        add(&d, "depth", NC_SHORT, "oyox", counting);
        const trd_text file = load_file(finish(&d), &pool);
        assert_reads("grid.nc", "", "2x3: 1 2 3 4 5 6");
        assert_reads(save_gzip("grid.gz", file.bytes, file.length), "", "2x3: 1 2 3 4 5 6");
        assert_reads(save_bytes("a\\b#?.nc", file.bytes, file.length), "", "2x3: 1 2 3 4 5 6");
    }
    trd_pool_free(&pool);
}

TEST(a_file_cut_short_anywhere_is_refused)
{
    trd_pool pool = {0};
    for (int at = 0; at < 3 * TRD_COUNT(formats); at++) {
        draft d = create(formats[at / 3]);
        add_records(&d, "t");
        add(&d, "depth", NC_INT, "yx", counting);
        for (int extra = 0; extra < at % 3; extra++) {
            add(&d, extra == 0 ? "a" : "b", extra == 0 ? NC_BYTE : NC_INT, "tx", counting);
        }
        const trd_text file = load_file(finish(&d), &pool);
        assert_reads("grid.nc", "", "2x3: 1 2 3 4 5 6");
        const int step = formats[at / 3] == NC_NETCDF4 ? 499 : 1;
        for (int64_t length = file.length - 1; length >= 8; length -= step) {
            assert_refused(save_bytes("short.nc", file.bytes, length), "", "cut short");
        }
    }
    trd_pool_free(&pool);
}

TEST(missing_values_are_holes_and_packed_ones_are_unpacked)
{
    draft d = create(0);
    int id = add(&d, "packed", NC_SHORT, "yx", (const double[]){10, -1, 20, -2, 30, 0});
    set_number(&d, id, "_FillValue", NC_SHORT, -1);
    set_text(&d, id, "missing_value", "-2");
    set_number(&d, id, "scale_factor", NC_FLOAT, 0.1);
    set_number(&d, id, "add_offset", NC_FLOAT, 5);
    id = add(&d, "real", NC_FLOAT, "x", (const double[]){1e20, NAN, 3});
    set_number(&d, id, "_FillValue", NC_FLOAT, NAN);
    set_number(&d, id, "missing_value", NC_DOUBLE, 1e20);
    id = add(&d, "bytes", NC_BYTE, "x", (const double[]){-1, -2, 3});
    set_text(&d, id, "_Unsigned", "true");
    set_number(&d, id, "_FillValue", NC_BYTE, -1);
    add(&d, "unwritten", NC_FLOAT, "x", NULL);
    set_text(&d, add(&d, "bad", NC_INT, "x", counting), "scale_factor", "half");
    assert_reads(finish(&d), "", "2x3: 6 _ 7 _ 8 5");
    assert_reads("grid.nc", "variable=real", "3: _ _ 3");
    assert_reads("grid.nc", "variable=bytes", "3: _ 254 3");
    assert_reads("grid.nc", "variable=unwritten", "3: _ _ _");
    assert_refused("grid.nc", "variable=bad", "variable bad: its scale_factor");
}

TEST(values_outside_the_valid_range_are_holes)
{
    draft d = create(0);
    int id = add(&d, "stored", NC_SHORT, "yx", counting);
    NC(nc_put_att_double(d.file, id, "valid_range", NC_SHORT, 2, (const double[]){2, 5}));
    set_number(&d, id, "scale_factor", NC_FLOAT, 10);
    id = add(&d, "unpacked", NC_SHORT, "yx", counting);
    NC(nc_put_att_double(d.file, id, "valid_range", NC_FLOAT, 2, (const double[]){60, 80}));
    set_number(&d, id, "scale_factor", NC_FLOAT, -10);
    set_number(&d, id, "add_offset", NC_FLOAT, 100);
    id = add(&d, "real", NC_FLOAT, "x", (const double[]){0, 0.1, 3});
    set_number(&d, id, "valid_max", NC_DOUBLE, 0.1);
    set_number(&d, id, "scale_factor", NC_FLOAT, 10);
    id = add(&d, "bytes", NC_BYTE, "x", (const double[]){-1, -2, 3});
    set_text(&d, id, "_Unsigned", "true");
    NC(nc_put_att_double(d.file, id, "valid_range", NC_BYTE, 2, (const double[]){0, -2}));
    assert_reads(finish(&d), "variable=stored", "2x3: _ 20 30 40 50 _");
    assert_reads("grid.nc", "variable=unpacked", "2x3: _ 80 70 60 _ _");
    assert_reads("grid.nc", "variable=real", "3: 0 1 _");
    assert_reads("grid.nc", "variable=bytes", "3: _ 254 3");
}

TEST(a_time_step_must_be_chosen)
{
    draft d = create(0);
    add_records(&d, "t");
    add(&d, "ice", NC_DOUBLE, "tyx", counting);
    add(&d, "wet", NC_BYTE, "yx", (const double[]){1, 1, 0, 1, 1, 1});
    assert_refused(finish(&d), "variable=ice", "2 time steps; choose one with --time");
    assert_reads("grid.nc", "variable=ice time=0", "2x3: 1 2 3 4 5 6");
    assert_reads("grid.nc", "mask=wet time=-1", "2x3: 7 8 _ 10 11 12");
    assert_refused("grid.nc", "variable=ice time=2", "outside its time steps, 0 to 1");
    assert_refused("grid.nc", "variable=wet time=1", "no time axis");

    d = create(NC_NETCDF4);
    add_records(&d, "r");
    add(&d, "ice", NC_DOUBLE, "rx", counting);
    assert_reads(finish(&d), "", "2x3: 1 2 3 4 5 6");
    assert_reads("grid.nc", "time=1", "3: 4 5 6");
}

TEST(variables_are_found_in_groups_and_listed)
{
    draft d = create(NC_NETCDF4);
    int ocean = 0;
    int ice = 0;
    NC(nc_def_grp(d.file, "ocean", &ocean));
    NC(nc_def_grp(ocean, "ice", &ice));
    add_to(&d, ocean, "h", NC_UINT64, "yx", counting);
    add_to(&d, ice, "h", NC_INT, "yx", counting + 6);
    add_to(&d, ice, "wet", NC_UBYTE, "yx", (const double[]){0, 1, 1, 1, 1, 1});
    add(&d, "turned", NC_INT, "xy", counting);
    assert_refused(
        finish(&d), "",
        "--variable NAME: turned (3x2), ocean/h (2x3), ocean/ice/h (2x3), ocean/ice/wet");
    assert_refused("grid.nc", "variable=h", "name one in full: ocean/h (2x3), ocean/ice/h (2x3)");
    assert_refused("grid.nc", "variable=depth", "no variable \"depth\"; these could be the grid");
    assert_reads("grid.nc", "variable=/ocean/ice/h mask=wet", "2x3: _ 8 9 10 11 12");
    assert_reads("mesh:2x3", "mask=grid.nc:wet", "2x3: _ 1 1 1 1 1");
    assert_refused("mesh:2x3", "mask=grid.nc", "FILE:NAME");
    assert_refused("grid.nc", "variable=wet mask=dry", "no variable or file \"dry\"");
    assert_refused("grid.nc", "variable=wet mask=turned", "x is its axis 0, but the grid's axis 1");
    toroid_grid *grid = grid_from("grid.nc", "variable=wet edge-weights=ocean/h,ocean/ice/h");
    assert_true(trd_grid_value(grid->edges[0], 0) == 1 && trd_grid_value(grid->edges[1], 0) == 7);
    toroid_grid_free(grid);
}

static void check_wrap(const double *x, const char *attribute, const char *text, bool wraps)
{
    draft d = create(0);
    set_text(&d, add(&d, "y", NC_FLOAT, "y", (const double[]){10, -10}), "bounds", "y_bounds");
    add(&d, "y_bounds", NC_FLOAT, "yy", counting);
    set_text(&d, add(&d, "x", NC_FLOAT, "x", x), attribute, text);
    add(&d, "depth", NC_FLOAT, "yx", counting);
    toroid_grid *grid = grid_from(finish(&d), "");
    assert_string_equal(grid->source.description, "NetCDF variable depth (float32)");
    assert_string_equal(grid->source.axis_name[1], "x");
    assert_true(!grid->source.ascends[0] &&
                grid->source.ascends[1] == (remainder(x[1] - x[0], 360) > 0));
    assert_false(toroid_grid_may_wrap(grid, 0) || grid->geometry.periodic[1]);
    assert_int_equal(toroid_grid_may_wrap(grid, 1), wraps);
    toroid_grid_free(grid);
}

TEST(coordinates_tell_which_axes_may_wrap)
{
    check_wrap((const double[]){0, 120, 240}, "units", "degrees_east", true);
    check_wrap((const double[]){120, -120, 0}, "standard_name", "longitude", true);
    check_wrap((const double[]){0, 60, 120}, "units", "degrees_east", false);
    check_wrap((const double[]){0, 120, 240}, "units", "km", false);
    check_wrap(counting, "modulo", " ", true);
}

TEST(only_longitudes_that_go_round_once_may_wrap)
{
    static const char *const units[] = {"degree_east", "degree_E", "degrees_E ", "degreeE",
                                        "degreesE"};
    for (int at = 0; at < TRD_COUNT(units); at++) {
        check_wrap((const double[]){-120, 0, 120}, "units", units[at], true);
    }
    check_wrap((const double[]){0, 60, 120}, "modulo", "360", false);
    check_wrap((const double[]){240, 120, 0}, "units", "degrees_east", true);

    draft d = create(0);
    int id = 0;
    NC(nc_def_dim(d.file, "l", 5, &id));
    const double repeated[] = {-180, -90, 0, 90, 180};
    set_text(&d, add(&d, "l", NC_FLOAT, "l", repeated), "units", "degrees_east");
    add(&d, "depth", NC_FLOAT, "l", counting);
    toroid_grid *grid = grid_from(finish(&d), "");
    assert_false(toroid_grid_may_wrap(grid, 0));
    toroid_grid_free(grid);
}

TEST(bytes_and_shorts_are_unsigned_by_their_mark_or_their_range)
{
    draft d = create(0);
    const double bytes[] = {10, -56, -1};
    int id = add(&d, "wide", NC_BYTE, "x", bytes);
    NC(nc_put_att_double(d.file, id, "valid_range", NC_SHORT, 2, (const double[]){0, 255}));
    id = add(&d, "narrow", NC_BYTE, "x", bytes);
    NC(nc_put_att_double(d.file, id, "valid_range", NC_BYTE, 2, (const double[]){0, -2}));
    set_number(&d, add(&d, "signed", NC_BYTE, "x", bytes), "valid_max", NC_SHORT, 127);
    id = add(&d, "shorts", NC_SHORT, "x", (const double[]){1, NC_FILL_SHORT, -1});
    set_text(&d, id, "_Unsigned", "true");
    assert_reads(finish(&d), "variable=wide", "3: 10 200 255");
    assert_reads("grid.nc", "variable=narrow", "3: 10 200 _");
    assert_reads("grid.nc", "variable=signed", "3: 10 -56 -1");
    assert_reads("grid.nc", "variable=shorts", "3: 1 32769 65535");
}

TEST(an_enum_is_read_as_its_numbers_also_after_a_user_block)
{
    static const uint8_t values[] = {0, 1, 9, 1, 0, 1};
    draft d = create(NC_NETCDF4);
    nc_type kind = 0;
    NC(nc_def_enum(d.file, NC_UBYTE, "kind", &kind));
    NC(nc_insert_enum(d.file, kind, "land", &values[0]));
    NC(nc_insert_enum(d.file, kind, "sea", &values[1]));
    NC(nc_insert_enum(d.file, kind, "unknown", &values[2]));
    const int id = add(&d, "wet", kind, "yx", NULL);
    NC(nc_put_att(d.file, id, "_FillValue", kind, 1, &values[2]));
    NC(nc_put_var(d.file, id, values));
    NC(nc_redef(d.file));
    assert_reads(finish(&d), "", "2x3: 0 1 _ 1 0 1");
    trd_pool pool = {0};
    const trd_text file = load_file("grid.nc", &pool);
    for (int block = 512; block <= 16384; block *= 2) {
        char *moved = TRD_NEW(&pool, block + file.length, char);
        memcpy(moved + block, file.bytes, (size_t)file.length);
        assert_reads(save_bytes("moved.nc", moved, block + file.length), "", "2x3: 0 1 _ 1 0 1");
    }
    trd_pool_free(&pool);
}

TEST(no_spelling_of_latitude_is_taken_for_the_grid)
{
    static const char *const marks[][2] = {{"units", "degrees_N"}, {"units", "degree_north"},
                                           {"units", "degree_N"},  {"units", "degreeN"},
                                           {"units", "degreesN"},  {"standard_name", "latitude"}};
    for (int at = 0; at < TRD_COUNT(marks); at++) {
        draft d = create(0);
        set_text(&d, add(&d, "geolat", NC_FLOAT, "yx", counting + 6), marks[at][0], marks[at][1]);
        add(&d, "depth", NC_FLOAT, "yx", counting);
        assert_reads(finish(&d), "", "2x3: 1 2 3 4 5 6");
    }
}

TEST(gathering_is_refused_by_name)
{
    draft d = create(0);
    set_text(&d, add(&d, "x", NC_INT, "x", counting), "compress", "lat lon");
    add(&d, "work", NC_FLOAT, "x", counting);
    assert_refused(finish(&d), "", "CF gathering: its axis x only lists some cells of \"lat lon\"");
}

static const char *save_with_longitudes(const char *path, double first, double step)
{
    draft d = create(0);
    const double x[] = {first, first + step, first + 2 * step};
    set_text(&d, add(&d, "x", NC_FLOAT, "x", x), "units", "degrees_east");
    add(&d, "depth", NC_FLOAT, "yx", counting);
    assert_int_equal(rename(finish(&d), path), 0);
    return path;
}

TEST(a_mask_and_edge_weights_must_lie_on_the_grid)
{
    const char *all = "2x3: 1 2 3 4 5 6";
    const char *grid = save_with_longitudes("sea.nc", -30, 10);
    save_with_longitudes("turned.nc", 330, 10);
    save_with_longitudes("reversed.nc", -10, -10);
    save_with_longitudes("shifted.nc", -20, 10);
    save_with_longitudes("east.nc", -25, 10);
    save_with_longitudes("west.nc", -35, 10);
    assert_reads(grid, "mask=turned.nc", all);
    assert_refused(grid, "mask=reversed.nc",
                   "coordinate x is -10 at index 0 of axis 1, where the grid's is -30");
    assert_refused(grid, "mask=shifted.nc", "coordinate x is -20");
    assert_refused(grid, "mask=east.nc", "coordinate x is -25");
    assert_reads(grid, "edge-weights=turned.nc,east.nc", all);
    assert_refused(grid, "edge-weights=east.nc,", "coordinate x is -25");
    assert_refused(grid, "edge-weights=,west.nc", "coordinate x is -35");
}

TEST(missing_traffic_is_none)
{
    draft d = create(0);
    const double none = NC_FILL_FLOAT;
    const double sent[] = {none, 5, none, 5, none, 7, none, 7, none};
    add(&d, "sent", NC_FLOAT, "xx", sent);
    assert_true(cost_on_a_line(finish(&d)) == 24);
}

static toroid_status partition_file(const char *options, toroid_plan **plan, toroid_error *error)
{
    toroid_options *set = options_of("%s", options);
    toroid_grid *grid = grid_from("grid.nc", options);
    const toroid_status status = toroid_partition(grid, 1, set, plan, error);
    toroid_grid_free(grid);
    toroid_options_free(set);
    return status;
}

TEST(the_sea_is_not_sought_below_0_where_depth_is_positive_down)
{
    draft d = create(0);
    const double depths[] = {-5, 40, 30};
    const double heights[] = {0, -40, -30};
    set_text(&d, add(&d, "depth", NC_FLOAT, "x", depths), "positive", "down");
    set_text(&d, add(&d, "mislabelled", NC_FLOAT, "x", heights), "positive", "down");
    finish(&d);
    toroid_plan *plan = NULL;
    assert_fails(partition_file("variable=depth cells=below:0 weight=1", &plan, &error),
                 TOROID_BAD_INPUT, "the sea is --cells above:0");
    assert_ok(partition_file("variable=mislabelled cells=below:0 weight=1", &plan, &error));
    assert_true(number_in(plan, "problem.cells") == 2);
    toroid_plan_free(plan);
}

TEST(the_plan_records_the_direction_that_a_coordinate_marks)
{
    static const char *const marks[][3] = {{"axis", "X", "x"},
                                           {"units", "degreesE", "x"},
                                           {"standard_name", "projection_x_coordinate", "x"},
                                           {"positive", "down", "z"},
                                           {"units", "m", "y"}};
    for (int at = 0; at < TRD_COUNT(marks); at++) {
        draft d = create(0);
        set_text(&d, add(&d, "y", NC_FLOAT, "y", counting), marks[at][0], marks[at][1]);
        add(&d, "depth", NC_FLOAT, "y", counting);
        finish(&d);
        toroid_plan *plan = NULL;
        const char *direction = NULL;
        assert_ok(partition_file("", &plan, &error));
        assert_ok(toroid_plan_get_text(plan, "problem.axis_directions.0", &direction, &error));
        assert_string_equal(direction, marks[at][2]);
        toroid_plan_free(plan);
    }
}

/* libnetcdf would take this name for a URL, of a local file that is not there. */
TEST(a_name_is_never_a_url)
{
    trd_pool pool = {0};
    draft d = create(0);
    add(&d, "depth", NC_INT, "x", counting);
    const trd_text file = load_file(finish(&d), &pool);
    assert_int_equal(mkdir("file:", 0777), 0);
    assert_reads(save_bytes("file:///absent.nc", file.bytes, file.length), "", "3: 1 2 3");
    trd_pool_free(&pool);
}

static void *read_often(void *sum)
{
    for (int turn = 0; turn < 20; turn++) {
        toroid_grid *grid = NULL;
        if (toroid_grid_read("grid.nc", NULL, &grid, NULL) == TOROID_OK) {
            *(double *)sum += trd_grid_value(grid, 5);
        }
        toroid_grid_free(grid);
    }
    return NULL;
}

TEST(two_threads_may_read_at_once)
{
    draft d = create(NC_NETCDF4);
    add(&d, "depth", NC_INT, "yx", counting);
    finish(&d);
    double sums[2] = {0};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, read_often, &sums[0]), 0);
    read_often(&sums[1]);
    pthread_join(other, NULL);
    assert_true(sums[0] == 120 && sums[1] == 120);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_longitudes_that_go_round_once_may_wrap),
        cmocka_unit_test(bytes_and_shorts_are_unsigned_by_their_mark_or_their_range),
        cmocka_unit_test(an_enum_is_read_as_its_numbers_also_after_a_user_block),
        cmocka_unit_test(no_spelling_of_latitude_is_taken_for_the_grid),
        cmocka_unit_test(gathering_is_refused_by_name),
        cmocka_unit_test(a_mask_and_edge_weights_must_lie_on_the_grid),
        cmocka_unit_test(missing_traffic_is_none),
        cmocka_unit_test(the_sea_is_not_sought_below_0_where_depth_is_positive_down),
        cmocka_unit_test(the_plan_records_the_direction_that_a_coordinate_marks),
        cmocka_unit_test(every_format_is_read_from_a_file_or_from_gzip),
        cmocka_unit_test(a_file_cut_short_anywhere_is_refused),
        cmocka_unit_test(missing_values_are_holes_and_packed_ones_are_unpacked),
        cmocka_unit_test(values_outside_the_valid_range_are_holes),
        cmocka_unit_test(a_time_step_must_be_chosen),
        cmocka_unit_test(variables_are_found_in_groups_and_listed),
        cmocka_unit_test(coordinates_tell_which_axes_may_wrap),
        cmocka_unit_test(a_name_is_never_a_url),
        cmocka_unit_test(two_threads_may_read_at_once),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}

#else

TEST(a_netcdf_file_is_refused_with_advice)
{
    assert_refused(save_text("grid.nc", "CDF\1"), "", "install libnetcdf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_netcdf_file_is_refused_with_advice)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}

#endif
