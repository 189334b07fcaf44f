/* Busy nodes and cuboids, held against enumeration. */
#include "base/random.h"
#include "shape/machine.h"
#include "support/check.h"
#include "support/shapes.h"

static const char *const topologies[] = {"torus:5x5",   "mesh:4x6",  "torus:3x3x3:1,0,1",
                                         "hypercube:5", "torus:20",  "torus:2x3x4:0,0,1",
                                         "torus:6x6",   "mesh:1x4x5"};

/* Leaves from 1 to 15 nodes free. */
static uint64_t random_busy(const trd_topology *topology, uint64_t seed)
{
    trd_random random = trd_random_new(seed, 0);
    uint64_t busy = ((uint64_t)1 << topology->nodes) - 1;
    for (int left = trd_random_between(&random, 8, 15); left > 0; left--) {
        busy &= ~((uint64_t)1 << trd_random_below(&random, (int32_t)topology->nodes));
    }
    return busy;
}

static toroid_options *with_busy(toroid_options *options, uint64_t busy)
{
    set_members(options, "busy", busy);
    return options;
}

/* With no shape to start from, so that the bound and the branching do all the work. */
static void check_search_alone(const char *text, toroid_options *options, int size, int64_t cost)
{
    trd_pool pool = {0};
    trd_shape_request request;
    trd_machine machine;
    trd_run run;
    bool inside[64];
    assert_ok(trd_read_shape_request(text, options, &pool, &request, &error));
    assert_true(trd_machine_make(&request, &pool, &machine));
    trd_run_start(&run, NULL);
    trd_pick pick = {size, inside, INT64_MAX, -9999};
    trd_bound_pick(&machine, &run, &pool, &pick);
    assert_true(pick.bound <= cost);
    assert_true(size < machine.count || pick.bound == cost);
    trd_budget budget = trd_budget_new(&run, 1e9);
    trd_search_picks(&machine, &budget, &pool, &pick);
    assert_int_equal(pick.cost, cost);
    assert_int_equal(pick.bound, cost);
    trd_pool_free(&pool);
    toroid_options_free(options);
}

TEST(the_best_free_nodes_are_found_and_proven)
{
    for (int seed = 0; seed < 32; seed++) {
        const char *text = topologies[seed % TRD_COUNT(topologies)];
        const trd_topology topology = topology_of(text);
        const uint64_t busy = random_busy(&topology, (uint64_t)seed);
        const best_sets best = best_of_all_sets(&topology, busy);
        for (int size = 1; size <= topology.nodes - __builtin_popcountll(busy); size++) {
            toroid_plan *plan =
                verified_shape(text, size, with_busy(options_of("effort=fast"), busy));
            assert_int_equal(number_in(plan, "cost"), best.fewest_external[size]);
            assert_true(number_in(plan, "optimal"));
            toroid_plan_free(plan);
            plan = verified_shape(text, size,
                                  with_busy(options_of("effort=fast most-internal"), busy));
            assert_int_equal(number_in(plan, "internal_edges"), best.most_internal[size]);
            assert_true(number_in(plan, "optimal"));
            toroid_plan_free(plan);
            check_search_alone(text, with_busy(options_of("exact"), busy), size,
                               best.fewest_external[size]);
            check_search_alone(text, with_busy(options_of("most-internal"), busy), size,
                               -2 * best.most_internal[size]);
        }
    }
}

TEST(the_ideal_shape_is_moved_to_where_it_fits)
{
    toroid_plan *plan =
        verified_shape("torus:32x32x32:1,0,1", 256, options_of("busy=0,1,1057,992"));
    assert_int_equal(number_in(plan, "cost"), 192);
    assert_true(number_in(plan, "optimal"));
    toroid_plan_free(plan);
}

static toroid_plan *crowded_plan(const char *more)
{
    double busy[300];
    trd_random random = trd_random_new(1, 0);
    for (int at = 0; at < TRD_COUNT(busy); at++) {
        busy[at] = trd_random_below(&random, 1728);
    }
    toroid_options *options = options_of("effort=fast %s", more);
    assert_ok(toroid_options_set_list(options, "busy", busy, TRD_COUNT(busy), &error));
    return verified_shape("torus:12x12x12", 400, options);
}

