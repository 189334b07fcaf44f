#include "support/check.h"

#include <math.h>

#include "base/options.h"
#include "plan/plan.h"

enum { BOXES = 3000 }; /* enough to fill several of the plan's blocks */

static toroid_plan *sample(void)
{
    toroid_plan *plan = NULL;
    assert_ok(trd_plan_new("partition", &plan, &error));
    trd_put_real(&plan->root, "cost", 2.5);
    trd_put_reals(&plan->root, "halo", (double[]){4, 0.5}, 2);
    trd_field *boxes = trd_put_list(&plan->root, "boxes");
    for (int32_t box = 0; box < BOXES; box++) {
        trd_put_int32s(trd_put_record(boxes, NULL), "start", (int32_t[]){box, -box}, 2);
    }
    assert_ok(trd_plan_finish(&plan, TOROID_OK, &error));
    return plan;
}

TEST(fields_are_found_by_their_paths)
{
    toroid_plan *plan = sample();
    int64_t whole = 0;
    const char *text = NULL;
    assert_ok(toroid_plan_get_int(plan, "boxes.2999.start.1", &whole, &error));
    assert_int_equal(whole, -2999);
    assert_ok(toroid_plan_get_int(plan, "halo.0", &whole, &error));
    assert_int_equal(whole, 4);
    assert_ok(toroid_plan_get_length(plan, "boxes", &whole, &error));
    assert_int_equal(whole, BOXES);
    assert_ok(toroid_plan_get_text(plan, "format", &text, &error));
    assert_string_equal(text, "toroid-plan");

    const char *const absent[] = {"cos",    "costs",    "cost.0",  "boxes.3000", "boxes.-1",
                                  "halo.2", "halo.0.0", "boxes.*", "job.0",      NULL};
    for (int at = 0; at == 0 || absent[at - 1] != NULL; at++) {
        assert_false(toroid_plan_has(plan, absent[at]));
    }
    assert_fails(toroid_plan_get_int(plan, "cost", &whole, &error), TOROID_BAD_INPUT, "no whole");
    assert_fails(toroid_plan_get_text(plan, "cost", &text, &error), TOROID_BAD_INPUT, "no text");
    assert_fails(toroid_plan_get_length(plan, "job", &whole, &error), TOROID_BAD_INPUT, "no list");
    assert_fails(trd_plan_expect(plan, "shape", &error), TOROID_BAD_INPUT, "not a partition plan");
    toroid_plan_free(plan);
}

TEST(a_star_gathers_numbers_within_the_capacity)
{
    toroid_plan *plan = sample();
    static int64_t values[BOXES];
    int64_t count = 0;
    assert_ok(toroid_plan_get_ints(plan, "boxes.*.start", NULL, 0, &count, &error));
    assert_int_equal(count, 2 * BOXES);
    assert_fails(toroid_plan_get_ints(plan, "boxes.*.start", values, 5, NULL, &error),
                 TOROID_BAD_INPUT, "room for 5");
    assert_int_equal(values[5], 0);
    assert_ok(toroid_plan_get_ints(plan, "boxes.*.start.0", values, BOXES, NULL, &error));
    for (int box = 0; box < BOXES; box++) {
        assert_int_equal(values[box], box);
    }
    double halo[2];
    assert_ok(toroid_plan_get_reals(plan, "halo", halo, 2, NULL, &error));
    assert_true(halo[0] == 4 && halo[1] == 0.5);
    assert_fails(toroid_plan_get_ints(plan, "halo", values, 2, NULL, &error), TOROID_BAD_INPUT,
                 "whole numbers");
    toroid_plan_free(plan);
}

static void assert_claims(double cost, double bound, bool whole, bool optimal, double gap)
{
    toroid_plan *plan = NULL;
    assert_ok(trd_plan_new("partition", &plan, &error));
    trd_put_claims(&plan->root, cost, bound, whole, "a method");
    assert_int_equal(number_in(plan, "optimal"), optimal);
    const double found = trd_number_at(&plan->root, "gap");
    assert_true(isnan(gap) ? isnan(found) : fabs(found - gap) < 1e-15);
    toroid_plan_free(plan);
}

TEST(optimal_is_claimed_only_where_the_bound_meets_the_cost)
{
    assert_claims(15, 15, true, true, 0);
    assert_claims(0, 0, true, true, 0);
    assert_claims(15, 12, true, false, 0.25);
    assert_claims(1e12 + 1, 1e12, true, false, 1e-12);
    assert_claims(1 + 1e-10, 1, false, true, 0);
    assert_claims(1 + 1e-8, 1, false, false, 1e-8);
    assert_claims(1, 0, true, false, NAN);
}

TEST(recorded_options_come_back_but_for_threads_and_other_jobs)
{
    toroid_options *options = options_of("holes seed=3 halo=0.1,2 cells=below:0 threads=2 box");
    toroid_plan *plan = sample();
    trd_put_options(&plan->root, options, "partition");
    toroid_options_free(options);
    assert_ok(trd_plan_options(plan, &options, &error));
    assert_true(trd_option_switch(options, TRD_OPTION_HOLES) &&
                trd_option_int(options, TRD_OPTION_SEED) == 3);
    assert_true(trd_option_list(options, TRD_OPTION_HALO).values[0] == 0.1);
    assert_string_equal(trd_option_text(options, TRD_OPTION_CELLS), "below:0");
    assert_false(trd_option_is_set(options, TRD_OPTION_THREADS) ||
                 trd_option_is_set(options, TRD_OPTION_BOX));
    toroid_options_free(options);
    toroid_plan_free(plan);

    plan = sample();
    trd_put_int(trd_put_record(&plan->root, "options"), "halo", -1);
    assert_fails(trd_plan_options(plan, &options, &error), TOROID_BAD_PLAN, "--halo");
    assert_null(options);
    toroid_plan_free(plan);
}

TEST(running_out_of_memory_is_reported_at_the_end)
{
    toroid_plan *plan = sample();
    assert_null(trd_put_ints(&plan->root, "huge", NULL, INT64_MAX / 2));
    trd_put_text(trd_put_record(NULL, "lost"), "name", "text");
    assert_fails(trd_plan_finish(&plan, TOROID_OK, &error), TOROID_NO_MEMORY, "the plan");
    assert_null(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_found_by_their_paths),
        cmocka_unit_test(a_star_gathers_numbers_within_the_capacity),
        cmocka_unit_test(optimal_is_claimed_only_where_the_bound_meets_the_cost),
        cmocka_unit_test(recorded_options_come_back_but_for_threads_and_other_jobs),
        cmocka_unit_test(running_out_of_memory_is_reported_at_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
