/* The tables of methods and bounds. */
#include "partition/bounds/bounds.h"
#include "partition/outcome.h"
#include "support/check.h"

TEST(the_option_lists_the_methods_in_the_order_of_their_table)
{
    const char *choices = trd_option_of(TRD_OPTION_METHOD)->value;
    int offered = 1;
    for (const char *at = choices; *at != '\0'; at++) {
        offered += *at == '|';
    }
    assert_null(trd_method_at(offered));
    for (int at = 0; at < offered; at++) {
        const trd_method *method = trd_method_at(at);
        assert_int_equal(trd_choice_index(choices, method->name), at);
        assert_int_equal(method->proves & ~method->supports, 0);
    }
}

TEST(a_method_refuses_what_it_does_not_support)
{
    const trd_method *method = NULL;
    assert_ok(trd_choose_method(NULL, TRD_SPARSE, &method, &error));
    assert_string_equal(method->name, "rectilinear");
    toroid_options *options = options_of("method=free tiles=unequal wrap=0 min-width=1");
    assert_int_equal(trd_features_of_options(options), TRD_MIN_WIDTH);
    assert_fails(trd_choose_method(options, TRD_MIN_WIDTH, &method, &error), TOROID_BAD_INPUT,
                 "--min-width is for --method boxes or jagged or rectilinear, not free");
    toroid_options_free(options);
}

typedef struct fixture {
    toroid_grid *grid;
    toroid_options *options;
    trd_run run;
    trd_request request;
    trd_pool pool;
    trd_outcome outcome;
} fixture;

static void set_up(fixture *f, const char *method)
{
    *f = (fixture){.options = options_of("method=%s neighbour-cost=2 effort=fast", method)};
    assert_ok(toroid_grid_read("mesh:3x4", NULL, &f->grid, &error));
    trd_run_start(&f->run, f->options);
    assert_ok(trd_problem_make(f->grid, f->options, &f->run, &f->request.problem, &error));
    assert_ok(trd_request_complete(&f->request, 3, f->options, &error));
}

static void tear_down(fixture *f)
{
    trd_pool_free(&f->pool);
    toroid_options_free(f->options);
    toroid_grid_free(f->grid);
}

TEST(a_new_feature_turns_every_direct_bound_off)
{
    for (int at = 0; trd_method_at(at) != NULL; at++) {
        fixture f;
        set_up(&f, trd_method_at(at)->name);
        assert_ok(trd_solve_partition(&f.request, NULL, &f.run, &f.pool, &f.outcome, &error));
        assert_true(f.outcome.bound.value > 4);
        f.request.features |= 1U << 31;
        assert_ok(trd_outcome_of_layout(&f.request, &f.run, &f.pool, &f.outcome, &error));
        assert_true(f.outcome.bound.value == 0);
        tear_down(&f);
    }
}

TEST(a_search_proves_nothing_under_a_feature_that_its_row_lacks)
{
    for (int at = 0; trd_method_at(at) != NULL; at++) {
        fixture f;
        set_up(&f, trd_method_at(at)->name);
        trd_method method = *f.request.method;
        method.proves &= ~(trd_features)TRD_NEIGHBOUR_COST;
        method.check = trd_widest_method(method.kind)->check;
        f.request.method = &method;
        assert_ok(trd_solve_partition(&f.request, NULL, &f.run, &f.pool, &f.outcome, &error));
        assert_false(f.outcome.bound.from_search);
        f.run.exact = true;
        assert_fails(trd_solve_partition(&f.request, NULL, &f.run, &f.pool, &f.outcome, &error),
                     TOROID_BAD_INPUT, "--exact has no proof");
        tear_down(&f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_option_lists_the_methods_in_the_order_of_their_table),
        cmocka_unit_test(a_method_refuses_what_it_does_not_support),
        cmocka_unit_test(a_new_feature_turns_every_direct_bound_off),
        cmocka_unit_test(a_search_proves_nothing_under_a_feature_that_its_row_lacks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
