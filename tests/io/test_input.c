#include <string.h>
#include <sys/stat.h>

#include "base/random.h"
#include "io/grid/npy.h"
#include "support/reading.h"

TEST(a_topology_weighs_one_and_takes_no_memory)
{
    assert_reads("mesh:2x2", "", "2x2: 1 1 1 1");
    toroid_grid *grid = grid_from("torus:100000x100000x3:1,0,1", "");
    assert_memory_equal(grid->geometry.periodic, ((bool[]){true, false, true}), 3 * sizeof(bool));
    assert_true(trd_grid_value(grid, grid->geometry.cells - 1) == 1);
    toroid_grid_free(grid);
    assert_refused("hypercube:7", "", "1 to 6 axes");
}

TEST(what_cannot_be_read_is_named)
{
    assert_refused("absent.csv", "", "absent.csv: cannot read it");
    assert_refused(".", "", "cannot read it");
    assert_refused(save_text("empty", ""), "", "empty: it is empty");
    assert_refused(save_text("a.npz", "PK\3\4"), "", "zip archive");
    assert_refused(save_bytes("binary", "\1\2\0\0\7", 5), "", "no text");
    assert_reads(save_text("a b \u00e9.NPY", "1,2"), "", "1x2: 1 2");
}

TEST(gzip_may_have_several_members_but_no_damage)
{
    trd_pool pool = {0};
    trd_text file = load_file(save_gzip("a.gz", "1,2\n", 4), &pool);
    const trd_text second = load_file(save_gzip("a.gz", "3,4\n", 4), &pool);
    const int64_t first_length = file.length;
    trd_text_append(&file, second.bytes, second.length);
    trd_text_append(&file, "\0\0\0", 3);
    assert_reads(save_bytes("a.gz", file.bytes, file.length), "", "2x2: 1 2 3 4");
    for (int64_t length = 2; length < first_length; length++) {
        assert_refused(save_bytes("a.gz", file.bytes, length), "", "cut short");
    }
    trd_text_append(&file, "5,6\n", 4);
    assert_refused(save_bytes("a.gz", file.bytes, file.length), "", "other bytes follow");
    file.bytes[first_length - 5] ^= 1; /* in the checksum */
    assert_refused(save_bytes("a.gz", file.bytes, file.length), "", "damaged");
    trd_pool_free(&pool);
}

TEST(every_reader_of_text_names_a_foreign_format)
{
    toroid_graph *graph = NULL;
    toroid_error error = {""};
    assert_int_equal(toroid_graph_read(save_text("a", "\xfd\x37zXZ"), NULL, &graph, &error),
                     TOROID_BAD_INPUT);
    assert_non_null(strstr(error.message, "compressed with xz"));
    assert_int_equal(toroid_graph_read(save_text("a", "MATLAB GRIB\n"), NULL, &graph, &error),
                     TOROID_OK);
    toroid_graph_free(graph);
    assert_refused(save_bytes("a", "GRIB\0\0\0\2", 8), "", "convert it to NetCDF");
}

TEST(utf16_needs_its_mark_and_may_be_long)
{
    assert_refused(save_bytes("a", "1\0,\0002\0", 6), "", "iconv -f UTF-16LE -t UTF-8");
    assert_refused(save_bytes("a", "\xff\xfe#\0\x3d\xd8\n\0", 8), "", "character at byte 4");
    trd_pool pool = {0};
    trd_text text = {.pool = &pool};
    trd_text_append(&text, "\xfe\xff\0#", 4);
    for (int at = 0; at < 100000; at++) {
        trd_text_append(&text, "\xd8\x3d\xde\x00\x20\xac", 6); /* a surrogate pair and a euro */
    }
    trd_text_append(&text, "\0\n\0007\0,\0008", 8);
    assert_reads(save_bytes("a", text.bytes, text.length), "", "1x2: 7 8");
    assert_reads(save_gzip("a", text.bytes, text.length), "", "1x2: 7 8");
    trd_pool_free(&pool);
}

TEST(standard_input_may_be_a_pipe)
{
    trd_pool pool = {0};
    const trd_text packed = load_file(save_gzip("a.gz", "1 2\n3 4", 7), &pool);
    feed_standard_input(packed.bytes, packed.length);
    assert_reads("-", "", "2x2: 1 2 3 4");
    feed_standard_input("1,2\n3", 5);
    assert_refused("-", "", "standard input: line 2");
    trd_pool_free(&pool);
}

TEST(an_endless_line_is_refused)
{
    enum { LENGTH = (64 << 20) + 1 };
    trd_pool pool = {0};
    char *line = memset(TRD_NEW(&pool, LENGTH, char), '1', LENGTH);
    assert_refused(save_bytes("long", line, LENGTH), "", "line 1 is longer than the limit");
    trd_pool_free(&pool);
}

TEST(the_name_given_to_an_axis_tells_its_direction)
{
    toroid_grid *grid = grid_from("mesh:2x2x2", "");
    assert_ok(toroid_grid_set_axis(grid, 0, "Lat", 1, &error));
    assert_ok(toroid_grid_set_axis(grid, 1, "longitude", 1, &error));
    assert_ok(toroid_grid_set_axis(grid, 2, "species", 1, &error));
    assert_memory_equal(grid->source.direction, "yx", 3);
    toroid_grid_free(grid);
}

