/* Placements that keep each rank on its speed. Reading a plan's cost checks that it does. */
#include "place/bounds/bounds.h"
#include "place/exact/exact.h"
#include "place/search/starts.h"
#include "place/search/swaps.h"
#include "samples.h"
#include "support/machines.h"

static void expect_speeds_kept(const sample *s, const char *what, const int32_t *where)
{
    bool used[MOST_SMALL_PROCESSORS] = {false};
    for (int32_t rank = 0; rank < s->small.ranks; rank++) {
        expect_equal(s, what, s->small.speed[where[rank]], s->small.speed[rank]);
        assert_false(used[where[rank]]);
        used[where[rank]] = true;
    }
}

TEST(branch_and_bound_finds_the_optimum_unaided)
{
    for (int number = 0; number < 1500; number++) {
        sample s;
        open_sample_with_speeds(&s, number, number % 5 == 0 ? 9 : 7);
        int32_t *where = trd_default_order(&s.placing, &s.pool);
        trd_budget budget = trd_budget_new(&s.run, HUGE_VAL);
        assert_true(trd_search_exactly(&s.placing, &budget, 0, HUGE_VAL, where, &s.pool).complete);
        expect_speeds_kept(&s, "a speed", where);
        expect_equal(&s, "the cost", placement_cost(&s.small, s.placing.rows, where),
                     best_placement(&s.small));
        close_sample(&s);
    }
}

TEST(the_bound_holds_and_gains_from_the_speeds)
{
    int gains = 0;
    for (int number = 0; number < 1000; number++) {
        sample s;
        open_sample_with_speeds(&s, number, 8);
        const double bound = trd_placement_bound(&s.placing, &s.run, &s.pool).value;
        expect_at_most(&s, "the bound", bound, best_placement(&s.small));
        s.placing.classes = (trd_classes){0};
        gains += bound > 1.01 * trd_placement_bound(&s.placing, &s.run, &s.pool).value;
        close_sample(&s);
    }
    assert_in_range(gains, 200, 1000);
}

TEST(exact_plans_are_optimal_and_verify)
{
    for (int number = 0; number < 200; number++) {
        sample s;
        open_sample_with_speeds(&s, number, 8);
        const small_placing *small = &s.small;
        toroid_plan *plan = NULL;
        assert_ok(toroid_options_set(s.options, "exact", "1", &error));
        assert_ok(toroid_place(small->machine, small->pattern, s.options, &plan, &error));
        const double best = best_placement(small);
        expect_equal(&s, "the plan's cost", cost_of_placement_plan(small, plan), best);
        expect_at_most(&s, "the bound", number_in(plan, "lower_bound"), best);
        expect_equal(&s, "optimal", number_in(plan, "optimal"), 1);
        assert_ok(toroid_place_verify(plan, small->machine, small->pattern, NULL, NULL, &error));
        toroid_plan_free(plan);
        close_sample(&s);
    }
}

/* A search whose result loses would hide a fault, so each is looked at by itself. */
TEST(each_search_keeps_the_speeds)
{
    for (int number = 0; number < 200; number++) {
        sample s;
        open_sample_with_speeds(&s, number, number % 2 == 0 ? 64 : 5);
        trd_annealing annealing = {.placing = &s.placing,
                                   .regions = trd_regions_of(s.small.machine, &s.pool)};
        trd_prepare_moves(&annealing, &s.pool);
        trd_prepare_sum(&annealing, &s.pool);
        int32_t where[MOST_SMALL_PROCESSORS];
        trd_budget budget = trd_budget_new(&s.run, number % 3 == 0 ? 1000 : 1e9);
        trd_halve_traffic(&annealing.regions, &s.placing, 2, &s.random, &budget, where, &s.pool);
        expect_speeds_kept(&s, "a speed after bisection", where);
        budget = trd_budget_new(&s.run, 2e5);
        trd_anneal_swaps(&annealing, s.placing.goal, 0.3, &s.random, &budget, where, &s.pool);
        expect_speeds_kept(&s, "a speed after annealing", where);
        budget = trd_budget_new(&s.run, 2e5);
        trd_search_with_tabus(&s.placing, &s.random, &budget, where, &s.pool);
        expect_speeds_kept(&s, "a speed after tabu search", where);
        close_sample(&s);
    }
}

/* The upper half of the stencil is fast, and nodes of 16 have one speed. Each is best given a
 * square, which has 16 edges to others. */
TEST(the_search_gains_within_each_speed)
{
    toroid_options *options = options_of("effort=fast speeds=128x5,128x1");
    toroid_machine *machine = machine_from("tree:16:1", "slots=16");
    toroid_pattern *pattern = NULL;
    toroid_plan *plan = NULL;
    assert_ok(toroid_pattern_read("stencil:16x16", NULL, &pattern, &error));
    assert_ok(toroid_place(machine, pattern, options, &plan, &error));
    assert_int_equal(number_in(plan, "default_costs.sum"), 16 * 32);
    assert_int_equal(number_in(plan, "cost"), 16 * 16);
    assert_ok(toroid_place_verify(plan, machine, pattern, NULL, NULL, &error));
    toroid_plan_free(plan);
    toroid_pattern_free(pattern);
    toroid_machine_free(machine);
    toroid_options_free(options);
}

TEST(a_partition_in_memory_brings_its_speeds_and_may_share_its_options)
{
    toroid_options *options = options_of("effort=fast speeds=4x20,4x1");
    toroid_machine *machine = machine_from("tree:6x2", "");
    toroid_grid *grid = NULL;
    toroid_plan *partition = NULL;
    toroid_pattern *pattern = NULL;
    assert_ok(toroid_grid_read("mesh:40x40", NULL, &grid, &error));
    assert_ok(toroid_partition(grid, 8, options, &partition, &error));
    assert_ok(toroid_pattern_from_plan(partition, &pattern, &error));
    toroid_plan_free(partition);
    for (int shared = 0; shared < 2; shared++) {
        toroid_plan *plan = NULL;
        int64_t where[8];
        assert_ok(toroid_place(machine, pattern, shared ? options : NULL, &plan, &error));
        assert_ok(toroid_plan_get_ints(plan, "processor_of_rank", where, 8, NULL, &error));
        for (int rank = 0; rank < 8; rank++) {
            assert_int_equal(where[rank] / 4, rank / 4);
        }
        assert_ok(toroid_place_verify(plan, machine, pattern, NULL, NULL, &error));
        toroid_plan_free(plan);
    }
    toroid_pattern_free(pattern);
    toroid_grid_free(grid);
    toroid_machine_free(machine);
    toroid_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(branch_and_bound_finds_the_optimum_unaided),
        cmocka_unit_test(the_bound_holds_and_gains_from_the_speeds),
        cmocka_unit_test(exact_plans_are_optimal_and_verify),
        cmocka_unit_test(each_search_keeps_the_speeds),
        cmocka_unit_test(the_search_gains_within_each_speed),
        cmocka_unit_test(a_partition_in_memory_brings_its_speeds_and_may_share_its_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
