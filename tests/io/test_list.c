#include "base/arithmetic.h"
#include "base/options.h"
#include "support/reading.h"

#define READ_LIST(options, name, text)                                                             \
    toroid_options_read_list((options), (name), save_text("list.txt", (text)), &error)

TEST(a_list_may_be_a_row_a_column_or_wrapped)
{
    static const char *const forms[] = {
        "1.5\n2\n3\n4\n",
        "1.5,2,3,4",
        "1.5 2 3\n4\n",
        "1.5, 2, 3,\n4\n",
        "1,5;2;3;4;\r\n",
        "# GFlop/s\nspeed\n1.5\n2 # old\n\n3\n4\n",
        ",speed\n0,1.5\n1,2\n2,3\n3,4\n",
        "sep=;\nOur nodes;\n;\nhost;speed\nn1;1,5\nn2;2\nn3;3\nn4;4\n",
        "host,speed\nn1,1.5\nn2,2\nn3,3\nn4,4\n"};
    static const double expected[] = {1.5, 2, 3, 4};
    for (int at = 0; at < TRD_COUNT(forms); at++) {
        toroid_options *options = options_of("seed=1");
        assert_ok(READ_LIST(options, "speeds", forms[at]));
        const trd_list list = trd_option_list(options, TRD_OPTION_SPEEDS);
        assert_int_equal(list.count, 4);
        assert_memory_equal(list.values, expected, sizeof expected);
        toroid_options_free(options);
    }
}

TEST(a_bad_list_leaves_the_option_as_it_was)
{
    toroid_options *options = options_of("speeds=7");
    assert_fails(READ_LIST(options, "speeds", "1\nfast\n"), TOROID_BAD_INPUT,
                 "list.txt: line 2: \"fast\" is not a number");
    assert_fails(READ_LIST(options, "speeds", "4x\n1\n"), TOROID_BAD_INPUT, "line 1");
    assert_fails(READ_LIST(options, "speeds", "1,,2\n"), TOROID_BAD_INPUT, "is empty");
    assert_fails(READ_LIST(options, "speeds", "a 1\nb\nc 2\n"), TOROID_BAD_INPUT, "line 2");
    assert_fails(READ_LIST(options, "speeds", "1\n-2\n"), TOROID_BAD_INPUT, "item 1");
    assert_fails(READ_LIST(options, "speeds", ""), TOROID_BAD_INPUT, "no numbers");
    assert_fails(READ_LIST(options, "speeds", "1,5\n2,5\n"), TOROID_BAD_INPUT, "--decimal comma");
    assert_fails(READ_LIST(options, "seed", "1"), TOROID_BAD_INPUT, "takes a list");
    assert_true(trd_option_real(options, TRD_OPTION_SPEEDS) == 7);
    toroid_options_free(options);
}

TEST(the_decimal_mark_can_be_stated)
{
    toroid_options *options = options_of("decimal=comma");
    assert_ok(READ_LIST(options, "speeds", "1,5\n2,5\n"));
    const trd_list list = trd_option_list(options, TRD_OPTION_SPEEDS);
    assert_true(list.count == 2 && list.values[1] == 2.5);
    toroid_options_free(options);
}

TEST(no_node_need_be_busy)
{
    toroid_options *options = options_of("busy=1,2");
    assert_ok(READ_LIST(options, "busy", "# none\n"));
    assert_false(trd_option_is_set(options, TRD_OPTION_BUSY));
    toroid_options_free(options);
}

TEST(no_item_is_lost_or_added_in_silence)
{
    static const char *const cases[][3] = {
        {"speeds", "host,speed\nn1,\nn2,2\nn3,3\n", "line 2: its number is missing"},
        {"speeds", "host,speed\nfast,#DIV/0!\nslow,2\n", "line 2"},
        {"speeds", "host,speed\nfast,about 3\nslow,2\n", "line 2"},
        {"speeds", "speed,host\n,n1\n2,n2\n3,n3\n", "line 2: its number is missing"},
        {"speeds", "speed,count\n35,4\n9,2\n", "line 1: a column of counts"},
        {"speeds", "O.5\n2\n1\n", "line 1: \"O.5\" could be a title"},
        {"speeds", "about 3\n2\n1\n", "line 1: \"about 3\" could be a title"},
        {"speeds", "\"\"\n2\n1\n", "line 1: its number is missing"},
        {"speeds", "n1,1\nn2,2\nTotal,3\n", "line 3: the row \"Total\""},
        {"speeds", "n1 8 2.5 64\nn2 4 3.5 32\n", "3 columns of numbers"},
        {"speeds", "1,234\n", "--separator comma"},
        {"busy", "3\n5\n1,030\n", "line 3: \"1,030\" could be"},
        {"busy", "node,job\n3,77\n5,78\n", "2 columns of numbers"},
        {"failed-links", "a,b,load\n0,1,5\n1,2,5\n", "keep two columns"}};
    toroid_options *options = options_of("seed=1");
    for (int at = 0; at < TRD_COUNT(cases); at++) {
        assert_fails(READ_LIST(options, cases[at][0], cases[at][1]), TOROID_BAD_INPUT,
                     cases[at][2]);
    }
    assert_ok(READ_LIST(options, "failed-links", "100,101\n"));
    assert_int_equal(trd_option_list(options, TRD_OPTION_FAILED_LINKS).count, 2);
    toroid_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_may_be_a_row_a_column_or_wrapped),
        cmocka_unit_test(a_bad_list_leaves_the_option_as_it_was),
        cmocka_unit_test(the_decimal_mark_can_be_stated),
        cmocka_unit_test(no_node_need_be_busy),
        cmocka_unit_test(no_item_is_lost_or_added_in_silence),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
