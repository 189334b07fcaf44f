#include <stdio.h>
#include <string.h>

#include "base/arithmetic.h"
#include "io/grid/npy.h"
#include "support/reading.h"

static const char *save_with_header(int version, const char *header, const void *data, int length)
{
    trd_pool pool = {0};
    trd_text file = {.pool = &pool};
    const char size[4] = {(char)strlen(header)};
    trd_text_printf(&file, "\x93NUMPY%c%c", version, 0);
    trd_text_append(&file, size, version == 1 ? 2 : 4);
    trd_text_put(&file, header);
    trd_text_append(&file, data, length);
    save_bytes("array.npy", file.bytes, file.length);
    trd_pool_free(&pool);
    return "array.npy";
}

static const char *save_array(const char *type, const char *shape, const void *data, int length)
{
    char header[200];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n",
             type, shape);
    return save_with_header(1, header, data, length);
}

TEST(every_type_is_read_in_both_byte_orders)
{
    static const struct {
        const char *code;
        uint64_t bits;
        const char *expected;
    } types[] = {{"b1", 1, "1: 1"},
                 {"b1", 0xff, "1: 1"},
                 {"i1", 0xfe, "1: -2"},
                 {"u1", 0xfe, "1: 254"},
                 {"i2", 0xfffe, "1: -2"},
                 {"u2", 0xfffe, "1: 65534"},
                 {"i4", 0xfffffffe, "1: -2"},
                 {"u4", 0xfffffffe, "1: 4294967294"},
                 {"i8", UINT64_MAX - 1, "1: -2"},
                 {"u8", UINT64_MAX - 1, "1: 1.8446744073709552e+19"},
                 {"f2", 0xc100, "1: -2.5"},
                 {"f2", 0x7bff, "1: 65504"},
                 {"f2", 0x0200, "1: 3.0517578125e-05"},
                 {"f2", 0x7c00, "1: inf"},
                 {"f2", 0x7e00, "1: nan"},
                 {"f4", 0xc0200000, "1: -2.5"},
                 {"f8", 0xc004000000000000, "1: -2.5"}};
    for (int at = 0; at < 2 * TRD_COUNT(types); at++) {
        const bool big = at % 2;
        const char *code = types[at / 2].code;
        const int size = code[1] - '0';
        unsigned char bytes[8];
        for (int place = 0; place < size; place++) {
            bytes[big ? size - 1 - place : place] =
                (unsigned char)(types[at / 2].bits >> 8 * place);
        }
        const char type[] = {big ? '>' : '<', code[0], code[1], '\0'};
        assert_reads(save_array(type, "1,", bytes, size), "", types[at / 2].expected);
    }
}

TEST(orders_versions_and_short_axes)
{
    for (int version = 1; version <= 3; version++) {
        save_with_header(version, "{\"shape\":(2L,1L,3L),\"fortran_order\":True,\"descr\":\"|u1\"}",
                         "\1\2\3\4\5\6", 6);
        assert_reads("array.npy", "", "2x1x3: 1 3 5 2 4 6");
    }
    assert_reads(save_array("|u1", "2, 3", "\1\2\3\4\5\6", 6), "", "2x3: 1 2 3 4 5 6");
}

TEST(what_is_no_grid_is_refused)
{
    assert_refused(save_array("<c8", "1,", "12345678", 8), "", "complex");
    assert_refused(save_array("|O", "1,", "", 0), "", "dtype \"|O\"");
    assert_refused(save_with_header(1, "{'descr': [('x', '<f8')]}", "", 0), "", "records");
    assert_refused(save_with_header(1, "{'descr': '<f8'}", "", 0), "", "lacks");
    assert_refused(save_with_header(4, "{}", "", 0), "", "version 4");
    assert_refused(save_array("|u1", "", "1", 1), "", "1 to 6 axes, not 0");
    assert_refused(save_array("|u1", "1,1,1,1,1,1,1", "1", 1), "", "not 7");
    assert_refused(save_array("|u1", "3, 0", "", 0), "", "axis 1 has 0 cells");
    assert_refused(save_array("|u1", "-1,", "", 0), "", "damaged");
    assert_refused(save_array("|u1", "2,", "123", 3), "", "more bytes follow");
}

TEST(a_promise_is_not_trusted)
{
    static const char data[9000];
    trd_pool pool = {0};
    save_array("<f8", "1000000, 1000000", data, sizeof data);
    assert_refused("array.npy", "", "cut short");
    trd_text file = load_file("array.npy", &pool);
    assert_refused(save_gzip("array.gz", file.bytes, file.length), "", "gzip cannot hold");
    file = load_file(save_array("<f8", "100, 100", data, sizeof data), &pool);
    assert_refused(save_gzip("array.gz", file.bytes, file.length), "", "only 9000 follow");
    assert_refused(save_array("<f8", "1000000000, 1000000000, 9", "", 0), "", "no file holds");
    trd_pool_free(&pool);
}

TEST(what_is_written_reads_back)
{
    enum { CELLS = 300 * 1 * 500 };
    trd_pool pool = {0};
    int32_t *values = TRD_NEW(&pool, CELLS, int32_t);
    for (int cell = 0; cell < CELLS; cell++) {
        values[cell] = cell - 1;
    }
    trd_geometry geometry;
    assert_ok(trd_geometry_make(3, (const int64_t[]){300, 1, 500}, &geometry, &error));
    assert_ok(trd_npy_write_int32("owners.npy", &geometry, values, &error));
    const trd_text file = load_file("owners.npy", &pool);
    assert_int_equal(file.length, 128 + sizeof *values * CELLS);
    assert_int_equal(file.bytes[127], '\n');
    const char *paths[] = {"owners.npy", save_gzip("owners.gz", file.bytes, file.length)};
    for (int at = 0; at < TRD_COUNT(paths); at++) {
        toroid_grid *grid = grid_from(paths[at], "");
        assert_true(trd_same_sides(&grid->geometry, &geometry));
        assert_memory_equal(grid->values.data, values, sizeof *values * CELLS);
        toroid_grid_free(grid);
    }
    trd_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_is_read_in_both_byte_orders),
        cmocka_unit_test(orders_versions_and_short_axes),
        cmocka_unit_test(what_is_no_grid_is_refused),
        cmocka_unit_test(a_promise_is_not_trusted),
        cmocka_unit_test(what_is_written_reads_back),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
