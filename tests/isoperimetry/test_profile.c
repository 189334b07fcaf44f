#include "base/arithmetic.h"
#include "isoperimetry/counts.h"
#include "isoperimetry/profile.h"
#include "support/check.h"
#include "support/shapes.h"

static void check_compression(const char *text)
{
    const trd_topology topology = topology_of(text);
    const best_sets all = best_of_all_sets(&topology, 0);
    const best_sets down = best_of_down_sets(&topology);
    assert_memory_equal(&all, &down, sizeof all);
}

TEST(some_best_set_is_a_down_set)
{
    for_each_topology(3, 1, 16, check_compression);
    check_compression("torus:2x3x3:0,1,0");
}

static void check_bounds(const char *text, bool exact)
{
    const trd_topology topology = topology_of(text);
    const best_sets best = best_of_down_sets(&topology);
    trd_pool pool = {0};
    const int64_t *table = trd_external_edge_profile(&topology, &pool);
    for (int64_t size = 0; size <= topology.nodes; size++) {
        const int64_t fewest = best.fewest_external[size];
        const int64_t most = best.most_internal[size];
        assert_in_range(trd_least_external_edges(&topology, size), exact ? fewest : 0, table[size]);
        assert_in_range(table[size], fewest * 9 / 10, fewest);
        assert_in_range(trd_internal_edge_bound(&topology, size).edges, most,
                        exact ? most : INT32_MAX);
        int64_t lowest = fewest;
        for (int64_t end = size; end <= topology.nodes; end++) {
            lowest = TRD_MIN(lowest, best.fewest_external[end]);
            assert_in_range(trd_least_external_edges_between(&topology, size, end),
                            exact && topology.axes <= 2 ? lowest : lowest / 3, lowest);
        }
    }
    trd_pool_free(&pool);
}

static void check_exact(const char *text)
{
    check_bounds(text, true);
}

static void check_sound(const char *text)
{
    check_bounds(text, false);
}

TEST(the_bounds_are_exact_on_one_and_two_axes)
{
    for_each_topology(1, 1, 9, check_exact);
    for_each_topology(2, 1, 56, check_exact);
    check_exact("torus:9x1x7:0,1,1");
    check_exact("torus:10x6:1,0");
}

TEST(the_bounds_are_exact_on_products_of_edges_triangles_and_squares)
{
    const char *texts[] = {"hypercube:5", "torus:3x3x3", "torus:4x2x3", "torus:2x3x2x3",
                           "torus:4x4x3"};
    for (int at = 0; at < TRD_COUNT(texts); at++) {
        check_exact(texts[at]);
    }
}

TEST(the_bounds_hold_on_more_axes)
{
    for_each_topology(3, 2, 64, check_sound);
    for_each_topology(4, 2, 54, check_sound);
}

static void check_open_mesh(const char *text)
{
    trd_topology topology = topology_of(text);
    for (int axis = 0; axis < topology.axes; axis++) {
        if (topology.periodic[axis]) {
            return;
        }
    }
    const best_sets best = best_of_down_sets(&topology);
    const trd_lattice lattice = trd_lattice_of(&topology, TRD_MOST_INTERNAL);
    for (int64_t size = 0; size <= topology.nodes; size++) {
        assert_int_equal(trd_cubish_edges(&lattice, size), best.most_internal[size]);
    }
}

TEST(the_cubish_polyhedron_is_best_in_any_open_mesh)
{
    for_each_topology(3, 2, 64, check_open_mesh);
    for_each_topology(4, 2, 54, check_open_mesh);
}

TEST(the_halving_recurrence_counts_the_one_bits)
{
    int64_t bits = 0;
    for (int64_t size = 1; size < 5000; size++) {
        bits += __builtin_popcountll((unsigned long long)size - 1);
        assert_int_equal(trd_lexicographic_edges(0, size), bits);
        assert_int_equal(trd_lexicographic_edges(0, (size + 1) / 2) +
                             trd_lexicographic_edges(0, size / 2) + size / 2,
                         bits);
    }
}

TEST(the_fewest_external_edges_are_not_monotone)
{
    const trd_topology small = topology_of("torus:3x3");
    const trd_topology large = topology_of("torus:8x8");
    assert_int_equal(trd_least_external_edges(&small, 5), 8);
    assert_int_equal(trd_least_external_edges(&small, 6), 6);
    assert_int_equal(trd_least_external_edges(&large, 23), 18);
    assert_int_equal(trd_least_external_edges_between(&large, 23, 25), 16);
    assert_int_equal(trd_least_external_edges_between(&large, 5, 52), 10);
}

TEST(huge_topologies_meet_their_boxes)
{
    const trd_topology cube = topology_of("torus:10000x10000x10000");
    assert_int_equal(trd_least_external_edges(&cube, 1000000000), 6000000);
    assert_int_equal(trd_least_external_edges(&cube, 160000000000), 160000000);
    assert_int_equal(trd_least_external_edges(&cube, 500000000000), 200000000);
    assert_int_equal(trd_least_external_edges(&cube, 1001), 604);
    const trd_topology plane = topology_of("mesh:67108864x134217728");
    assert_int_equal(trd_least_external_edges(&plane, plane.nodes / 2 + 1), 67108865);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(some_best_set_is_a_down_set),
        cmocka_unit_test(the_bounds_are_exact_on_one_and_two_axes),
        cmocka_unit_test(the_bounds_are_exact_on_products_of_edges_triangles_and_squares),
        cmocka_unit_test(the_bounds_hold_on_more_axes),
        cmocka_unit_test(the_cubish_polyhedron_is_best_in_any_open_mesh),
        cmocka_unit_test(the_halving_recurrence_counts_the_one_bits),
        cmocka_unit_test(the_fewest_external_edges_are_not_monotone),
        cmocka_unit_test(huge_topologies_meet_their_boxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
