#include "support/check.h"

#include "partition/problem/tile_rule.h"

enum { MOST = 64 };

/* `widths` has a digit for each slab. */
static void assert_widths(trd_tile_rule rule, int32_t side, int32_t slabs, const char *widths)
{
    int32_t at[MOST + 1];
    char found[MOST + 1] = "";
    assert_true(trd_equal_cuts(rule, side, slabs, at));
    for (int32_t slab = 0; slab < slabs; slab++) {
        found[slab] = (char)('0' + at[slab + 1] - at[slab]);
    }
    assert_string_equal(found, widths);
}

TEST(the_plain_split_spreads_the_remainder)
{
    assert_widths(TRD_TILES_UNEQUAL, 18, 4, "4545");
}

TEST(nemo_widens_the_first_slabs)
{
    assert_widths(TRD_TILES_NEMO, 18, 4, "5544");
    assert_widths(TRD_TILES_NEMO, 10, 3, "433");
    assert_widths(TRD_TILES_NEMO, 12, 3, "444");
}

TEST(fms_mirrors_where_it_can)
{
    assert_widths(TRD_TILES_FMS, 18, 4, "5445");
    assert_widths(TRD_TILES_FMS, 10, 3, "424");
    assert_widths(TRD_TILES_FMS, 11, 5, "32123");
    assert_widths(TRD_TILES_FMS, 22, 7, "4332334");
    assert_widths(TRD_TILES_FMS, 11, 4, "3332");
    assert_widths(TRD_TILES_FMS, 10, 7, "2221111");
}

TEST(every_rule_covers_the_side_without_an_empty_slab)
{
    int32_t at[MOST + 1];
    for (trd_tile_rule rule = TRD_TILES_UNEQUAL; rule <= TRD_TILES_FMS; rule++) {
        for (int32_t side = 1; side <= MOST; side++) {
            assert_false(trd_equal_cuts(rule, side, 0, at));
            assert_false(trd_equal_cuts(rule, side, side + 1, at));
            for (int32_t slabs = 1; slabs <= side; slabs++) {
                assert_true(trd_equal_cuts(rule, side, slabs, at));
                assert_int_equal(at[0], 0);
                assert_int_equal(at[slabs], side);
                for (int32_t slab = 0; slab < slabs; slab++) {
                    assert_in_range(at[slab + 1] - at[slab], 1, (side + slabs - 1) / slabs);
                }
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plain_split_spreads_the_remainder),
        cmocka_unit_test(nemo_widens_the_first_slabs),
        cmocka_unit_test(fms_mirrors_where_it_can),
        cmocka_unit_test(every_rule_covers_the_side_without_an_empty_slab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
