#include "base/anneal.h"
#include "support/check.h"

TEST(cools_geometrically_over_the_budget)
{
    toroid_options *options = options_of("seed=1");
    trd_run run;
    trd_run_start(&run, options);
    trd_budget budget = trd_budget_new(&run, 100000);
    trd_anneal anneal = trd_anneal_new(&budget, 8, 0.5);
    int steps = 0;
    while (trd_anneal_spend(&anneal, 10)) {
        const double expected = 8 * pow(0.5 / 8, trd_anneal_progress(&anneal));
        assert_true(fabs(anneal.temperature / expected - 1) < 0.02);
        steps++;
    }
    assert_int_equal(steps, 9999);
    toroid_options_free(options);
}

TEST(accepts_as_often_as_metropolis_asks)
{
    const trd_anneal anneal = {.temperature = 2};
    trd_random random = trd_random_new(1, 0);
    for (int rise = -1; rise <= 8; rise++) {
        int accepted = 0;
        for (int trial = 0; trial < 50000; trial++) {
            accepted += trd_anneal_accepts(&anneal, &random, rise);
        }
        assert_true(fabs(accepted / 50000.0 - fmin(1, exp(-rise / 2.0))) < 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cools_geometrically_over_the_budget),
        cmocka_unit_test(accepts_as_often_as_metropolis_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
