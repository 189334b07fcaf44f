/* Boxes and jagged boxes against an enumeration that shares no code with the library. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/tiny.h"

enum { MOST_BOXES = 1024 };

typedef struct shape {
    unsigned cells;
    int low[TINY_AXES];
    int width[TINY_AXES];
} shape;

typedef struct census {
    const tiny *problem;
    bool jagged;
    shape shapes[MOST_BOXES];
    int count;
    const shape *chosen[TINY_PARTS];
    double best;
} census;

static void add_shape(census *all, shape box)
{
    const tiny *problem = all->problem;
    for (int cell = 0; cell < problem->cells; cell++) {
        bool inside = true;
        for (int axis = 0; axis < problem->axes; axis++) {
            const int side = (int)problem->side[axis];
            inside &= (tiny_coordinate(problem, cell, axis) - box.low[axis] + side) % side <
                      box.width[axis];
        }
        box.cells |= (unsigned)inside << cell;
    }
    assert_true(all->count < MOST_BOXES);
    all->shapes[all->count++] = box;
}

static void list_shapes(census *all, int axis, shape box)
{
    const tiny *problem = all->problem;
    if (axis == TINY_AXES || axis == problem->axes) {
        add_shape(all, box);
        return;
    }
    const int side = (int)problem->side[axis];
    const int block = problem->block[axis];
    for (int low = 0; low < side; low += block) {
        const int most =
            problem->wrap && problem->periodic[axis] && low > 0 ? side - 1 : side - low;
        for (int width = TRD_MIN(problem->min_width[axis], side); width <= most; width++) {
            box.low[axis] = low;
            box.width[axis] = width;
            if ((low + width) % side % block == 0) {
                list_shapes(all, axis + 1, box);
            }
        }
    }
}

/* Boxes that fill a strip are jagged if, along some axis, any two have the same range or share no
 * position, and those of each range are jagged along the other axes. */
static bool in_strips(const census *all, unsigned parts, unsigned axes)
{
    const tiny *problem = all->problem;
    for (int axis = 0; axis < problem->axes; axis++) {
        int covered = 0;
        bool good = axes >> axis & 1;
        for (unsigned left = parts; left != 0 && good;) {
            const shape *first = all->chosen[__builtin_ctz(left)];
            unsigned strip = 0;
            for (int part = 0; part < problem->parts; part++) {
                const shape *box = all->chosen[part];
                strip |= (unsigned)(box->low[axis] == first->low[axis] &&
                                    box->width[axis] == first->width[axis])
                         << part;
            }
            good = in_strips(all, strip & left, axes & ~(1U << axis));
            covered += first->width[axis];
            left &= ~strip;
        }
        if (good && covered == problem->side[axis]) {
            return true;
        }
    }
    return axes == 0;
}

static void weigh_choice(census *all)
{
    const tiny *problem = all->problem;
    int32_t owner[TINY_CELLS];
    for (int cell = 0; cell < problem->cells; cell++) {
        owner[cell] = -1;
        for (int part = 0; part < problem->parts; part++) {
            owner[cell] = all->chosen[part]->cells >> cell & 1 ? part : owner[cell];
        }
        if (owner[cell] < 0 && (all->jagged || tiny_exists(problem, cell))) {
            return;
        }
    }
    if (!all->jagged || in_strips(all, (1U << problem->parts) - 1, (1U << problem->axes) - 1)) {
        all->best = fmin(all->best, tiny_cost(problem, owner, problem->parts, all->jagged));
    }
}

static void choose(census *all, int part, int first, unsigned taken)
{
    if (part == all->problem->parts) {
        weigh_choice(all);
        return;
    }
    for (int at = first; at < all->count; at++) {
        if ((all->shapes[at].cells & taken) == 0) {
            all->chosen[part] = &all->shapes[at];
            choose(all, part + 1, all->problem->has_speeds ? 0 : at + 1,
                   taken | all->shapes[at].cells);
        }
    }
}

static double optimum_of(const tiny *problem, bool jagged)
{
    census all = {.problem = problem, .jagged = jagged, .best = HUGE_VAL};
    list_shapes(&all, 0, (shape){0});
    choose(&all, 0, 0, 0);
    return all.best;
}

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
        const double optimum = optimum_of(&problem, strcmp(method, "jagged") == 0);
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
        cmocka_unit_test(threads_do_not_change_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
