#include "support/machines.h"
#include "support/picture.h"

/* A plan in which the two clusters of a tree take the columns of the grid, not its rows. */
static toroid_plan *crossed_plan(int32_t last)
{
    const int32_t processor_of_rank[] = {0, 2, 1, last};
    toroid_machine *machine = machine_from("tree:2x2:9,1", "");
    toroid_plan *plan = NULL;
    assert_ok(trd_plan_new("place", &plan, &error));
    trd_put_machine(&plan->root, machine, processor_of_rank, 4);
    trd_put_int32s(&plan->root, "processor_of_rank", processor_of_rank, 4);
    trd_put_int32s(&plan->root, "grid", (int32_t[]){2, 2}, 2);
    toroid_machine_free(machine);
    return plan;
}

TEST(the_plan_stands_beside_the_default_order)
{
    need_png();
    trd_pool pool = {0};
    toroid_plan *plan = crossed_plan(3);
    assert_ok(toroid_place_draw(plan, NULL, "plan.png", &error));
    const trd_image image = take_png(&pool, "plan.png");
    /* The cost from rank 0 to rank 1. */
    assert_int_equal(colour_at(&image, 170, 160), trd_ramp(0));
    assert_int_equal(colour_at(&image, 620, 160), trd_ramp(1));
    /* The corners of the grids. */
    const trd_colour first = colour_at(&image, 50, 620);
    assert_int_equal(colour_at(&image, 400, 620), first);
    assert_int_not_equal(colour_at(&image, 50, 940), first);
    assert_int_not_equal(colour_at(&image, 850, 620), first);
    assert_int_equal(colour_at(&image, 500, 940), first);
    toroid_plan_free(plan);
    trd_pool_free(&pool);
}

TEST(a_plan_for_another_machine_is_not_drawn)
{
    toroid_plan *plan = crossed_plan(4);
    assert_fails(toroid_place_draw(plan, NULL, "plan.svg", &error), TOROID_BAD_PLAN, "of rank 3");
    toroid_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plan_stands_beside_the_default_order),
        cmocka_unit_test(a_plan_for_another_machine_is_not_drawn),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
