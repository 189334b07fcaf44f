/* The parts of libtoroid_mpi that need no ranks. */
#include <math.h>
#include <stdio.h>

#include "place/predict/predict.h"
#include "place/predict/recommend.h"
#include "ranks.h"

static void check_dims(int count, const int64_t *sides, const int *periods, int first, int second)
{
    int dims[] = {0, 0};
    assert_ok(toroid_mpi_dims_create(count, 2, sides, periods, dims, &error));
    assert_int_equal(dims[0], first);
    assert_int_equal(dims[1], second);
}

TEST(without_sides_the_process_grid_is_the_squarest)
{
    for (int count = 1; count <= 1024; count++) {
        int small = (int)sqrt(count);
        while (count % small != 0) {
            small--;
        }
        check_dims(count, NULL, (int[]){1, 1}, count / small, small);
    }
    int dims[] = {0, 0, 0};
    assert_ok(toroid_mpi_dims_create(360, 3, NULL, NULL, dims, &error));
    assert_memory_equal(dims, ((int[]){9, 8, 5}), sizeof dims);
}

TEST(the_process_grid_follows_the_domain)
{
    check_dims(64, (int64_t[]){100, 1600}, NULL, 2, 32);
    check_dims(2, (int64_t[]){150, 100}, NULL, 2, 1);
    check_dims(2, (int64_t[]){150, 100}, (int[]){1, 0}, 1, 2);
    check_dims(7, (int64_t[]){7, 6}, NULL, 7, 1);
    int dims[] = {0, 0, 1};
    assert_ok(toroid_mpi_dims_create(36, 3, (int64_t[]){400, 900, 5000}, NULL, dims, &error));
    assert_memory_equal(dims, ((int[]){4, 9, 1}), sizeof dims);
}

TEST(impossible_process_grids_are_refused)
{
    int dims[] = {0, 0};
    assert_fails(toroid_mpi_dims_create(7, 2, (int64_t[]){6, 6}, NULL, dims, &error),
                 TOROID_BAD_INPUT, "each rank a cell");
    assert_fails(toroid_mpi_dims_create(7, 2, (int64_t[]){6, 0}, NULL, dims, &error),
                 TOROID_BAD_INPUT, "along axis 1");
    assert_fails(toroid_mpi_dims_create(7, 2, NULL, NULL, (int[]){2, 0}, &error), TOROID_BAD_INPUT,
                 "given `dims`");
    assert_fails(toroid_mpi_dims_create(0, 2, NULL, NULL, dims, &error), TOROID_BAD_INPUT,
                 "needs a rank");
    assert_true(dims[0] == 0 && dims[1] == 0);
}

typedef struct problem {
    toroid_machine *machine;
    toroid_pattern *pattern;
    toroid_options *options;
} problem;

static problem open_problem(const char *machine, const char *pattern, const char *options)
{
    problem made = {.options = options_of("effort=fast %s", options)};
    assert_ok(toroid_machine_read(machine, made.options, &made.machine, &error));
    assert_ok(toroid_pattern_read(pattern, NULL, &made.pattern, &error));
    return made;
}

static void close_problem(problem *made)
{
    toroid_machine_free(made->machine);
    toroid_pattern_free(made->pattern);
    toroid_options_free(made->options);
}

/* Closes the problem. */
static double time_in_order(problem made)
{
    trd_pool pool = {0};
    trd_placing placing;
    assert_ok(trd_placing_open(made.machine, made.pattern, made.options, &pool, &placing, &error));
    placing = trd_placing_shaped(&placing, placing.rows, &pool);
    const double time = trd_predict_time(&placing, trd_identity(placing.ranks, &pool), &pool);
    trd_pool_free(&pool);
    close_problem(&made);
    return time;
}

static double default_time(const char *machine, const char *pattern, const char *options)
{
    return time_in_order(open_problem(machine, pattern, options));
}

/* Four hosts on one switch. A flat root's link carries three messages in each of four steps. In a
 * halo exchange on a ring, each host's link carries two each way. */
TEST(predicted_times_match_those_worked_out_by_hand)
{
    assert_true(default_time("tree:4:1", "summa:1x4", "broadcast=flat") == 12);
    assert_true(default_time("tree:4:1", "summa:4x1", "broadcast=flat bandwidths=4") == 3);
    assert_true(default_time("tree:4:1", "summa:1x2", "broadcast=tree") == 2);
    assert_true(default_time("tree:4:1", "stencil:4:1", "") == 2);
}

/* On a ring, the next root can start once its successor has passed the last panel on: after three
 * hops, however long the ring. The last broadcast then makes all its hops. */
TEST(broadcasts_overlap_as_far_as_their_ranks_are_free)
{
    assert_true(default_time("tree:4:1", "summa:1x4", "broadcast=ring") == 3 * 3 + 3);
    assert_true(default_time("tree:6:1", "summa:1x6", "broadcast=ring") == 5 * 3 + 5);
}