TEST(the_plan_is_the_same_on_any_number_of_threads)
{
    char *json[2];
    for (int at = 0; at < 2; at++) {
        toroid_plan *plan = crowded_plan(at == 0 ? "threads=1" : "threads=3");
        assert_false(number_in(plan, "optimal")); /* so every trial ran */
        assert_ok(toroid_plan_to_json(plan, &json[at], &error));
        toroid_plan_free(plan);
    }
    assert_string_equal(json[0], json[1]);
    toroid_text_free(json[0]);
    toroid_text_free(json[1]);
}

TEST(a_stopped_search_still_gives_a_valid_plan)
{
    toroid_plan *plan = crowded_plan("exact time-limit=0");
    assert_true(number_in(plan, "search.stopped"));
    assert_false(number_in(plan, "optimal"));
    toroid_plan_free(plan);
}

static bool fits_somewhere(const trd_topology *topology, const int64_t *size, uint64_t busy)
{
    trd_cuboid cuboid = {{0}, {size[0], size[1], size[2]}};
    do {
        int64_t nodes[64];
        bool fits = true;
        for (int axis = 0; axis < 3; axis++) {
            fits &= trd_axis_cut(topology, axis) == 2 ||
                    cuboid.start[axis] + size[axis] <= topology->side[axis];
        }
        trd_list_nodes(topology, &cuboid, 1, nodes);
        for (int64_t at = 0; at < trd_volume(3, size); at++) {
            fits &= (busy >> nodes[at] & 1) == 0;
        }
        if (fits) {
            return true;
        }
    } while (trd_next_position(3, topology->side, cuboid.start));
    return false;
}

static void check_boxes(const char *text, uint64_t busy)
{
    const trd_topology topology = topology_of(text);
    int64_t widest[65] = {0}; /* one more than the bisection; 0 where no cuboid fits */
    int64_t last[3] = {0};
    do {
        trd_topology inner = topology;
        for (int axis = 0; axis < 3; axis++) {
            inner.side[axis] = last[axis] + 1;
            inner.periodic[axis] &= inner.side[axis] == topology.side[axis];
        }
        inner.nodes = trd_volume(3, inner.side);
        if (fits_somewhere(&topology, inner.side, busy)) {
            const int64_t width = best_of_down_sets(&inner).fewest_external[inner.nodes / 2];
            widest[inner.nodes] = TRD_MAX(widest[inner.nodes], width + 1);
        }
    } while (trd_next_position(3, topology.side, last));
    for (int size = 1; size <= topology.nodes - __builtin_popcountll(busy); size++) {
        toroid_options *options = with_busy(options_of("box"), busy);
        toroid_plan *plan = NULL;
        if (widest[size] == 0) {
            assert_fails(toroid_shape(text, size, options, &plan, &error), TOROID_BAD_INPUT,
                         "no cuboid of exactly");
            toroid_options_free(options);
            continue;
        }
        plan = verified_shape(text, size, options);
        assert_int_equal(number_in(plan, "bisection"), widest[size] - 1);
        assert_true(number_in(plan, "optimal"));
        toroid_plan_free(plan);
    }
}

TEST(the_cuboid_has_the_widest_bisection)
{
    const char *texts[] = {"torus:4x4x3", "torus:3x5x4:1,0,1", "mesh:3x3x5", "torus:2x9x3:0,1,0"};
    for (int at = 0; at < TRD_COUNT(texts); at++) {
        check_boxes(texts[at], 0);
        check_boxes(texts[at], 1U << 17);
        check_boxes(texts[at], 1U << 1 | 1U << 22 | 1U << 30);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_free_nodes_are_found_and_proven),
        cmocka_unit_test(the_ideal_shape_is_moved_to_where_it_fits),
        cmocka_unit_test(the_plan_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(a_stopped_search_still_gives_a_valid_plan),
        cmocka_unit_test(the_cuboid_has_the_widest_bisection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
