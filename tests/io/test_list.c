#include "base/arithmetic.h"
#include "base/options.h"
#include "support/reading.h"

#define READ_LIST(options, name, text)                                                             \
    toroid_options_read_list((options), (name), save_text("list.txt", (text)), &error)

TEST(a_list_may_be_a_row_a_column_or_wrapped)
{
    static const char *const forms[] = {"1.5\n2\n3\n4\n",
                                        "1.5,2,3,4",
                                        "1.5 2 3\n4\n",
                                        "1.5, 2, 3,\n4\n",
                                        "1,5;2;3;4;\r\n",
                                        "# GFlop/s\nspeed\n1.5\n2 # old\n\n3\n4\n",
                                        "host,speed\nn1,1.5\nn2,2\nn3,3\nn4,4\n"};
    static const double expected[] = {1.5, 2, 3, 4};
    for (int at = 0; at < TRD_COUNT(forms); at++) {
        toroid_options *options = options_of("seed=1");
        assert_ok(READ_LIST(options, "speeds", forms[at]));
        const trd_list list = trd_option_list(options, "speeds");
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
    assert_fails(READ_LIST(options, "speeds", "4x3.5\n1\n"), TOROID_BAD_INPUT, "line 1");
    assert_fails(READ_LIST(options, "speeds", "1,,2\n"), TOROID_BAD_INPUT, "is empty");
    assert_fails(READ_LIST(options, "speeds", "a 1\nb\nc 2\n"), TOROID_BAD_INPUT, "line 2");
    assert_fails(READ_LIST(options, "speeds", "1\n-2\n"), TOROID_BAD_INPUT, "item 1");
    assert_fails(READ_LIST(options, "speeds", ""), TOROID_BAD_INPUT, "no numbers");
    assert_fails(READ_LIST(options, "speeds", "1,5\n2,5\n"), TOROID_BAD_INPUT, "--decimal comma");
    assert_fails(READ_LIST(options, "seed", "1"), TOROID_BAD_INPUT, "takes a list");
    assert_true(trd_option_real(options, "speeds") == 7);
    toroid_options_free(options);
}

TEST(the_decimal_mark_can_be_stated)
{
    toroid_options *options = options_of("decimal=comma");
    assert_ok(READ_LIST(options, "speeds", "1,5\n2,5\n"));
    const trd_list list = trd_option_list(options, "speeds");
    assert_true(list.count == 2 && list.values[1] == 2.5);
    toroid_options_free(options);
}

TEST(no_node_need_be_busy)
{
    toroid_options *options = options_of("busy=1,2");
    assert_ok(READ_LIST(options, "busy", "# none\n"));
    assert_false(trd_option_is_set(options, "busy"));
    toroid_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_may_be_a_row_a_column_or_wrapped),
        cmocka_unit_test(a_bad_list_leaves_the_option_as_it_was),
        cmocka_unit_test(the_decimal_mark_can_be_stated),
        cmocka_unit_test(no_node_need_be_busy),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