/* In a ring or a tree a rank sends one message at a time, so on one switch no two share a link. */
TEST(without_shared_links_the_flows_take_as_long_as_the_rounds)
{
    enum { SIDE = 7, HOSTS = SIDE * SIDE };
    double costs[HOSTS * HOSTS];
    for (int at = 0; at < HOSTS * HOSTS; at++) {
        costs[at] = at / HOSTS != at % HOSTS;
    }
    for (int at = 0; at < 2 * HOSTS; at++) {
        char pattern[32];
        snprintf(pattern, sizeof pattern, "summa:%dx%d", 1 + at / SIDE % SIDE, 1 + at % SIDE);
        const char *options = at < HOSTS ? "broadcast=ring" : "broadcast=tree";
        problem pairs = open_problem("tree:49:1", pattern, options);
        toroid_machine_free(pairs.machine);
        assert_ok(toroid_machine_from_costs(costs, HOSTS, NULL, &pairs.machine, &error));
        assert_true(fabs(default_time("tree:49:1", pattern, options) - time_in_order(pairs)) <
                    1e-9);
    }
}

/* Strips of rows cross every uplink in each column; blocks let a ring cross only twice. */
TEST(rings_on_clusters_get_blocks)
{
    problem made = open_problem("tree:4x16", "summa:8x8", "broadcast=ring bandwidths=5,10");
    toroid_plan *plan = NULL;
    int64_t processors[64];
    assert_ok(trd_recommend(made.machine, made.pattern, made.options, &plan, &error));
    assert_ok(toroid_plan_get_ints(plan, "processor_of_rank", processors, 64, NULL, &error));
    assert_true(number_in(plan, "predicted_time") < 0.9);
    for (int row = 0; row < 8; row++) {
        int crossings = 0;
        for (int column = 0; column < 8; column++) {
            crossings +=
                processors[row * 8 + column] / 16 != processors[row * 8 + (column + 1) % 8] / 16;
        }
        assert_int_equal(crossings, 2);
    }
    toroid_plan_free(plan);
    close_problem(&made);
}

TEST(a_recommended_order_keeps_the_speeds)
{
    problem made = open_problem("tree:2x4", "summa:2x4", "broadcast=ring speeds=2x3,6x1");
    toroid_plan *plan = NULL;
    assert_ok(trd_recommend(made.machine, made.pattern, made.options, &plan, &error));
    assert_true(number_in(plan, "processor_of_rank.0") + number_in(plan, "processor_of_rank.1") ==
                1);
    assert_int_equal(number_in(plan, "speed_of_rank.1"), 3);
    assert_ok(toroid_place_verify(plan, made.machine, made.pattern, NULL, NULL, &error));
    toroid_plan_free(plan);
    close_problem(&made);
}

/* SimGrid needs 46 times one message's time. Equal shares of each link would give 64. */
TEST(short_routes_finish_first_and_free_the_next_root)
{
    assert_true(fabs(default_time("torus:4x4x4", "summa:8x8", "broadcast=flat") - 46) < 2);
}

static double recommended_time(const char *machine, const char *pattern, const char *options)
{
    problem made = open_problem(machine, pattern, options);
    toroid_plan *plan = NULL;
    assert_ok(trd_recommend(made.machine, made.pattern, made.options, &plan, &error));
    assert_ok(toroid_place_verify(plan, made.machine, made.pattern, NULL, NULL, &error));
    const double time = number_in(plan, "predicted_time");
    assert_int_equal(number_in(plan, "default_order"), time == 1);
    toroid_plan_free(plan);
    close_problem(&made);
    return time;
}

/* With a row in each cluster, the sum is at its least, but one uplink carries a whole step. */
TEST(flat_summa_is_spread_over_shared_uplinks)
{
    assert_true(recommended_time("tree:4x4:10,1", "summa:4x4", "bandwidths=1,10") < 0.9);
}

TEST(an_order_that_is_already_best_stays)
{
    assert_true(recommended_time("torus:4x4", "stencil:4x4:1,1", "") == 1);
    assert_true(recommended_time("torus:4x4", "summa:4x4", "broadcast=ring objective=max") == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_sides_the_process_grid_is_the_squarest),
        cmocka_unit_test(the_process_grid_follows_the_domain),
        cmocka_unit_test(impossible_process_grids_are_refused),
        cmocka_unit_test(rings_on_clusters_get_blocks),
        cmocka_unit_test(a_recommended_order_keeps_the_speeds),
        cmocka_unit_test(predicted_times_match_those_worked_out_by_hand),
        cmocka_unit_test(broadcasts_overlap_as_far_as_their_ranks_are_free),
        cmocka_unit_test(without_shared_links_the_flows_take_as_long_as_the_rounds),
        cmocka_unit_test(short_routes_finish_first_and_free_the_next_root),
        cmocka_unit_test(flat_summa_is_spread_over_shared_uplinks),
        cmocka_unit_test(an_order_that_is_already_best_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
