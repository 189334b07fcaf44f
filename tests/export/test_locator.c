#include <math.h>

#include "base/random.h"
#include "export/plans.h"
#include "model/grid.h"
#include "partition/output/box_tree.h"

#define FLAT "'sides': [4, 10], 'periodic': [0, 1]"
#define CUTS "'cuts': [[0, 1], [1, 3, 7]]"

/* Frees the plan, which the locator must not need. */
static toroid_locator *locator_of(toroid_plan *plan, const char *settings)
{
    toroid_options *options = options_of("%s", settings);
    toroid_locator *locator = NULL;
    assert_ok(toroid_locator_new(plan, options, &locator, &error));
    toroid_options_free(options);
    toroid_plan_free(plan);
    return locator;
}

static int32_t at_cell(const toroid_locator *locator, int64_t row, int64_t column)
{
    return toroid_locate_cell(locator, (int64_t[]){row, column});
}

static int32_t at_point(const toroid_locator *locator, double x, double y)
{
    return toroid_locate_point(locator, (double[]){x, y});
}

enum { MOST_BOXES = 60, MOST_CELLS = 7 * 7 * 7 * 7 };

/* Throws boxes at random and keeps those that hit no other, which gives pinwheels, gaps and
 * wrapping. Leaves their owners in `owner`. */
static void throw_boxes(trd_random *random, const trd_geometry *geometry, trd_layout *layout,
                        int32_t *owner)
{
    for (int attempt = 0; attempt < MOST_BOXES; attempt++) {
        trd_box *box = &layout->boxes[layout->parts++];
        for (int axis = 0; axis < geometry->axes; axis++) {
            const int32_t side = geometry->side[axis];
            box->low[axis] = trd_random_below(random, side);
            box->high[axis] =
                box->low[axis] + trd_random_between(random, 1, trd_random_between(random, 1, side));
        }
        layout->parts -= trd_layout_paint(layout, geometry, owner, NULL) != TOROID_OK;
    }
    assert_ok(trd_layout_paint(layout, geometry, owner, &error));
}

TEST(the_tree_agrees_with_painting)
{
    trd_random random = trd_random_new(0, 0);
    for (int round = 0; round < 400; round++) {
        int64_t sides[4];
        for (int axis = 0; axis < 4; axis++) {
            sides[axis] = trd_random_between(&random, 1, 7);
        }
        trd_geometry geometry;
        assert_ok(trd_geometry_make(1 + round % 4, sides, &geometry, &error));
        trd_box boxes[MOST_BOXES] = {0};
        trd_layout layout = {.kind = TRD_BY_BOXES, .boxes = boxes};
        int32_t owner[MOST_CELLS];
        throw_boxes(&random, &geometry, &layout, owner);

        trd_pool pool = {0};
        trd_box_tree tree;
        assert_ok(trd_box_tree_make(&layout, &geometry, &pool, &tree, &error));
        for (int64_t cell = 0; cell < geometry.cells; cell++) {
            int32_t place[TRD_AXES] = {0};
            for (int axis = 0; axis < geometry.axes; axis++) {
                place[axis] = trd_coordinate(&geometry, cell, axis);
            }
            assert_int_equal(trd_box_tree_find(&tree, place), owner[cell]);
        }
        trd_pool_free(&pool);
    }
}

TEST(cells_wrap_only_round_periodic_axes)
{
    toroid_locator *locator = locator_of(plan_of(FLAT, "", CUTS), "");
    assert_int_equal(at_cell(locator, 0, 1), 0);
    assert_int_equal(at_cell(locator, 3, 6), 4);
    assert_int_equal(at_cell(locator, 1, 0), 5);
    assert_int_equal(at_cell(locator, 0, 13), 1);
    assert_int_equal(at_cell(locator, 0, INT64_MIN), 0);
    assert_int_equal(at_cell(locator, 4, 0), -1);
    assert_int_equal(at_cell(locator, -1, 0), -1);
    assert_int_equal(at_point(locator, 0.99, 2.99), 0);
    assert_int_equal(at_point(locator, 1, 3), 4);
    toroid_locator_free(locator);
}

