/* Ghosts and land on grids too large, or of too many axes, for the differential test. */
#include "support/check.h"

static toroid_status plan_of(const toroid_grid *grid, int64_t parts, const char *words,
                             toroid_plan **plan, toroid_error *error)
{
    toroid_options *options = options_of("%s", words);
    const toroid_status status = toroid_partition(grid, parts, options, plan, error);
    toroid_options_free(options);
    return status == TOROID_OK ? toroid_partition_verify(*plan, grid, NULL, NULL, error) : status;
}

static double cost_of(const toroid_grid *grid, int64_t parts, const char *words)
{
    toroid_plan *plan = NULL;
    assert_ok(plan_of(grid, parts, words, &plan, &error));
    const double cost = number_in(plan, "cost");
    toroid_plan_free(plan);
    return cost;
}

static toroid_grid *topology(const char *name)
{
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_read(name, NULL, &grid, &error));
    return grid;
}

TEST(a_box_of_six_axes_has_its_own_images_as_ghosts)
{
    toroid_grid *grid = topology("torus:4x1x2x2x2x2");
    assert_true(cost_of(grid, 1, "stencil=box:1") == 6 * 3 * 4 * 4 * 4 * 4);
    assert_true(cost_of(grid, 1, "stencil=star:1") == 64 + 2 * (16 + 64 + 4 * 32));
    assert_true(cost_of(grid, 2, "stencil=box:1 grid=2x1x1x1x1x1") == 4 * 3 * 4 * 4 * 4 * 4);
    assert_true(
        cost_of(grid, 2, "stencil=box:3,0,0,0,0,0 halo=0 ghost-weight=0.5 grid=2x1x1x1x1x1") ==
        32 + 6 * 16 * 0.5);
    toroid_grid_free(grid);
}

TEST(a_combination_without_a_meaning_is_refused)
{
    static const char *const cases[][2] = {
        {"stencil=cross:1", "--stencil is star:W or box:W"},
        {"stencil=box:1,", "--stencil is star:W or box:W"},
        {"stencil=box:-1", "--stencil is star:W or box:W"},
        {"stencil=box:1,1,1", "--stencil has 3 widths"},
        {"stencil=box:1000000", "periodic images"},
        {"stencil=box:1 halo=1,2", "one --halo for all axes"},
        {"ghost-weight=1", "--ghost-weight has no meaning without --stencil"},
        {"stencil=box:1 grid=2x2 exact", "--exact has no proof"},
        {"stencil=box:1 tiles=nemo neighbour-cost=1 exact", "with --neighbour-cost and --stencil"},
        {"max-size=2", "needs at least 9 parts"},
        {"max-size=3 no-cut=0", "which is not to be cut"},
        {"max-size=3 method=free", "--max-size is for --method"},
        {"strips=0 method=boxes", "--strips is for --method jagged"},
        {"strips=2", "there is no axis 2"}};
    toroid_grid *grid = topology("torus:6x6");
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        toroid_plan *plan = NULL;
        assert_fails(plan_of(grid, 4, cases[at][0], &plan, &error), TOROID_BAD_INPUT, cases[at][1]);
    }
    toroid_grid_free(grid);
}

/* Four lakes of 10x10 cells, far from each other and from the border. */
static toroid_grid *lakes(double (*weights)[90])
{
    static const int corners[][2] = {{5, 7}, {12, 60}, {40, 25}, {44, 70}};
    for (int lake = 0; lake < 4; lake++) {
        for (int cell = 0; cell < 100; cell++) {
            weights[corners[lake][0] + cell / 10][corners[lake][1] + cell % 10] = 1;
        }
    }
    toroid_grid *grid = NULL;
    assert_ok(
        toroid_grid_borrow(weights, TOROID_DOUBLE, 2, (int64_t[]){60, 90}, NULL, &grid, &error));
    return grid;
}

TEST(boxes_are_trimmed_to_their_cells)
{
    static double weights[60][90];
    toroid_grid *grid = lakes(weights);
    assert_true(cost_of(grid, 4, "holes land-weight=1 stencil=box:2") == 14 * 14);
    assert_true(cost_of(grid, 4, "holes land-weight=1 stencil=box:2 effort=fast") == 14 * 14);
    assert_true(cost_of(grid, 4, "holes land-weight=1") == 100 + 40);
    assert_true(cost_of(grid, 4, "holes max-size=10") == 100);
    assert_true(cost_of(grid, 16, "holes max-size=5 halo=0") == 25);
    toroid_grid_free(grid);
}

TEST(rebalancing_keeps_the_cost_model)
{
    static double weights[60][90];
    toroid_grid *grid = lakes(weights);
    toroid_plan *earlier = NULL;
    toroid_plan *later = NULL;
    assert_ok(plan_of(grid, 4, "holes land-weight=1 stencil=box:2 periodic=0,1 fold=T", &earlier,
                      &error));
    weights[4][7] = 1;
    assert_ok(toroid_rebalance(grid, earlier, NULL, &later, &error));
    assert_ok(toroid_partition_verify(later, grid, NULL, NULL, &error));
    assert_true(number_in(later, "cost") == 15 * 14);
    toroid_plan_free(later);
    toroid_plan_free(earlier);
    toroid_grid_free(grid);
}

/* The first part's ghost is a cell, but the second's is a hole. */
TEST(ghosts_travel_from_their_owner)
{
    const double weights[] = {1, 0, 5, 1};
    const double costs[] = {0, 10, 100, 0};
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    toroid_plan *placement = NULL;
    toroid_pattern *pattern = NULL;
    toroid_machine *machine = NULL;
    toroid_options *options = options_of("holes stencil=star:1 halo=1 ghost-weight=1 cuts=0,2");
    assert_ok(toroid_grid_borrow(weights, TOROID_DOUBLE, 1, (int64_t[]){4}, NULL, &grid, &error));
    assert_ok(toroid_score(grid, NULL, options, &plan, &error));
    assert_true(number_in(plan, "parts.0.traffic.0") == 6 &&
                number_in(plan, "parts.1.traffic.0") == 0);
    assert_true(number_in(plan, "parts.1.neighbours.0") == 0);
    assert_ok(toroid_pattern_from_plan(plan, &pattern, &error));
    assert_ok(toroid_machine_from_costs(costs, 2, NULL, &machine, &error));
    assert_ok(toroid_place(machine, pattern, NULL, &placement, &error));
    assert_true(number_in(placement, "cost") == 60 &&
                number_in(placement, "processor_of_rank.1") == 0);
    toroid_plan_free(placement);
    toroid_machine_free(machine);
    toroid_pattern_free(pattern);
    toroid_plan_free(plan);
    toroid_options_free(options);
    toroid_grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_of_six_axes_has_its_own_images_as_ghosts),
        cmocka_unit_test(a_combination_without_a_meaning_is_refused),
        cmocka_unit_test(boxes_are_trimmed_to_their_cells),
        cmocka_unit_test(rebalancing_keeps_the_cost_model),
        cmocka_unit_test(ghosts_travel_from_their_owner)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
