/* Whole placements of problems that are too large to enumerate. */
#include "samples.h"
#include "support/machines.h"

static toroid_plan *plan_of(const char *source, const toroid_pattern *pattern, const char *settings)
{
    toroid_options *options = options_of("effort=fast %s", settings);
    toroid_machine *machine = machine_from(source, settings);
    toroid_plan *plan = NULL;
    assert_ok(toroid_place(machine, pattern, options, &plan, &error));
    assert_ok(toroid_place_verify(plan, machine, pattern, NULL, NULL, &error));
    toroid_machine_free(machine);
    toroid_options_free(options);
    return plan;
}

static toroid_pattern *pattern_from(const char *source)
{
    toroid_pattern *pattern = NULL;
    assert_ok(toroid_pattern_read(source, NULL, &pattern, &error));
    return pattern;
}

static toroid_pattern *shuffled(const char *source)
{
    toroid_pattern *pattern = pattern_from(source);
    const trd_traffic *traffic = &pattern->traffic;
    const int64_t count = traffic->first[traffic->ranks];
    trd_pool pool = {0};
    trd_random random = trd_random_new(0, 0);
    int32_t *name = TRD_NEW(&pool, traffic->ranks, int32_t);
    int64_t *ends = TRD_NEW(&pool, 2 * count, int64_t);
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        const int32_t other = trd_random_below(&random, rank + 1);
        name[rank] = name[other];
        name[other] = rank;
    }
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            ends[at] = name[rank];
            ends[count + at] = name[traffic->partner[at]];
        }
    }
    toroid_pattern *made = NULL;
    assert_ok(toroid_pattern_from_traffic(traffic->ranks, count, ends, ends + count, NULL, &made,
                                          &error));
    trd_pool_free(&pool);
    toroid_pattern_free(pattern);
    return made;
}

/* Frees the pattern. */
static void assert_cost(const char *machine, toroid_pattern *pattern, const char *settings,
                        int cost)
{
    toroid_plan *plan = plan_of(machine, pattern, settings);
    assert_int_equal(number_in(plan, "cost"), cost);
    toroid_plan_free(plan);
    toroid_pattern_free(pattern);
}

TEST(a_stencil_is_folded_with_one_hop_to_each_neighbour)
{
    assert_cost("torus:8x8x8x8", pattern_from("stencil:64x64"), "", 4 * 4096);
    assert_cost("hypercube:10", pattern_from("stencil:32x32"), "", 4 * 1024);
    assert_cost("mesh:12x10", pattern_from("stencil:10x12:0,0"), "", 2 * (9 * 12 + 10 * 11));
}

TEST(a_stencil_is_recognised_however_it_is_numbered)
{
    assert_cost("torus:12x12x12", shuffled("stencil:12x12x12"), "", 6 * 1728);
    assert_cost("torus:7x5x9:0,1,0", shuffled("stencil:9x7x5:0,0,1"), "",
                2 * (8 * 35 + 6 * 45 + 315));
}

/* A node of 16 ranks has at least 16 edges to others, and a switch of 64 at least 32. */
TEST(the_nodes_of_a_tree_get_square_blocks)
{
    toroid_pattern *pattern = pattern_from("stencil:32x32");
    toroid_plan *plan = plan_of("tree:16x4:10,1", pattern, "slots=16");
    assert_int_equal(number_in(plan, "cost"), (64 * 16) + (9 * 16 * 32));
    assert_int_equal(number_in(plan, "optimal"), 1);
    toroid_plan_free(plan);
    toroid_pattern_free(pattern);
}

/* Rank r belongs to clique r % 8, and the cliques are tied in a ring by one light pair each. */
TEST(cliques_in_any_traffic_are_kept_together)
{
    double amount[64 * 64];
    for (int pair = 0; pair < 64 * 64; pair++) {
        const int from = pair / 64;
        const int to = pair % 64;
        amount[pair] = from % 8 == to % 8 ? 5 : from < 8 && to == (from + 1) % 8;
    }
    toroid_pattern *pattern = NULL;
    assert_ok(
        toroid_pattern_from_traffic(64, TRD_COUNT(amount), NULL, NULL, amount, &pattern, &error));
    assert_cost("tree:10x8:3,0", pattern, "", 8 * 3);
}

TEST(every_plan_costs_what_it_says_and_never_more_than_the_default)
{
    int gains = 0;
    for (int number = 0; number < 40; number++) {
        sample s;
        open_sample(&s, number, number % 8 == 0 ? 40 : 14);
        toroid_plan *plan = NULL;
        assert_ok(toroid_place(s.small.machine, s.small.pattern, s.options, &plan, &error));
        const double cost = cost_of_placement_plan(&s.small, plan);
        const double usual =
            placement_cost(&s.small, s.placing.rows, trd_default_order(&s.placing, &s.pool));
        expect_equal(&s, "the stated cost", number_in(plan, "cost"), cost);
        expect_at_most(&s, "the bound", number_in(plan, "lower_bound"), cost);
        expect_at_most(&s, "the cost", cost, usual);
        expect_equal(&s, "default_order", number_in(plan, "default_order"), cost == usual);
        gains += cost < usual;
        toroid_plan_free(plan);
        close_sample(&s);
    }
    assert_in_range(gains, 15, 40);
}

TEST(threads_change_no_plan)
{
    toroid_pattern *pattern = pattern_from("summa:4x6");
    int64_t where[2][24];
    for (int run = 0; run < 2; run++) {
        toroid_plan *plan = plan_of("torus:3x3x3", pattern, run == 0 ? "threads=1" : "threads=3");
        assert_ok(toroid_plan_get_ints(plan, "processor_of_rank", where[run], 24, NULL, &error));
        assert_int_equal(number_in(plan, "optimal"), 0);
        toroid_plan_free(plan);
    }
    assert_memory_equal(where[0], where[1], sizeof where[0]);
    toroid_pattern_free(pattern);
}

TEST(a_search_that_is_stopped_leaves_a_plan_that_verifies)
{
    toroid_pattern *pattern = pattern_from("summa:7x9");
    toroid_plan *plan = plan_of("mesh:4x4x4", pattern, "exact time-limit=0.001");
    assert_int_equal(number_in(plan, "search.stopped"), 1);
    assert_int_equal(number_in(plan, "optimal"), 0);
    toroid_plan_free(plan);
    toroid_pattern_free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stencil_is_folded_with_one_hop_to_each_neighbour),
        cmocka_unit_test(a_stencil_is_recognised_however_it_is_numbered),
        cmocka_unit_test(the_nodes_of_a_tree_get_square_blocks),
        cmocka_unit_test(cliques_in_any_traffic_are_kept_together),
        cmocka_unit_test(every_plan_costs_what_it_says_and_never_more_than_the_default),
        cmocka_unit_test(threads_change_no_plan),
        cmocka_unit_test(a_search_that_is_stopped_leaves_a_plan_that_verifies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
