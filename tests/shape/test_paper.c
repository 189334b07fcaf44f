/* Mao and Nicol (2003): the constructions meet their formulas, and each claim fails where it does.
 */
#include <math.h>
#include <stdio.h>

#include "base/arithmetic.h"
#include "support/check.h"
#include "support/shapes.h"

static int64_t figure(const char *topology, int64_t size, const char *options, const char *name)
{
    toroid_plan *plan = verified_shape(topology, size, options_of("%s", options));
    const int64_t value = (int64_t)number_in(plan, name);
    toroid_plan_free(plan);
    return value;
}

static int64_t internal(const char *topology, int64_t size, const char *options)
{
    return figure(topology, size, options, "internal_edges");
}

static void assert_refused(const char *topology, int64_t size, const char *text, const char *words)
{
    toroid_options *options = options_of("%s", text);
    toroid_plan *plan = NULL;
    assert_fails(toroid_shape(topology, size, options, &plan, &error), TOROID_BAD_INPUT, words);
    assert_null(plan);
    toroid_options_free(options);
}

/* Definition 6, as it is printed. */
static int64_t cubish_recurrence(int n, int64_t m)
{
    if (n == 1 || m == 1) {
        return m - 1;
    }
    for (int l = 2;; l++) {
        for (int i = 1; i <= n; i++) {
            const int64_t box = llround(pow(l, i - 1) * pow(l - 1, n - i + 1));
            if (box < m && m <= box / (l - 1) * l) {
                return cubish_recurrence(n, box) + cubish_recurrence(n - 1, m - box) + m - box;
            }
        }
    }
}

TEST(the_cubish_polyhedron_follows_its_recurrence)
{
    const char *topologies[] = {"torus:200", "torus:13x13", "torus:7x7x7", "mesh:4x4x4x4"};
    for (int n = 1; n <= 4; n++) {
        for (int64_t m = 1; m <= 144; m++) {
            assert_int_equal(internal(topologies[n - 1], m, "method=cubish"),
                             cubish_recurrence(n, m));
        }
    }
    for (int64_t m = 1; m <= 144; m++) { /* Lemma 15 */
        assert_int_equal(cubish_recurrence(2, m), floor(2 * (double)m - 2 * sqrt((double)m)));
    }
}

TEST(theorem_7_undercounts_on_a_torus)
{
    const char *tori[] = {"torus:3x3", "torus:4x4", "torus:8x8", "torus:5x5x5", "torus:8x8x8"};
    const int axes[] = {2, 2, 2, 3, 3};
    const int first[] = {3, 7, 21, 19, 65};
    for (int at = 0; at < TRD_COUNT(tori); at++) {
        for (int m = 1; m <= first[at]; m++) {
            assert_int_equal(internal(tori[at], m, "most-internal") >
                                 cubish_recurrence(axes[at], m),
                             m == first[at]);
        }
        assert_false(figure(tori[at], first[at], "method=cubish", "optimal"));
    }
    assert_refused("torus:4x4", 10, "method=cubish", "closes a ring along axis 0");
    assert_refused("mesh:9x2", 7, "method=cubish", "does not fit along axis 1");
    assert_int_equal(internal("mesh:9x2", 6, "method=cubish"), 7);
}

TEST(the_most_internal_edges_do_not_give_the_fewest_external_in_a_mesh)
{
    assert_int_equal(16 - 2 * internal("mesh:4x4", 4, "most-internal"), 8);
    assert_int_equal(figure("mesh:4x4", 4, "exact", "cost"), 4);
    assert_int_equal(figure("mesh:8x8", 32, "method=cubish", "cost"), 12);
    assert_int_equal(figure("mesh:8x8", 32, "exact", "cost"), 8);
}

TEST(halving_is_optimal_under_its_hypotheses)
{
    const char *topologies[] = {"hypercube:5", "torus:4x4x4x4x4", "torus:9x5x7x4x2"};
    for (int at = 0; at < TRD_COUNT(topologies); at++) {
        int64_t bits = 0;
        for (int m = 1; m <= 32; m++) {
            bits += __builtin_popcount((unsigned)m - 1);
            assert_int_equal(internal(topologies[at], m, "method=halving"), bits);
            assert_true(figure(topologies[at], m, "method=halving", "optimal"));
        }
    }
    assert_int_equal(internal("torus:3x3", 3, "most-internal"), 3); /* F(3) is 2 */
    assert_refused("torus:3x3", 3, "method=halving", "ring of 3");
    assert_refused("torus:8x8", 5, "method=halving", "at most 2^2 nodes");
}

TEST(the_flat_shape_follows_lemma_16)
{
    for (int64_t k = 3; k <= 7; k++) {
        char torus[32];
        snprintf(torus, sizeof torus, "torus:%dx%d", (int)k, (int)k);
        for (int64_t m = 1; m <= k * k; m++) {
            const int64_t edges = m < k           ? m - 1
                                  : m == k * k    ? 2 * m
                                  : m % k == 0    ? 2 * m - k
                                  : m / k < k - 1 ? 2 * m - k - 1
                                                  : 2 * m - k - 1 + m % k;
            assert_int_equal(internal(torus, m, "method=flat"), edges);
            assert_int_equal(internal(torus, m, "method=flat complement"), edges);
        }
    }
    assert_int_equal(internal("torus:2x2", 2, "most-internal"), 1); /* the lemma gives 2 */
    assert_refused("torus:2x2", 2, "method=flat", "both sides at least 3");
    assert_refused("torus:4x4x4", 2, "method=flat", "2-D torus");
}

TEST(lemma_14_and_theorem_17_miss_the_complements)
{
    assert_int_equal(internal("torus:5x5", 19, "method=flat"), 32);
    assert_int_equal(internal("torus:5x5", 19, "method=cubish complement"), 33);
    assert_int_equal(internal("torus:5x5", 19, "most-internal"), 33);
    assert_int_equal(internal("torus:8x8", 49, "method=flat"), 89);
    assert_int_equal(internal("torus:8x8", 49, "method=cubish"), 84);
    assert_int_equal(internal("torus:8x8", 49, "most-internal"), 90);
    assert_false(figure("torus:8x8", 49, "method=flat", "optimal"));
}

TEST(theorem_17_holds_up_to_half_the_torus)
{
    for (int k = 3; k <= 12; k++) {
        char torus[32];
        snprintf(torus, sizeof torus, "torus:%dx%d", k, k);
        for (int m = 1; m <= k * k / 2; m++) {
            const int64_t flat = internal(torus, m, "method=flat");
            assert_int_equal(figure(torus, m, "most-internal", "upper_bound"),
                             TRD_MAX(flat, cubish_recurrence(2, m)));
        }
    }
}

TEST(halving_the_8x8_torus_cuts_16_edges_not_8)
{
    assert_int_equal(figure("torus:8x8", 32, "exact", "lower_bound"), 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cubish_polyhedron_follows_its_recurrence),
        cmocka_unit_test(theorem_7_undercounts_on_a_torus),
        cmocka_unit_test(the_most_internal_edges_do_not_give_the_fewest_external_in_a_mesh),
        cmocka_unit_test(halving_is_optimal_under_its_hypotheses),
        cmocka_unit_test(the_flat_shape_follows_lemma_16),
        cmocka_unit_test(lemma_14_and_theorem_17_miss_the_complements),
        cmocka_unit_test(theorem_17_holds_up_to_half_the_torus),
        cmocka_unit_test(halving_the_8x8_torus_cuts_16_edges_not_8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
