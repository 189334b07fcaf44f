/* Boxes and jagged boxes against an enumeration that shares no code with the library. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arithmetic.h"
#include "support/best_parts.h"

static void check_against(const tiny *problem, const char *method, const char *more, double optimum)
{
    char words[64];
    snprintf(words, sizeof words, "method=%s %s", method, more);
    tiny_input input = tiny_open(problem, words);
    toroid_plan *plan = NULL;
    if (isfinite(optimum)) {
        assert_ok(toroid_partition(input.grid, problem->parts, input.options, &plan, &error));
        tiny_check(problem, &input, plan, optimum);
        assert_true(strcmp(more, "exact") != 0 || number_in(plan, "optimal") == 1);
    } else {
        assert_fails(toroid_partition(input.grid, problem->parts, input.options, &plan, &error),
                     TOROID_BAD_INPUT, "");
    }
    toroid_plan_free(plan);
    tiny_close(&input);
}

static void check_method(const char *method, uint64_t seed)
{
    static const char *const efforts[] = {"effort=fast", "", "exact", "time-limit=0"};
    trd_random random = trd_random_new(seed, 0);
    for (int round = 0; round < 2000; round++) {
        const tiny problem = tiny_random(&random, 10, 4, round % 3 == 0 ? 0 : TINY_ALL);
        const double optimum = best_boxes(&problem, strcmp(method, "jagged") == 0);
        /* A run that is stopped at once may not find the one plan that the limits leave. */
        check_against(&problem, method, efforts[round / 3 % (round % 3 == 0 ? 4 : 3)], optimum);
    }
}

TEST(boxes_agree_with_enumeration)
{
    check_method("boxes", 1);
}

TEST(jagged_boxes_agree_with_enumeration)
{
    check_method("jagged", 2);
}

/* Too large to enumerate: the plan must verify, and cost what it says. */
TEST(larger_plans_are_valid)
{
    trd_random random = trd_random_new(3, 0);
    for (int round = 0; round < 300; round++) {
        const tiny problem =
            tiny_random(&random, TINY_CELLS, 40, TINY_EDGES | TINY_SPEEDS | TINY_NEIGHBOURS);
        tiny_input input = tiny_open(&problem, round % 2 ? "method=jagged" : "effort=fast");
        toroid_plan *plan = NULL;
        assert_ok(toroid_partition(input.grid, problem.parts, input.options, &plan, &error));
        tiny_check(&problem, &input, plan, number_in(plan, "cost"));
        toroid_plan_free(plan);
        tiny_close(&input);
    }
}

static toroid_plan *plan_of(const tiny *problem, const toroid_plan *earlier, const char *more)
{
    tiny_input input = tiny_open(problem, more);
    toroid_plan *plan = NULL;
    toroid_error error = {""};
    const toroid_status status =
        earlier != NULL
            ? toroid_rebalance(input.grid, earlier, input.options, &plan, &error)
            : toroid_partition(input.grid, problem->parts, input.options, &plan, &error);
    assert_true(status == TOROID_OK || status == TOROID_BAD_INPUT);
    if (plan != NULL) {
        tiny_check(problem, &input, plan, number_in(plan, "cost"));
    }
    tiny_close(&input);
    return plan;
}

/* The weights change, holes come and go, and a new least width may rule the earlier plan out. */
TEST(rebalanced_plans_are_valid)
{
    trd_random random = trd_random_new(4, 0);
    int rebalanced = 0;
    for (int round = 0; round < 400; round++) {
        const char *method = round % 2 ? "method=jagged effort=fast" : "effort=fast";
        tiny problem = tiny_random(&random, 100, 12, TINY_ALL);
        toroid_plan *earlier = plan_of(&problem, NULL, method);
        for (int change = 0; change < 10; change++) {
            problem.weight[trd_random_below(&random, problem.cells)] = change;
        }
        problem.min_width[0] += round % 5 == 0;
        toroid_plan *plan = earlier != NULL ? plan_of(&problem, earlier, method) : NULL;
        rebalanced += plan != NULL;
        toroid_plan_free(plan);
        toroid_plan_free(earlier);
    }
    assert_true(rebalanced > 200);
}

static double cost_on(const toroid_grid *grid, int parts, const char *words, bool *optimal)
{
    toroid_options *options = options_of("effort=fast %s", words);
    toroid_plan *plan = NULL;
    assert_ok(toroid_partition(grid, parts, options, &plan, &error));
    const double cost = number_in(plan, "cost");
    *optimal = number_in(plan, "optimal") == 1;
    toroid_plan_free(plan);
    toroid_options_free(options);
    return cost;
}

