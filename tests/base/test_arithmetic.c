#include "support/check.h"

#include "base/random.h"

TEST(sums_hold_at_their_limits)
{
    int64_t product = 0;
    assert_true(trd_multiply(INT64_C(1) << 31, INT64_C(1) << 31, &product));
    assert_int_equal(product, INT64_C(1) << 62);
    assert_false(trd_multiply(product, 2, &product));
    assert_int_equal(trd_divide_up(0, 3), 0);
    assert_int_equal(trd_divide_up(6, 3), 2);
    assert_int_equal(trd_divide_up(INT64_MAX, 2), INT64_C(1) << 62);
    assert_int_equal(trd_common_divisor(12, 18), 6);
    assert_int_equal(trd_common_divisor(0, 5), 5);
}

TEST(the_generator_is_splitmix64)
{
    trd_random random = {0};
    assert_int_equal(trd_random_bits(&random), 0xe220a8397b1dcdafU);
    assert_int_equal(trd_random_bits(&random), 0x6e789e6aa1b965f4U);
}

TEST(each_seed_and_stream_has_its_own_numbers)
{
    uint64_t firsts[64];
    for (int at = 0; at < 64; at++) {
        trd_random random = trd_random_new(at / 8, at % 8);
        firsts[at] = trd_random_bits(&random);
        for (int earlier = 0; earlier < at; earlier++) {
            assert_int_not_equal(firsts[at], firsts[earlier]);
        }
    }
}

TEST(random_numbers_fill_their_range_evenly)
{
    trd_random random = trd_random_new(0, 0);
    int counts[5] = {0};
    double sum = 0;
    for (int trial = 0; trial < 50000; trial++) {
        const int32_t whole = trd_random_between(&random, -2, 2);
        const double real = trd_random_real(&random);
        assert_true(whole >= -2 && whole <= 2 && real >= 0 && real < 1);
        counts[whole + 2]++;
        sum += real;
    }
    for (int at = 0; at < 5; at++) {
        assert_in_range(counts[at], 9500, 10500);
    }
    assert_in_range(sum, 24500, 25500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_hold_at_their_limits),
        cmocka_unit_test(the_generator_is_splitmix64),
        cmocka_unit_test(each_seed_and_stream_has_its_own_numbers),
        cmocka_unit_test(random_numbers_fill_their_range_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
