#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "io/text/numeral.h"
#include "support/check.h"

static trd_numeral numeral(const char *text, char mark)
{
    return trd_read_numeral(trd_span_of(text), mark);
}

TEST(every_form_gives_its_value)
{
    static const struct {
        const char *text;
        double value;
    } forms[] = {{"+7", 7},
                 {"-.5", -0.5},
                 {"5.", 5},
                 {"007", 7},
                 {"1.0D+03", 1000},
                 {"2.5q-1", 0.25},
                 {"1.5-100", 1.5e-100},
                 {"1,5E2", 150},
                 {"0,125", 0.125},
                 {"1,234.5", 1234.5},
                 {"1.234,5", 1234.5},
                 {"1,234,567", 1234567},
                 {"1.234.567", 1234567},
                 {"1'234", 1234},
                 {"1\u00a0234,5", 1234.5},
                 {"\u22122", -2},
                 {"18446744073709551616", 0x1p64},
                 {"-Infinity", -INFINITY}};
    for (int at = 0; at < TRD_COUNT(forms); at++) {
        const trd_numeral found = numeral(forms[at].text, 0);
        assert_true(found.kind == TRD_TOKEN_NUMBER && found.value == forms[at].value);
        assert_false(found.doubtful);
    }
}

TEST(near_misses_are_words)
{
    static const char *const words[] = {"-",    ".",      "1e",      "e5",        "1.2.3",
                                        "0x10", "1 2",    "12,34,5", "2024-001",  "1.5-10",
                                        "--1",  "1,23.5", "5%",      "1,234.5e3", "nano"};
    for (int at = 0; at < TRD_COUNT(words); at++) {
        assert_int_equal(numeral(words[at], 0).kind, TRD_TOKEN_WORD);
        assert_false(trd_is_numeral(trd_span_of(words[at])));
    }
}

TEST(three_digits_after_a_mark_are_doubtful_until_the_mark_is_known)
{
    assert_true(numeral("1,234", 0).doubtful && numeral("-12.345", 0).doubtful);
    assert_false(numeral("1234,567", 0).doubtful);
    assert_true(numeral("1,234", '.').value == 1234 && numeral("1,234", ',').value == 1.234);
    assert_true(numeral("1.234", ',').value == 1234 && numeral("1.234", '.').value == 1.234);
}

TEST(values_are_rounded_as_strtod_does)
{
    trd_random random = trd_random_new(1, 0);
    for (int trial = 0; trial < 100000; trial++) {
        const double value = ldexp(trd_random_real(&random), trd_random_between(&random, -90, 90));
        const int digits = trd_random_below(&random, 22);
        char text[96];
        snprintf(text, sizeof text, trial % 2 == 0 ? "%.*e" : "%.*f", digits, value);
        assert_true(numeral(text, '.').value == strtod(text, NULL));
    }
}

TEST(quoted_text_is_printable_utf8)
{
    assert_string_equal(trd_quote(trd_span_of("\u00e9\x1b[m\xff\xed\xa0\x80")).text,
                        "\u00e9?[m????");
    char many[200] = "";
    memset(many, 'a', sizeof many - 1);
    assert_non_null(strstr(trd_quote(trd_span_of(many)).text, "a..."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_its_value),
        cmocka_unit_test(near_misses_are_words),
        cmocka_unit_test(three_digits_after_a_mark_are_doubtful_until_the_mark_is_known),
        cmocka_unit_test(values_are_rounded_as_strtod_does),
        cmocka_unit_test(quoted_text_is_printable_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