/* A winding sea, whose weights rise to the east. */
enum { SEA = 96 };
static toroid_grid *open_sea(uint8_t (*values)[SEA])
{
    static const int64_t sides[] = {SEA, SEA};
    for (int y = 0; y < SEA; y++) {
        for (int x = 0; x < SEA; x++) {
            values[y][x] = (uint8_t)(sin(x / 9.0) + cos(y / 7.0 + x / 20.0) > 0.4 ? 1 + x / 8 : 0);
        }
    }
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_UINT8, 2, sides, NULL, &grid, &error));
    return grid;
}

/* The squares of a lattice that have a cell are a plan, so there is one with as many parts. */
TEST(a_tight_least_width_among_holes_is_met)
{
    uint8_t values[SEA][SEA];
    toroid_grid *grid = open_sea(values);
    bool wet[SEA / 4][SEA / 4] = {{false}};
    int parts = 0;
    for (int y = 0; y < SEA; y++) {
        for (int x = 0; x < SEA; x++) {
            parts += values[y][x] > 0 && !wet[y / 4][x / 4];
            wet[y / 4][x / 4] |= values[y][x] > 0;
        }
    }
    bool optimal = false;
    assert_true(cost_on(grid, parts, "holes min-width=4", &optimal) > 0);
    toroid_grid_free(grid);
}

TEST(boxes_along_one_axis_get_the_bound_of_slabs)
{
    uint8_t values[SEA][SEA];
    toroid_grid *grid = open_sea(values);
    bool optimal = false;
    const double slabs = cost_on(grid, 9, "holes no-cut=0 method=rectilinear", &optimal);
    assert_true(cost_on(grid, 9, "holes no-cut=0 effort=normal", &optimal) == slabs);
    assert_true(optimal);
    toroid_grid_free(grid);
}

TEST(tiles_do_not_beat_boxes_under_a_cap_or_latency)
{
    static const char *const limits[] = {"max-cells=600", "max-cells=700", "neighbour-cost=400"};
    uint8_t values[SEA][SEA];
    toroid_grid *grid = open_sea(values);
    for (int at = 0; at < TRD_COUNT(limits); at++) {
        char words[64];
        bool optimal = false;
        snprintf(words, sizeof words, "%s method=rectilinear", limits[at]);
        const double tiles = cost_on(grid, 16, words, &optimal);
        assert_true(cost_on(grid, 16, limits[at], &optimal) <= tiles);
        snprintf(words, sizeof words, "%s method=jagged", limits[at]);
        assert_true(cost_on(grid, 16, words, &optimal) <= tiles);
    }
    toroid_grid_free(grid);
}

TEST(threads_do_not_change_the_plan)
{
    enum { ROWS = 300, COLUMNS = 500 };
    static const int64_t sides[] = {ROWS, COLUMNS};
    uint8_t *values = test_malloc((size_t)ROWS * COLUMNS);
    trd_random random = trd_random_new(5, 0);
    for (int cell = 0; cell < ROWS * COLUMNS; cell++) {
        values[cell] = (uint8_t)trd_random_below(&random, 2 + cell % COLUMNS / 20);
    }
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_UINT8, 2, sides, NULL, &grid, &error));
    double found[2][2 + 40];
    for (int run = 0; run < 2; run++) {
        toroid_options *options = options_of("holes periodic=0,1 wrap threads=%d", 1 + 2 * run);
        toroid_plan *plan = NULL;
        assert_ok(toroid_partition(grid, 40, options, &plan, &error));
        found[run][0] = number_in(plan, "cost");
        found[run][1] = number_in(plan, "lower_bound");
        for (int part = 0; part < 40; part++) {
            char name[32];
            snprintf(name, sizeof name, "parts.%d.load", part);
            found[run][2 + part] = number_in(plan, name);
        }
        toroid_plan_free(plan);
        toroid_options_free(options);
    }
    assert_memory_equal(found[0], found[1], sizeof found[0]);
    toroid_grid_free(grid);
    test_free(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_agree_with_enumeration),
        cmocka_unit_test(jagged_boxes_agree_with_enumeration),
        cmocka_unit_test(larger_plans_are_valid),
        cmocka_unit_test(rebalanced_plans_are_valid),
        cmocka_unit_test(a_tight_least_width_among_holes_is_met),
        cmocka_unit_test(boxes_along_one_axis_get_the_bound_of_slabs),
        cmocka_unit_test(tiles_do_not_beat_boxes_under_a_cap_or_latency),
        cmocka_unit_test(threads_do_not_change_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
