#include "support/check.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/random.h"

static bool is_real(const char *text, double expected)
{
    double value = 0;
    return trd_parse_real(text, strlen(text), &value) && value == expected;
}

TEST(whole_numbers_are_read_up_to_the_limit)
{
    int64_t value = 0;
    assert_true(trd_parse_int("-42,7", 3, &value) && value == -42);
    assert_true(trd_parse_int("+9223372036854775807", 20, &value) && value == INT64_MAX);
    const char *const bad[] = {"", "-", "1.0", " 1", "9223372036854775808", "99999999999999999999"};
    for (int at = 0; at < TRD_COUNT(bad); at++) {
        assert_false(trd_parse_int(bad[at], strlen(bad[at]), &value));
    }
}

TEST(reals_are_read_whole_or_not_at_all)
{
    assert_true(is_real("-.5e1", -5));
    assert_true(is_real("0.1", 0.1));
    assert_true(is_real("inf", HUGE_VAL));
    assert_true(is_real("99999999999999999999", 1e20));
    double value = 0;
    assert_true(trd_parse_real("NaN", 3, &value) && isnan(value));
    const char *const bad[] = {"", ".", "1e", "1,5", " 1.5", "1.5 ", "0x10", "nan(1)", "1.5kg"};
    for (int at = 0; at < TRD_COUNT(bad); at++) {
        assert_false(trd_parse_real(bad[at], strlen(bad[at]), &value));
    }
}

TEST(numbers_are_written_plainly)
{
    assert_string_equal(trd_format_int(0).text, "0");
    assert_string_equal(trd_format_int(INT64_MIN).text, "-9223372036854775808");
    assert_string_equal(trd_format_real(-3).text, "-3");
    assert_string_equal(trd_format_real(-0.25).text, "-0.25");
    assert_string_equal(trd_format_real(-12.3).text, "-12.3");
    assert_string_equal(trd_format_real(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(trd_format_real(1e-7).text, "1e-07");
    assert_true(is_real(trd_format_real(DBL_MAX).text, DBL_MAX));
    assert_true(is_real(trd_format_real(DBL_TRUE_MIN).text, DBL_TRUE_MIN));
}

static void assert_exact_and_shortest(double value)
{
    const trd_digits digits = trd_format_real(value);
    assert_true(strtod(digits.text, NULL) == value);
    const char *point = strchr(digits.text, '.');
    if (point != NULL && strchr(point, 'e') == NULL) {
        char shorter[64];
        snprintf(shorter, sizeof shorter, "%.*f", (int)strlen(point) - 2, value);
        assert_true(strtod(shorter, NULL) != value);
    }
}

TEST(reals_take_the_fewest_digits_that_read_back)
{
    trd_random random = trd_random_new(1, 0);
    for (int trial = 0; trial < 50000; trial++) {
        const double decimal = trd_random_below(&random, 100000) / pow(10, trial % 7);
        assert_exact_and_shortest(ldexp(trd_random_real(&random) - 0.5, trial % 70 - 10));
        assert_exact_and_shortest(decimal);
        assert_exact_and_shortest(nextafter(decimal, -1));
    }
    for (int power = -10; power < 56; power++) {
        assert_exact_and_shortest(ldexp(1, power));
        assert_exact_and_shortest(nextafter(ldexp(1, power), 0));
        assert_exact_and_shortest(nextafter(ldexp(1, power), HUGE_VAL));
    }
}

TEST(a_decimal_comma_changes_nothing)
{
    if (setlocale(LC_ALL, "de_DE.UTF-8") == NULL) {
        skip();
    }
    char text[16];
    trd_format(text, sizeof text, "%.2f", 1.5);
    assert_string_equal(text, "1.50");
    assert_string_equal(trd_format_real(0.0015).text, "0.0015");
    assert_true(is_real("2.5", 2.5));

    toroid_plan *plan = NULL;
    assert_ok(toroid_plan_from_json(
        "{\"format\": \"toroid-plan\", \"version\": 1, \"job\": \"x\", \"cost\": 2.5}", &plan,
        &error));
    assert_true(number_in(plan, "cost") == 2.5);
    toroid_plan_free(plan);

    snprintf(text, sizeof text, "%.1f", 1.5);
    assert_string_equal(text, "1,5");
    setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_are_read_up_to_the_limit),
        cmocka_unit_test(reals_are_read_whole_or_not_at_all),
        cmocka_unit_test(numbers_are_written_plainly),
        cmocka_unit_test(reals_take_the_fewest_digits_that_read_back),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
