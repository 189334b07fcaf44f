#include "base/arithmetic.h"
#include "support/reading.h"

#define TABLE(text) save_text("table.csv", (text))

static const char *const clean = "2x3: 1.5 2 3000 4 5.25 6";

TEST(tables_as_people_save_them_give_the_same_grid)
{
    static const char *const forms[] = {
        "1.5,2,3000\n4,5.25,6\n",
        "1.5,2,3000\r\n4,5.25,6\r\n",
        "1.5,2,3000\r4,5.25,6",
        "\ufeff1.5,2,3000\n4,5.25,6\n\x1a",
        "1.5\t2\t3000\n4\t5.25\t6\n",
        "  1.5   2 3000  \n\t4 5.25\t6\n",
        "1.5;2;3000\n4;5.25;6\n",
        "1.5|2|3000\n4|5.25|6\n",
        "1.5,\t2, 3000\n4 , 5.25 ,6\n",
        "1,5;2;3.000\n4;5,25;6\n",
        "1,5 2 3000\n4 5,25 6\n",
        "\"1,5\",2,3000\n4,\"5,25\",6\n",
        "\"1.5\",\"2\",\"3,000\"\n'4','5.25',' 6 '\n",
        "# depth\n% in m\n1.5,2,3000 # north, west\n! next\n// row\n4,5.25,6\n",
        "Depth map, 12 May 2024\n\n1.5,2,3000\n4,5.25,6\n",
        "2024 survey of the bay\nYear 2024\n1.5 2 3000\n4 5.25 6\n",
        "sep=;\nRows;2;\n;;\n1.5;2;3000\n4;5.25;6\n",
        "a,b,c\nm,m,m\n1.5,2,3000\n4,5.25,6\n",
        "\"one, two\",\"a \"\"b\"\"\",c\n1.5,2,3000\n4,5.25,6\n",
        "row 1,1.5,2,3000\nrow 2,4,5.25,6\n",
        "name,a,b,c\n10N,1.5,2,3000\n20N,4,5.25,6\n",
        ",10,20,30\nnorth,1.5,2,3000\nsouth,4,5.25,6\n",
        ",0,1,2\n0,1.5,2,3000\n1,4,5.25,6\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,3000\n\"2\",4,5.25,6\n",
        "V1 V2 V3\n1 1.5 2 3000\n2 4 5.25 6\n",
        ",0,1,2\n7,1.5,2,3000\n3,4,5.25,6\n",
        "a b c\n--- --- ---\n1.5 2 3000\n4 5.25 6\n",
        ",1.5,2,3000\n,4,5.25,6\n",
        "\n1.5,2,3000\n\n  \n,,\n4,5.25,6\n,,\n",
        "1.5,2,3000,\n4,5.25,6,,\n",
        "0.15D+01 2.0d0 3.0E+03\n+4 525e-2 6.\n",
        "```csv\n1.5,2,3000\n4,5.25,6\n```\n"};
    for (int at = 0; at < TRD_COUNT(forms); at++) {
        assert_reads(TABLE(forms[at]), "", clean);
    }
}

TEST(utf16_is_read_in_both_orders)
{
    static const uint16_t text[] = u"\ufeffa\t\u0a0d\tc\r\n1.5\t2\t3\u00a0000\r\n4\t5.25\t6\r\n";
    const int length = 2 * (TRD_COUNT(text) - 1);
    for (int big = 0; big < 2; big++) {
        unsigned char bytes[sizeof text];
        for (int at = 0; at < length; at++) {
            bytes[at] = (unsigned char)(text[at / 2] >> (at % 2 != big ? 8 : 0));
        }
        assert_reads(save_bytes("wide.txt", bytes, length), "", clean);
        assert_refused(save_bytes("wide.txt", bytes, length - 1), "", "half a UTF-16 character");
    }
}

TEST(one_row_or_column_keeps_both_axes)
{
    assert_reads(TABLE("3\n-1\n0\n"), "", "3x1: 3 -1 0");
    assert_reads(TABLE("owner\n0\n1\n2\n3\n"), "", "4x1: 0 1 2 3");
    assert_reads(TABLE("0,1,2,3"), "", "1x4: 0 1 2 3");
    assert_reads(TABLE("7"), "", "1x1: 7");
}

TEST(missing_values_keep_their_place)
{
    assert_reads(TABLE("1,,3\nNA,5,nan\n"), "", "2x3: 1 nan 3 nan 5 nan");
    assert_reads(TABLE("#N/A,2\n3,4\n"), "", "2x2: nan 2 3 4");
    assert_reads(TABLE("nan nan\n3 4\n"), "", "2x2: nan nan 3 4");
    assert_reads(TABLE(",1,,3,\n,4,5,6,\n"), "", "2x5: nan 1 nan 3 nan nan 4 5 6 nan");
    assert_reads(TABLE("a,b,c\n1,2,\n4,5,\n"), "", "2x3: 1 2 nan 4 5 nan");
    assert_reads(TABLE("\"\"\n1\n\"\"\n2\n"), "", "4x1: nan 1 nan 2");
    assert_reads(TABLE(",1\n1,1\n1,1\n"), "", "3x2: nan 1 1 1 1 1");
    assert_reads(TABLE(",1,\n1,1,1\n"), "", "2x3: nan 1 nan 1 1 1");
    assert_refused(TABLE("1,,3\n,,\n4,5,6\n"), "", "line 2 has only separators");
}

