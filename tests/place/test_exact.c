/* The exact search, and whole plans, against enumeration. */
#include "place/exact/exact.h"
#include "samples.h"

static double cost_found_below(sample *s, double ceiling)
{
    int32_t *where = trd_identity(s->placing.ranks, &s->pool);
    trd_budget budget = trd_budget_new(&s->run, HUGE_VAL);
    assert_true(trd_search_exactly(&s->placing, &budget, 0, ceiling, where, &s->pool).complete);
    return placement_cost(&s->small, s->placing.rows, where);
}

/* With no start to hide behind, a rule of symmetry or a bound that cuts too much shows. */
TEST(branch_and_bound_finds_the_optimum_unaided)
{
    for (int number = 0; number < 1500; number++) {
        sample s;
        open_sample(&s, number, number % 150 == 0 ? 9 : number % 15 == 0 ? 8 : 6);
        const double best = best_placement_with_rows(&s.small, s.placing.rows);
        const double above = trd_goal_is_whole(&s.placing) ? best + 1 : best * (1 + 1e-8) + 1e-9;
        expect_equal(&s, "the cost", cost_found_below(&s, HUGE_VAL), best);
        expect_equal(&s, "the cost under a close ceiling", cost_found_below(&s, above), best);
        close_sample(&s);
    }
}

TEST(a_search_that_runs_out_of_work_claims_no_proof)
{
    for (int number = 0; number < 50; number++) {
        sample s;
        open_sample(&s, number, 16);
        int32_t *where = trd_identity(s.placing.ranks, &s.pool);
        trd_budget budget = trd_budget_new(&s.run, 20.0 * s.placing.ranks - 1);
        assert_false(trd_search_exactly(&s.placing, &budget, 0, HUGE_VAL, where, &s.pool).complete);
        close_sample(&s);
    }
}

TEST(exact_plans_are_optimal_and_verify)
{
    for (int number = 0; number < 300; number++) {
        sample s;
        open_sample(&s, number, 7);
        const small_placing *small = &s.small;
        toroid_plan *plan = NULL;
        assert_ok(toroid_options_set(s.options, "exact", "1", &error));
        assert_ok(toroid_place(small->machine, small->pattern, s.options, &plan, &error));
        const double best = best_placement(small);
        expect_equal(&s, "the plan's cost", cost_of_placement_plan(small, plan), best);
        expect_equal(&s, "the stated cost", number_in(plan, "cost"), best);
        expect_at_most(&s, "the bound", number_in(plan, "lower_bound"), best);
        expect_equal(&s, "optimal", number_in(plan, "optimal"), 1);
        const double usual =
            placement_cost(small, s.placing.rows, trd_default_order(&s.placing, &s.pool));
        expect_equal(&s, "default_order", number_in(plan, "default_order"),
                     usual <= best * (1 + 1e-13));
        assert_ok(toroid_place_verify(plan, small->machine, small->pattern, NULL, NULL, &error));
        toroid_plan_free(plan);
        close_sample(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(branch_and_bound_finds_the_optimum_unaided),
        cmocka_unit_test(a_search_that_runs_out_of_work_claims_no_proof),
        cmocka_unit_test(exact_plans_are_optimal_and_verify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
