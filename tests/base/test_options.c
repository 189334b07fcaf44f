#include "support/check.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/options.h"

#define assert_list(options, name, ...)                                                            \
    do {                                                                                           \
        const double expected[] = {__VA_ARGS__};                                                   \
        const trd_list list = trd_option_list(options, trd_option_named(name)->id);                \
        assert_int_equal(list.count, TRD_COUNT(expected));                                         \
        assert_memory_equal(list.values, expected, sizeof expected);                               \
    } while (0)

TEST(null_options_are_the_defaults)
{
    assert_false(trd_option_is_set(NULL, TRD_OPTION_EFFORT));
    assert_true(trd_option_equals(NULL, TRD_OPTION_EFFORT, "normal"));
    assert_false(trd_option_switch(NULL, TRD_OPTION_EXACT));
    assert_null(trd_option_text(NULL, TRD_OPTION_VARIABLE));
    assert_int_equal(trd_option_list(NULL, TRD_OPTION_HALO).count, 0);
    assert_true(trd_option_real(NULL, TRD_OPTION_MOVE_COST) > 0);
}

TEST(each_kind_is_read_from_text)
{
    toroid_options *options = options_of("exact seed=7 time-limit=1.5 grid=8x4,2 variable=a "
                                         "speeds=2x3.5,1 domain=-1:1,0:2 effort=fast");
    assert_true(trd_option_switch(options, TRD_OPTION_EXACT));
    assert_int_equal(trd_option_int(options, TRD_OPTION_SEED), 7);
    assert_true(trd_option_real(options, TRD_OPTION_TIME_LIMIT) == 1.5);
    assert_string_equal(trd_option_text(options, TRD_OPTION_VARIABLE), "a");
    assert_list(options, "grid", 8, 4, 2);
    assert_list(options, "speeds", 3.5, 3.5, 1);
    assert_list(options, "domain", -1, 1, 0, 2);
    assert_ok(toroid_options_set(options, "effort", NULL, &error));
    assert_true(trd_option_equals(options, TRD_OPTION_EFFORT, "normal"));
    toroid_options_free(options);
}

TEST(a_bad_value_is_named_and_changes_nothing)
{
    static const char *const cases[][3] = {
        {"sead", "1", "no option \"sead\""},
        {"seed", "", "--seed: cannot read"},
        {"seed", "1,2", "--seed: cannot read"},
        {"seed", "2x1", "--seed: cannot read"},
        {"seed", "1.5", "not a whole number"},
        {"seed", "-1", "below the least"},
        {"exact", "2", "above the most"},
        {"halo", "1,", "cannot read"},
        {"halo", "0x1", "cannot read"},
        {"halo", "1,nan", "item 1"},
        {"effort", "fas", "fast|normal|thorough"},
    };
    toroid_options *options = options_of("seed=7 halo=2,3 effort=thorough");
    for (int at = 0; at < TRD_COUNT(cases); at++) {
        assert_fails(toroid_options_set(options, cases[at][0], cases[at][1], &error),
                     TOROID_BAD_INPUT, cases[at][2]);
    }
    assert_fails(toroid_options_set_int(options, "effort", 1, &error), TOROID_BAD_INPUT, "text");
    assert_fails(toroid_options_set_real(options, "halo", HUGE_VAL, &error), TOROID_BAD_INPUT,
                 "finite");
    assert_fails(toroid_options_set_list(options, "halo", (double[]){1}, 0, &error),
                 TOROID_BAD_INPUT, "at least one");
    assert_fails(toroid_options_set(NULL, "seed", "1", &error), TOROID_BAD_INPUT, "NULL");
    assert_int_equal(trd_option_int(options, TRD_OPTION_SEED), 7);
    assert_list(options, "halo", 2, 3);
    assert_true(trd_option_equals(options, TRD_OPTION_EFFORT, "thorough"));
    toroid_options_free(options);
}

TEST(each_job_has_its_own_choices)
{
    toroid_options *options = options_of("method=jagged");
    int index = 0;
    assert_ok(trd_option_choice(options, "partition", TRD_OPTION_METHOD, &index, &error));
    assert_int_equal(index, 1);
    assert_fails(trd_option_choice(options, "shape", TRD_OPTION_METHOD, &index, &error),
                 TOROID_BAD_INPUT, "not \"jagged\"");
    assert_ok(trd_option_choice(NULL, "partition", TRD_OPTION_METHOD, &index, &error));
    assert_int_equal(index, -1);
    toroid_options_free(options);
}