TEST(a_mask_may_lie_beside_the_grid)
{
    assert_int_equal(mkdir("run", 0777), 0);
    save_text("run/grid.csv", "5,6\n7,8\n");
    save_text("run/wet.csv", "1,0\nnan,1\n");
    assert_reads("run/grid.csv", "mask=run/wet.csv", "2x2: 5 _ _ 8");
    assert_reads("run/grid.csv", "mask=wet.csv", "2x2: 5 _ _ 8");
    assert_reads("mesh:2x2", "mask=run/wet.csv", "2x2: 1 _ _ 1");
    assert_refused("mesh:2x3", "mask=run/wet.csv", "--mask: the mask is 2x2, but the grid is 2x3");
    assert_refused("run/grid.csv", "mask=dry.csv", "there is no file \"dry.csv\"");
}

TEST(edge_weights_go_to_their_axes)
{
    trd_pool pool = {0};
    save_text("east.csv", "5,6\n7,8\n");
    toroid_grid *grid = grid_from("torus:2x2", "edge-weights=,east.csv");
    assert_null(grid->edges[0]);
    assert_string_equal(grid_as_text(grid->edges[1], &pool), "2x2: 5 6 7 8");
    assert_string_equal(grid->edges[1]->source.path, "east.csv");
    assert_refused("torus:2x2", "edge-weights=east.csv", "each of the grid's 2 axes");
    assert_refused("torus:2x3", "edge-weights=east.csv,", "is 2x2, but the grid is 2x3");
    save_text("bad.csv", "5,6\n7,x\n");
    assert_refused("torus:2x2", "edge-weights=east.csv,bad.csv", "--edge-weights: bad.csv: line 2");
    toroid_grid_free(grid);
    trd_pool_free(&pool);
}

/* Gives a grid whose every cell can be read, or a refusal that names the file. */
static void check_survives(const char *bytes, int64_t length, const toroid_options *options)
{
    toroid_grid *grid = NULL;
    toroid_error error = {""};
    const toroid_status status =
        toroid_grid_read(save_bytes("damaged", bytes, length), options, &grid, &error);
    trd_pool pool = {0};
    if (status == TOROID_OK) {
        assert_non_null(grid_as_text(grid, &pool));
    } else {
        assert_int_equal(status, TOROID_BAD_INPUT);
        assert_true(grid == NULL && strncmp(error.message, "damaged: ", 9) == 0);
    }
    toroid_grid_free(grid);
    trd_pool_free(&pool);
}

TEST(damaged_files_never_crash_a_reader)
{
    static const char typos[] = "0123456789,,;;\t\t  \n\n\r\"\"'.-eD#%()x\xff";
    trd_pool pool = {0};
    const trd_geometry geometry = {.axes = 2, .side = {2, 2}, .cells = 4};
    assert_ok(trd_npy_write_int32("0", &geometry, (const int32_t[]){1, 2, 3, 4}, &error));
    const char *paths[] = {
        "0", save_text("1", "Title\n,x,y,z\n0,\"1,5\",2,\n1,3,4e1,NA # note\n"),
        save_text("2", "1,5;2.000;3\n4;5;6\n"),
        save_text("3", "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n1 1 .5\n3 2 1\n"),
        save_text("4", "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n")};
    toroid_options *options[] = {options_of("header=auto"), options_of("header=both"),
                                 options_of("bins=2x2 domain=0:99 decimal=comma")};
    trd_random random = trd_random_new(3, 0);
    for (int trial = 0; trial < 15000; trial++) {
        const trd_text file = load_file(paths[trial % TRD_COUNT(paths)], &pool);
        for (int edits = trd_random_between(&random, 1, 6); edits > 0; edits--) {
            file.bytes[trd_random_below(&random, (int32_t)file.length)] =
                typos[trd_random_below(&random, sizeof typos)];
        }
        const int64_t cut = trial % 4 == 0 ? trd_random_below(&random, (int32_t)file.length) : 0;
        check_survives(file.bytes, file.length - cut, options[trial % TRD_COUNT(options)]);
        trd_pool_free(&pool);
    }
    for (int at = 0; at < TRD_COUNT(options); at++) {
        toroid_options_free(options[at]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_topology_weighs_one_and_takes_no_memory),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(gzip_may_have_several_members_but_no_damage),
        cmocka_unit_test(every_reader_of_text_names_a_foreign_format),
        cmocka_unit_test(utf16_needs_its_mark_and_may_be_long),
        cmocka_unit_test(standard_input_may_be_a_pipe),
        cmocka_unit_test(an_endless_line_is_refused),
        cmocka_unit_test(the_name_given_to_an_axis_tells_its_direction),
        cmocka_unit_test(a_mask_may_lie_beside_the_grid),
        cmocka_unit_test(edge_weights_go_to_their_axes),
        cmocka_unit_test(damaged_files_never_crash_a_reader),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