TEST(doubtful_labels_are_refused_until_the_option_settles_them)
{
    assert_refused(TABLE("0,1,2\n5,5,7\n"), "", "--header row");
    assert_reads("table.csv", "header=row", "1x3: 5 5 7");
    assert_reads("table.csv", "header=none", "2x3: 0 1 2 5 5 7");
    assert_refused(TABLE("id,a\n1,8\n2,6\n3,9\n"), "", "--header both");
    assert_reads("table.csv", "header=both", "3x1: 8 6 9");
    assert_reads("table.csv", "header=row", "3x2: 1 8 2 6 3 9");
    assert_refused("table.csv", "header=none", "line 1, field 1");
    assert_refused(TABLE("lat/lon,10,20\n-5,1,2\n5,3,4\n"), "", "--header both");
    assert_reads("table.csv", "header=both", "2x2: 1 2 3 4");
    assert_refused(TABLE(",10,20\n-5,1,2\n5,3,4\n"), "", "--header both");
    assert_reads(TABLE("10,1,2\n20,3,4\n"), "header=column", "2x2: 1 2 3 4");
    assert_refused(TABLE(",,a,b\nn,0,5,3\ns,0,1,4\n"), "", "line 1: it seems to head several");
    assert_refused(TABLE(",,0,1,2\n0,0,5,3,1\n0,1,1,4,1\n"), "", "several columns of labels");
    assert_refused(TABLE("a,1,2\nb,3,4\nTotal,4,6\n"), "", "line 3: the row \"Total\"");
    assert_reads(TABLE("0,1,2\n3,4,5\n"), "", "2x3: 0 1 2 3 4 5");
    assert_reads(TABLE("1,2,3\n3,2,1\n"), "", "2x3: 1 2 3 3 2 1");
}

TEST(doubtful_marks_are_refused_until_the_option_settles_them)
{
    assert_refused(TABLE("5;6\n1,234;7\n"), "", "line 2: \"1,234\" could be");
    assert_reads("table.csv", "decimal=comma", "2x2: 5 6 1.234 7");
    assert_reads("table.csv", "decimal=point", "2x2: 5 6 1234 7");
    assert_refused(TABLE("5;6\n1.234;7\n"), "", "--decimal");
    assert_reads(TABLE("5,6\n1.234,7\n"), "", "2x2: 5 6 1.234 7");
    assert_reads(TABLE("1,234;0,5\n"), "", "1x2: 1.234 0.5");
    assert_refused(TABLE("1.234;0,5\n"), "", "--decimal");
    assert_refused(TABLE("1,5;2\n2.5;3\n"), "", "line 2: \"2.5\" does not fit the decimal comma");
    assert_refused(TABLE("1,5\n2\n3,25\n"), "", "--decimal comma");
    assert_reads("table.csv", "decimal=comma", "3x1: 1.5 2 3.25");
}

TEST(a_mistake_is_never_taken_for_a_title_or_a_comment)
{
    assert_refused(TABLE("1,x,3\n4,5,6\n"), "", "table.csv: line 1, field 2: \"x\"");
    assert_refused(TABLE("x,2,3\n4,5,6\n"), "", "line 1, field 1");
    assert_refused(TABLE("1,2\n4,5,6\n7,8,9\n"), "", "line 1 has 2 fields, but line 2 has 3");
    assert_refused(TABLE("1,2,3\n4,5,6\n7,8"), "", "line 3 has 2 fields");
    assert_refused(TABLE("a,1\nb,5,6\nc,8,9\n"), "", "line 1: \"a,1\" could be a title");
    assert_refused(TABLE("1 2 3\n4,5,6\n7,8,9\n"), "", "line 1, field 1: \"1 2 3\"");
    assert_refused(TABLE("x,y,3\n4,5,6\n"), "", "line 1, field 1");
    assert_refused(TABLE("a,b,c\nx,7\n4,5,6\n7,1,2\n"), "", "line 2");
    assert_refused(TABLE("--- --- ---\n4 5 6\n"), "", "line 1, field 1");
    assert_refused(TABLE("land,land\n4,5\n"), "", "line 1, field 1");
    assert_reads("table.csv", "header=row", "1x2: 4 5");
    assert_refused(TABLE("1O\n2\n3\n"), "", "line 1");
    assert_refused(TABLE("#DIV/0!\n2\n3\n"), "", "line 1");
    assert_refused(TABLE("1,2\n#REF!,4\n"), "", "line 2");
    assert_refused(TABLE("1,2\n\"3,4\n"), "", "line 2");
    assert_refused(TABLE("a,b\n"), "", "no rows of numbers");
}