TEST(an_overlay_copies_only_what_is_set)
{
    toroid_options *target = options_of("seed=1 halo=1 exact");
    toroid_options *source = options_of("halo=4,5 exact=0 variable=b");
    assert_ok(trd_options_overlay(target, source, &error));
    toroid_options_free(source);
    assert_int_equal(trd_option_int(target, TRD_OPTION_SEED), 1);
    assert_list(target, "halo", 4, 5);
    assert_false(trd_option_switch(target, TRD_OPTION_EXACT));
    assert_string_equal(trd_option_text(target, TRD_OPTION_VARIABLE), "b");
    toroid_options_free(target);
}

TEST(a_preset_yields_to_the_user)
{
    toroid_options *options = options_of("seed=1");
    assert_int_equal(trd_option_source_of(options, TRD_OPTION_EFFORT), TRD_BY_DEFAULT);
    assert_ok(trd_option_preset(options, TRD_OPTION_SEED, "2", &error));
    assert_ok(trd_option_preset(options, TRD_OPTION_EFFORT, "fast", &error));
    assert_ok(trd_option_preset(options, TRD_OPTION_HALO, "3", &error));
    assert_int_equal(trd_option_int(options, TRD_OPTION_SEED), 1);
    assert_int_equal(trd_option_source_of(options, TRD_OPTION_SEED), TRD_BY_USER);

    toroid_options *target = options_of("halo=4");
    assert_ok(trd_options_overlay(target, options, &error));
    assert_list(target, "halo", 4);
    assert_string_equal(trd_option_text(target, TRD_OPTION_EFFORT), "fast");
    assert_int_equal(trd_option_source_of(target, TRD_OPTION_EFFORT), TRD_BY_PRESET);

    assert_ok(toroid_options_set(target, "effort", "thorough", &error));
    assert_string_equal(trd_option_text(target, TRD_OPTION_EFFORT), "thorough");
    assert_int_equal(trd_option_source_of(target, TRD_OPTION_EFFORT), TRD_BY_USER);
    toroid_options_free(target);
    toroid_options_free(options);
}

TEST(the_table_agrees_with_itself)
{
    toroid_options *options = options_of("seed=0");
    for (int row = 0; row < trd_option_count(); row++) {
        const trd_option *option = trd_option_at(row);
        assert_int_equal(option->id, trd_option_named(option->name)->id);
        assert_int_equal((option->traits & TRD_TRAIT_FILE) != 0,
                         strstr(option->value, "FILE") != NULL);
        assert_int_equal(option->kind, trd_option_named(option->name)->kind);
        assert_int_equal(option->kind == TRD_SWITCH, option->value[0] == '\0');
        assert_true(option->least <= option->most);
        if (option->fallback[0] != '\0') {
            assert_ok(toroid_options_set(options, option->name, option->fallback, &error));
        }
    }
    toroid_options_free(options);
}

TEST(a_job_lists_only_its_own_options)
{
    assert_string_equal(toroid_option_info("verify", 0, "name"), "threads");
    assert_string_equal(toroid_option_info("verify", 0, "value"), "N");
    assert_string_equal(toroid_option_info("verify", 0, "unrecorded"), "1");
    assert_string_equal(toroid_option_info("verify", 0, "per-axis"), "0");
    int64_t variable = 0;
    while (strcmp(toroid_option_info("partition", variable, "name"), "variable") != 0) {
        variable++;
    }
    assert_string_equal(toroid_option_info("partition", variable, "reading"), "1");
    assert_non_null(toroid_option_info("", trd_option_count() - 1, "name"));
    assert_null(toroid_option_info("verify", 1000, "name"));
    assert_null(toroid_option_info("verify", -1, "name"));
    assert_null(toroid_option_info("verify", 0, "colour"));
    assert_null(toroid_option_info("part", 0, "name"));
    assert_null(toroid_option_info(NULL, 0, "name"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_options_are_the_defaults),
        cmocka_unit_test(each_kind_is_read_from_text),
        cmocka_unit_test(a_bad_value_is_named_and_changes_nothing),
        cmocka_unit_test(each_job_has_its_own_choices),
        cmocka_unit_test(an_overlay_copies_only_what_is_set),
        cmocka_unit_test(a_preset_yields_to_the_user),
        cmocka_unit_test(the_table_agrees_with_itself),
        cmocka_unit_test(a_job_lists_only_its_own_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