TEST(holes_and_dropped_tiles_have_no_owner)
{
    toroid_locator *locator =
        locator_of(plan_of(FLAT, "", CUTS ", 'part_of_tile': [0, -1, 1, 2, 3, 4]"), "");
    assert_int_equal(at_cell(locator, 0, 3), -1);
    assert_int_equal(at_cell(locator, 1, 3), 3);
    toroid_locator_free(locator);

    locator = locator_of(plan_of(FLAT ", 'parts': 2", "",
                                 "'owners': {'values': [1, -1, 0], 'lengths': [12, 1, 27]}"),
                         "");
    assert_int_equal(at_cell(locator, 1, 1), 1);
    assert_int_equal(at_cell(locator, 1, 2), -1);
    assert_int_equal(at_point(locator, 1.5, 3.5), 0);
    toroid_locator_free(locator);
}

TEST(the_domain_is_the_plans_unless_another_is_given)
{
    const char *domain = "'domain': [-2, 2, 0, 100]";
    toroid_locator *locator = locator_of(plan_of(FLAT, domain, CUTS), "");
    assert_int_equal(at_point(locator, -1.5, 35), 1);
    assert_int_equal(at_point(locator, 2, -85), 3);
    assert_int_equal(at_point(locator, 2.01, 35), -1);
    assert_int_equal(at_point(locator, 0, NAN), -1);
    assert_int_equal(at_point(locator, 0, INFINITY), -1);
    toroid_locator_free(locator);

    locator = locator_of(plan_of(FLAT, domain, CUTS), "domain=0:1");
    assert_int_equal(at_point(locator, 0.2, 0.35), 1);
    toroid_locator_free(locator);
}

/* Each cell is a part, so the owner must be the bin, even an ulp from its edge. */
TEST(a_point_belongs_to_the_bin_that_counted_it)
{
    toroid_locator *locator =
        locator_of(plan_of("'sides': [7], 'periodic': [1]", "'domain': [0.1, 0.8]",
                           "'cuts': [[0, 1, 2, 3, 4, 5, 6]]"),
                   "");
    toroid_options *options = options_of("bins=7 domain=0.1:0.8 periodic=1");
    for (int edge = -10; edge <= 20; edge++) {
        const double near[] = {nextafter(edge / 10.0, -9), edge / 10.0, nextafter(edge / 10.0, 9)};
        for (int at = 0; at < 3; at++) {
            toroid_grid *grid = NULL;
            assert_ok(toroid_grid_from_points(&near[at], 1, 1, options, &grid, &error));
            const int32_t owner = toroid_locate_point(locator, &near[at]);
            assert_in_range(owner, 0, 6);
            assert_true(trd_grid_value(grid, owner) == 1);
            toroid_grid_free(grid);
        }
    }
    toroid_options_free(options);
    toroid_locator_free(locator);
}

TEST(bad_plans_give_no_locator)
{
    toroid_locator *locator = NULL;
    toroid_plan *plan =
        plan_of(FLAT, "",
                "'boxes': [{'start': [0, 8], 'size': [4, 5]}, {'start': [1, 2], 'size': [1, 1]}]");
    assert_fails(toroid_locator_new(plan, NULL, &locator, &error), TOROID_BAD_PLAN,
                 "parts 0 and 1 overlap");
    toroid_plan_free(plan);
    plan = plan_of(FLAT ", 'cells': 40", "", "'boxes': [{'start': [0, 8], 'size': [4, 9]}]");
    assert_fails(toroid_locator_new(plan, NULL, &locator, &error), TOROID_BAD_PLAN, "hold only 36");
    toroid_plan_free(plan);
    plan = plan_of(FLAT, "'domain': [0, 1, 2]", CUTS);
    assert_fails(toroid_locator_new(plan, NULL, &locator, &error), TOROID_BAD_INPUT, "--domain");
    toroid_plan_free(plan);
    assert_fails(toroid_locator_new(NULL, NULL, &locator, &error), TOROID_BAD_INPUT, "");
    assert_null(locator);
    assert_int_equal(at_cell(locator, 0, 0), -1);
    toroid_locator_free(locator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_agrees_with_painting),
        cmocka_unit_test(cells_wrap_only_round_periodic_axes),
        cmocka_unit_test(holes_and_dropped_tiles_have_no_owner),
        cmocka_unit_test(the_domain_is_the_plans_unless_another_is_given),
        cmocka_unit_test(a_point_belongs_to_the_bin_that_counted_it),
        cmocka_unit_test(bad_plans_give_no_locator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
