#include <string.h>

#include "support/reading.h"

#define MATRIX(text) save_text("matrix.mtx", "%%MatrixMarket matrix " text)

TEST(every_stored_entry_counts)
{
    assert_reads(MATRIX("coordinate pattern general\n2 3 2\n1 3\n2 1\n"), "", "2x3: 0,2 1,0");
    assert_reads(MATRIX("coordinate real general\n%\n\n2 3 2\n1 3 0\n2 1 -1.0D+03"), "",
                 "2x3: 0,2 1,0");
    assert_reads(MATRIX("coordinate complex general\n1 1 1\n1 1 2 3\n"), "", "1x1: 0,0");
    assert_reads(MATRIX("coordinate integer general\n9 9 0\n"), "", "9x9:");
    assert_reads(MATRIX("coordinate pattern general\n1000000000 1000000000 1\n1000000000 1\n"), "",
                 "1000000000x1000000000: 999999999,0");
}

TEST(symmetric_matrices_get_both_triangles)
{
    assert_reads(MATRIX("coordinate pattern symmetric\n3 3 2\n1 1\n3 2\n"), "", "3x3: 0,0 2,1 1,2");
    assert_reads(MATRIX("coordinate real skew-symmetric\n2 2 1\n2 1 5\n"), "", "2x2: 1,0 0,1");
    assert_reads(MATRIX("coordinate complex hermitian\n2 2 1\n2 1 5 1\n"), "", "2x2: 1,0 0,1");
}

TEST(repeated_entries_count_once_in_a_grid_and_add_up_in_traffic)
{
    assert_reads(MATRIX("coordinate real general\n3 3 4\n1 2 1\n3 3 1\n1 2 2\n2 1 4\n"), "",
                 "3x3: 0,1 2,2 1,0");
    assert_true(cost_on_a_line("matrix.mtx") == 7);
    assert_reads(MATRIX("coordinate pattern symmetric\n2 2 2\n2 1\n1 2\n"), "", "2x2: 1,0 0,1");
}

TEST(complex_traffic_is_its_modulus)
{
    assert_true(cost_on_a_line(MATRIX("coordinate complex general\n3 3 2\n1 3 -3 4\n1 2 0 1\n")) ==
                6);
    assert_true(cost_on_a_line(MATRIX("coordinate complex skew-symmetric\n3 3 1\n3 1 3 4\n")) ==
                10);
}

TEST(arrays_are_dense_and_run_down_the_columns)
{
    assert_reads(MATRIX("array real general\n2 3\n1\n2\n3\n4\n5\n6\n"), "", "2x3: 1 3 5 2 4 6");
    assert_reads(MATRIX("array integer symmetric\n2 2\n1\n2\n3\n"), "", "2x2: 1 2 2 3");
    assert_reads(MATRIX("array real skew-symmetric\n2 2\n4\n"), "", "2x2: 0 -4 4 0");
}

TEST(the_banner_and_the_entries_may_be_untidy)
{
    assert_reads(save_text("M.MTX", "\ufeff\r\n%%MATRIXMARKET\tMATRIX  Coordinate REAL General\r\n"
                                    " 2 2 1\r\n2.0e+00\t1\t1,5\r\n\r\n"),
                 "", "2x2: 1,0");
    assert_reads(MATRIX("coordinate\u00a0pattern general\n2,2,1,\n2,1,\n"), "", "2x2: 1,0");
}

TEST(faults_are_named_with_their_line)
{
    assert_refused(MATRIX("coordinate real lower\n"), "", "line 1: the Matrix Market banner has");
    assert_refused(MATRIX("coordinate real general\n"), "", "ends before the size");
    assert_refused(MATRIX("coordinate real general\n2 2\n"), "", "line 2: expected the numbers");
    assert_refused(MATRIX("coordinate real symmetric\n2 3 0\n"), "", "must be square");
    assert_refused(MATRIX("array complex general\n1 1\n1 2\n"), "", "real or integer");
    assert_refused(MATRIX("array real general\n2 1\n1 2\n"), "", "line 3: \"1 2\" is not one");
    assert_refused(MATRIX("coordinate pattern general\n2 2 1\n0 1\n"), "", "\"0\" is not a row");
    assert_refused(MATRIX("coordinate pattern general\n2 2 1\n1 3\n"), "", "column from 1 to 2");
    assert_refused(MATRIX("coordinate pattern general\n2 2 1\n1 1.5\n"), "", "is not a column");
    assert_refused(MATRIX("coordinate real general\n2 2 1\n1 1\n"), "", "expected 3 numbers");
    assert_refused(MATRIX("coordinate real general\n2 2 1\n1 1 x\n"), "", "\"x\" is not a number");
    assert_refused(MATRIX("coordinate pattern general\n2 2 1\n1 1\n2 2\n"), "", "line 4: more");
}

TEST(a_promise_is_not_trusted)
{
    assert_refused(MATRIX("coordinate pattern general\n2 2 2\n1 1\n"), "", "cut short");
    assert_refused(MATRIX("coordinate pattern general\n9 9 4000000000\n1 1\n"), "", "cut short");
    assert_refused(MATRIX("array real general\n1000000000 1000000000\n1\n"), "", "cut short");
}

TEST(a_stream_of_unknown_length_grows_as_it_comes)
{
    enum { COUNT = 150000 };
    trd_pool pool = {0};
    trd_text text = {.pool = &pool};
    trd_text_printf(&text, "%%%%MatrixMarket matrix coordinate pattern general\n%d 7 %d\n", COUNT,
                    COUNT);
    for (int at = 0; at < COUNT; at++) {
        trd_text_printf(&text, "%d %d\n", at + 1, at % 7 + 1);
    }
    toroid_grid *grid = grid_from(save_gzip("matrix.gz", text.bytes, text.length), "");
    assert_int_equal(grid->entries.count, COUNT);
    for (int at = 0; at < COUNT; at++) {
        assert_true(grid->entries.row[at] == at && grid->entries.column[at] == at % 7);
    }
    assert_refused(save_gzip("matrix.gz", text.bytes, text.length - (int)strlen("150000 4\n")), "",
                   "promises 150000 entries, but has 149999");
    toroid_grid_free(grid);
    trd_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_entries_count_once_in_a_grid_and_add_up_in_traffic),
        cmocka_unit_test(complex_traffic_is_its_modulus),
        cmocka_unit_test(every_stored_entry_counts),
        cmocka_unit_test(symmetric_matrices_get_both_triangles),
        cmocka_unit_test(arrays_are_dense_and_run_down_the_columns),
        cmocka_unit_test(the_banner_and_the_entries_may_be_untidy),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(a_promise_is_not_trusted),
        cmocka_unit_test(a_stream_of_unknown_length_grows_as_it_comes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