TEST(the_description_says_what_was_skipped)
{
    toroid_grid *grid = grid_from(TABLE("The bay\n;a;b\nn;1,5;2\ns;3;4\n"), "");
    assert_string_equal(grid->source.description,
                        "text table separated by semicolons, decimal commas, 1 title line skipped, "
                        "labels in line 2, first column skipped as labels");
    assert_string_equal(grid->source.path, "table.csv");
    toroid_grid_free(grid);
}

/* Rows of 5 bytes put a CR at the end of some buffer, whatever its size. */
TEST(lines_are_counted_across_buffers)
{
    trd_pool pool = {0};
    trd_text text = {.pool = &pool};
    for (int row = 0; row < 200000; row++) {
        trd_text_put(&text, "7,9\r\n");
    }
    trd_text_put(&text, "7,x\r\n");
    assert_refused(TABLE(text.bytes), "", "line 200001, field 2");
    trd_pool_free(&pool);
}

TEST(a_line_may_be_longer_than_the_buffer)
{
    trd_pool pool = {0};
    trd_text text = {.pool = &pool};
    for (int at = 1; at <= 200000; at++) {
        trd_text_printf(&text, "%d%c", 3 * at, at % 100000 == 0 ? '\n' : ' ');
    }
    toroid_grid *grid = grid_from(TABLE(text.bytes), "");
    assert_int_equal(toroid_grid_side(grid, 1), 100000);
    for (int cell = 0; cell < 200000; cell++) {
        assert_true(trd_grid_value(grid, cell) == 3 * (cell + 1));
    }
    toroid_grid_free(grid);
    trd_pool_free(&pool);
}

TEST(a_bare_comma_before_three_digits_needs_an_option)
{
    assert_refused(TABLE("1,234\n2,500\n"), "", "line 1: \"1,234\" could be one number or several");
    assert_reads("table.csv", "separator=comma", "2x2: 1 234 2 500");
    assert_reads("table.csv", "decimal=comma", "2x1: 1.234 2.5");
    assert_reads("table.csv", "separator=space decimal=point", "2x1: 1234 2500");
    assert_refused("table.csv", "separator=space", "--decimal");
    assert_refused(TABLE("Cost, per cell\n950\n1,234,567\n"), "", "--separator");
    assert_reads(TABLE("a,b\n1,234\n2,500\n"), "", "2x2: 1 234 2 500");
    assert_reads(TABLE("1,234\n2,50\n"), "", "2x2: 1 234 2 50");
    assert_reads(TABLE("100,200,300\n400,500,600\n"), "", "2x3: 100 200 300 400 500 600");
}

TEST(coordinates_are_never_taken_for_data)
{
    assert_refused(TABLE("-75,-45,-15,15,45,75\n3,1,4,1,5,9\n"), "", "--header row for labels");
    assert_reads("table.csv", "header=row", "1x6: 3 1 4 1 5 9");
    assert_refused(TABLE("lat,a\n1,8\n0.67,6\n0.33,9\n0,7\n"), "", "--header both for labels");
    assert_reads("table.csv", "header=row", "4x2: 1 8 0.67 6 0.33 9 0 7");
    assert_refused(TABLE("0,10,20,30\n-5,3,1,4\n0,1,5,9\n5,2,6,5\n"), "", "--header both");
    assert_reads("table.csv", "header=both", "3x3: 3 1 4 1 5 9 2 6 5");
    assert_refused(TABLE("5 10 20 30 50 75 100 150 200 300 500 900\n1 1 1 1 1 1 1 1 1 0 0 0\n"), "",
                   "the first row runs one way");
    assert_reads(TABLE("2,4,6,8,10,12\n3,6,9,12,15,18\n"), "", "2x6: 2 4 6 8 10 12 3 6 9 12 15 18");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_as_people_save_them_give_the_same_grid),
        cmocka_unit_test(utf16_is_read_in_both_orders),
        cmocka_unit_test(one_row_or_column_keeps_both_axes),
        cmocka_unit_test(missing_values_keep_their_place),
        cmocka_unit_test(doubtful_labels_are_refused_until_the_option_settles_them),
        cmocka_unit_test(doubtful_marks_are_refused_until_the_option_settles_them),
        cmocka_unit_test(a_mistake_is_never_taken_for_a_title_or_a_comment),
        cmocka_unit_test(the_description_says_what_was_skipped),
        cmocka_unit_test(lines_are_counted_across_buffers),
        cmocka_unit_test(a_line_may_be_longer_than_the_buffer),
        cmocka_unit_test(a_bare_comma_before_three_digits_needs_an_option),
        cmocka_unit_test(coordinates_are_never_taken_for_data),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
