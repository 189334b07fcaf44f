/* The entropy bound's margin for rounding rests on these errors. */
#include <math.h>

#include "base/quick_math.h"
#include "support/check.h"

TEST(both_are_within_their_stated_error)
{
    for (int step = -500000; step <= 500000; step++) {
        const float power = (float)step / 10000;
        const float number = (float)exp((double)power);
        assert_true(fabs(trd_quick_log(number) - log((double)number)) < 1e-5);
        assert_true(fabs(trd_quick_exp(power) / exp((double)power) - 1) < 1e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_are_within_their_stated_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
