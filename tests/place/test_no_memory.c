/* Allocations fail in turn while ranks are placed and the plan is verified. */
#include "samples.h"
#include "support/failing.h"

static toroid_status place_and_verify(const sample *s)
{
    const small_placing *small = &s->small;
    toroid_plan *plan = NULL;
    toroid_status status = toroid_place(small->machine, small->pattern, s->options, &plan, NULL);
    assert_true((plan != NULL) == (status == TOROID_OK));
    if (status == TOROID_OK) {
        status = toroid_place_verify(plan, small->machine, small->pattern, NULL, NULL, NULL);
    }
    toroid_plan_free(plan);
    return status;
}

/* A search makes thousands of allocations, so each case fails some, from a start of its own. */
TEST(a_lack_of_memory_is_reported)
{
    for (int number = 0; number < 40; number++) {
        sample s;
        (number < 30 ? open_sample : open_sample_with_speeds)(&s, number, 7);
        calls_left = 0;
        assert_int_equal(place_and_verify(&s), TOROID_OK);
        const int64_t calls = -calls_left;
        for (int64_t call = 1 + number; call <= calls; call += 1 + calls / 60) {
            calls_left = call;
            assert_int_equal(place_and_verify(&s), TOROID_NO_MEMORY);
        }
        calls_left = 0;
        close_sample(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lack_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
