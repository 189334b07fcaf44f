/* The guarantees, and the calls. */
#include "samples.h"

static const char *const schemes[] = {"strips",     "columns", "recursive",
                                      "rectangles", "free",    "grid"};

/* With no time to search, the constructions alone must keep the guarantees. */
static claims unsearched(const sample *input, const char *scheme, const char *objective)
{
    toroid_options *options =
        options_of("effort=fast time-limit=0 scheme=%s objective=%s", scheme, objective);
    toroid_plan *plan = NULL;
    assert_ok(toroid_tile(input->speed, input->count, options, &plan, &error));
    const claims found = {number_in(plan, "cost"), number_in(plan, "lower_bound"), false};
    toroid_plan_free(plan);
    toroid_options_free(options);
    return found;
}

TEST(each_scheme_keeps_its_guarantee)
{
    for (int seed = 0; seed < 300; seed++) {
        const sample input = sample_of(seed, 1 + seed % (seed % 3 == 0 ? MOST_SPEEDS : 8));
        double squares = 0;
        double largest = 0;
        for (int at = 0; at < input.count; at++) {
            squares += 2 * sqrt(input.area[at]);
            largest = fmax(largest, 2 * sqrt(input.area[at]));
        }
        assert_near(unsearched(&input, "strips", "sum").cost, input.count + 1.0);
        for (int scheme = 1; scheme < 5; scheme++) {
            const claims sum = unsearched(&input, schemes[scheme], "sum");
            assert_at_most(sum.cost, (scheme == 4 ? sqrt(1.5) : 1.75) * squares);
            assert_true(sum.bound <= sum.cost && sum.bound >= squares * (1 - 1e-9));
            const claims most = unsearched(&input, schemes[scheme], "max");
            assert_at_most(most.cost, 2 / sqrt(3) * largest);
            assert_true(most.bound <= most.cost && most.bound >= largest * (1 - 1e-9));
        }
    }
}

TEST(a_wider_scheme_costs_no_more_and_bounds_the_narrower)
{
    for (int seed = 0; seed < 24; seed++) {
        const sample input = sample_of(seed, 2 + seed * 5 % 13);
        double narrower = HUGE_VAL;
        for (int scheme = 0; scheme < 5; scheme++) {
            const claims found =
                claims_of(&input, options_of("effort=fast scheme=%s objective=%s", schemes[scheme],
                                             seed % 2 == 0 ? "sum" : "max"));
            assert_true(found.cost <= narrower * (1 + 1e-9) && found.bound <= narrower);
            narrower = found.cost;
        }
    }
}

TEST(known_optima_are_met)
{
    const sample pair = {2, {15, 1}, {0}};
    const sample rank_one = {6, {1, 10, 2, 5, 6, 3}, {0}};
    const sample seven = {7, {1, 1, 1, 1, 1, 1, 1}, {0}};
    const sample classic = {8, {5, 5, 8, 10, 10, 12, 20, 30}, {0}};
    const struct {
        const sample *input;
        const char *options;
        double cost;
    } cases[] = {{&pair, "scheme=rectangles", 3},
                 {&pair, "scheme=free", 2.5},
                 {&pair, "scheme=free objective=max", 1.9375},
                 {&rank_one, "scheme=grid", 1},
                 {&seven, "scheme=recursive objective=max", 11.0 / 14},
                 {&classic, "scheme=columns", 5.5},
                 {&classic, "scheme=recursive", 5.46}};
    for (int at = 0; at < TRD_COUNT(cases); at++) {
        const claims found = claims_of(cases[at].input, options_of("%s", cases[at].options));
        assert_near(found.cost, cases[at].cost);
        assert_true(found.optimal);
    }
}

TEST(annealing_comes_close_to_the_exact_search)
{
    for (int seed = 0; seed < 6; seed++) {
        const sample input = sample_of(seed, 11);
        const char *objective = seed % 2 == 0 ? "sum" : "max";
        const claims quick =
            claims_of(&input, options_of("scheme=recursive effort=fast objective=%s", objective));
        const claims exact = claims_of(
            &input, options_of("scheme=recursive effort=fast exact objective=%s", objective));
        assert_true(exact.optimal && quick.bound <= exact.cost && exact.bound <= quick.cost);
        assert_true(quick.cost <= 1.01 * exact.cost);
    }
}

TEST(speeds_that_lie_far_apart_give_valid_plans)
{
    const sample input = {6, {1e12, 1e-12, 3e11, 1, 2e-12, 1e6}, {0}};
    for (int at = 0; at < 4 * TRD_COUNT(schemes); at++) {
        const claims found = claims_of(
            &input, options_of("effort=fast scheme=%s objective=%s %s", schemes[at / 4],
                               at % 2 == 0 ? "sum" : "max", at % 4 < 2 ? "" : "blocks=3x40"));
        assert_true(found.bound > 0 && found.bound <= found.cost);
    }
}

TEST(threads_do_not_change_the_plan)
{
    const sample input = sample_of(3, 24);
    for (int scheme = 3; scheme < TRD_COUNT(schemes); scheme++) {
        char *json[2];
        for (int at = 0; at < 2; at++) {
            toroid_plan *plan = plan_of(&input, options_of("effort=fast scheme=%s threads=%d",
                                                           schemes[scheme], 1 + 2 * at));
            assert_ok(toroid_plan_to_json(plan, &json[at], &error));
            toroid_plan_free(plan);
        }
        assert_string_equal(json[0], json[1]);
        toroid_text_free(json[0]);
        toroid_text_free(json[1]);
    }
}

TEST(a_stopped_search_gives_a_valid_plan)
{
    const sample input = sample_of(3, 12);
    for (int scheme = 2; scheme < TRD_COUNT(schemes); scheme++) {
        toroid_plan *plan = plan_of(
            &input, options_of("effort=fast exact time-limit=0 scheme=%s", schemes[scheme]));
        assert_true(number_in(plan, "search.stopped") == 1 && number_in(plan, "optimal") == 0);
        toroid_plan_free(plan);
    }
}

TEST(bad_calls_are_refused)
{
    toroid_plan *plan = NULL;
    int32_t owners[4];
    assert_fails(toroid_tile(NULL, 0, NULL, &plan, &error), TOROID_BAD_INPUT, "no speeds");
    assert_fails(toroid_tile(NULL, 2, NULL, &plan, &error), TOROID_BAD_INPUT, "no speeds");
    assert_fails(toroid_tile((double[]){1, 0}, 2, NULL, &plan, &error), TOROID_BAD_INPUT, "item 1");
    assert_fails(toroid_tile((double[]){NAN, 1}, 2, NULL, &plan, &error), TOROID_BAD_INPUT,
                 "item 0");
    assert_fails(toroid_tile((double[]){1}, 1, NULL, NULL, &error), TOROID_BAD_INPUT, "nowhere");
    assert_null(plan);
    assert_fails(toroid_tile_verify(NULL, NULL, NULL, &error), TOROID_BAD_INPUT, "NULL");
    assert_ok(toroid_tile((double[]){1, 2}, 2, NULL, &plan, &error));
    assert_fails(toroid_tile_owners(plan, owners, 4, &error), TOROID_BAD_INPUT, "--blocks");
    toroid_plan_free(plan);
    plan = plan_of(&(sample){2, {1, 2}, {0}}, options_of("blocks=3"));
    assert_fails(toroid_tile_owners(plan, owners, 4, &error), TOROID_BAD_INPUT, "3x3");
    toroid_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_scheme_keeps_its_guarantee),
        cmocka_unit_test(a_wider_scheme_costs_no_more_and_bounds_the_narrower),
        cmocka_unit_test(known_optima_are_met),
        cmocka_unit_test(annealing_comes_close_to_the_exact_search),
        cmocka_unit_test(speeds_that_lie_far_apart_give_valid_plans),
        cmocka_unit_test(threads_do_not_change_the_plan),
        cmocka_unit_test(a_stopped_search_gives_a_valid_plan),
        cmocka_unit_test(bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
