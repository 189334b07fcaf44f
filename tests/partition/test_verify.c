/* toroid_partition_verify must reject any change that makes a claim false. */
#include <string.h>

#include "plan/plan.h"
#include "support/tiny.h"

typedef struct subject {
    toroid_plan *plan;
    const toroid_grid *grid;
} subject;

static void assert_rejected(const subject *s, const char *words)
{
    assert_fails(toroid_partition_verify(s->plan, s->grid, NULL, NULL, &error), TOROID_BAD_PLAN,
                 words);
}

static trd_field *field_of(const subject *s, const char *path)
{
    const trd_field *field = trd_field_at(&s->plan->root, path);
    assert_non_null(field);
    trd_field *changeable = NULL;
    memcpy((void *)&changeable, (const void *)&field, sizeof(void *));
    return changeable;
}

static void shift_whole(const subject *s, int64_t *number, int64_t by)
{
    *number += by;
    assert_rejected(s, "");
    *number -= by;
}

static void shift_real(const subject *s, double *number, int64_t by)
{
    const double kept = *number;
    *number += 1e-6 * (1 + kept) * (double)by;
    assert_rejected(s, "");
    *number = kept;
}

/* Changes each number under a field in turn. Returns how many there are. */
static int64_t shift_each(const subject *s, trd_field *field, int64_t by)
{
    int64_t count = 0;
    switch (field->kind) {
    case TRD_FIELD_BOOL:
        shift_whole(s, &field->whole, field->whole != 0 ? -1 : 1);
        return 1;
    case TRD_FIELD_INT:
        shift_whole(s, &field->whole, by);
        return 1;
    case TRD_FIELD_REAL:
        shift_real(s, &field->real, by);
        return 1;
    case TRD_FIELD_INTS:
        for (; count < field->count; count++) {
            shift_whole(s, &field->ints[count], by);
        }
        return count;
    case TRD_FIELD_REALS:
        for (; count < field->count; count++) {
            shift_real(s, &field->reals[count], by);
        }
        return count;
    default:
        for (int64_t at = 0; at < field->count && field->kind >= TRD_FIELD_LIST; at++) {
            count += shift_each(s, field->items[at], by);
        }
        return count;
    }
}

/* As a user would have it: saved and loaded again. Frees `plan`. */
static toroid_plan *reloaded(toroid_plan *plan)
{
    char *json = NULL;
    assert_ok(toroid_plan_to_json(plan, &json, &error));
    toroid_plan_free(plan);
    assert_ok(toroid_plan_from_json(json, &plan, &error));
    toroid_text_free(json);
    return plan;
}

TEST(no_figure_can_be_changed)
{
    static const char *const methods[] = {"method=boxes effort=fast", "method=jagged effort=fast",
                                          "method=rectilinear effort=fast",
                                          "method=free effort=fast"};
    /* The layout comes last: over holes, another may have the very same figures. */
    static const char *const claims[] = {"cost",  "gap",      "optimal",     "problem",
                                         "parts", "heaviest", "equal_split", "grid",
                                         "boxes", "cuts",     "owners"};
    enum { FIGURES = 8 };
    int64_t changes = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        trd_random random = trd_random_new(seed, 0);
        const tiny problem = tiny_random(&random, 20, 3, TINY_ALL & ~TINY_LIMITS);
        tiny_input input = tiny_open(&problem, methods[seed % TRD_COUNT(methods)]);
        subject s = {NULL, input.grid};
        if (toroid_partition(input.grid, problem.parts, input.options, &s.plan, NULL) ==
            TOROID_OK) {
            s.plan = reloaded(s.plan);
            for (int at = 0; at < (problem.holes || problem.wrap ? FIGURES : TRD_COUNT(claims));
                 at++) {
                if (toroid_plan_has(s.plan, claims[at])) {
                    changes += shift_each(&s, field_of(&s, claims[at]), seed / 4 % 2 == 0 ? 1 : -1);
                }
            }
            tiny_check(&problem, &input, s.plan, number_in(s.plan, "cost"));
        }
        toroid_plan_free(s.plan);
        tiny_close(&input);
    }
    assert_true(changes > 2000);
}

static const int32_t weights[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 90};
static const int32_t mirrored[] = {90, 9, 9, 9, 8, 7, 6, 5, 4, 3, 2, 1};

static toroid_grid *grid_of(const int32_t *values, int64_t rows)
{
    const int64_t sides[] = {rows, 12 / rows};
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_INT32, 2, sides, NULL, &grid, &error));
    return grid;
}

/* A poor plan, far from any bound. */
static subject scored(const toroid_grid *grid)
{
    subject s = {NULL, grid};
    toroid_options *options = options_of("cuts=0/0,1 halo=1");
    assert_ok(toroid_score(grid, NULL, options, &s.plan, &error));
    toroid_options_free(options);
    return s;
}

static bool bound_is_checked(const subject *s)
{
    toroid_plan *report = NULL;
    assert_ok(toroid_partition_verify(s->plan, s->grid, NULL, &report, &error));
    const bool checked = number_in(report, "bound_checked") == 1;
    assert_true(number_in(report, "lower_bound") == number_in(s->plan, "lower_bound"));
    toroid_plan_free(report);
    return checked;
}

TEST(a_higher_bound_is_never_passed_as_checked)
{
    toroid_grid *grid = grid_of(weights, 3);
    const subject s = scored(grid);
    int64_t *bound = &field_of(&s, "lower_bound")->whole;
    field_of(&s, "gap")->key = "unknown";
    assert_true(bound_is_checked(&s));
    *bound -= 1;
    assert_true(bound_is_checked(&s));
    *bound += 2;
    assert_rejected(&s, "claims a lower bound");
    field_of(&s, "search.bound_from_search")->whole = 1;
    assert_rejected(&s, "only a search");
    field_of(&s, "scored")->whole = 0;
    assert_rejected(&s, "which is false");
    *bound = (int64_t)number_in(s.plan, "cost") + 1;
    assert_rejected(&s, "exceeds the plan's own cost");
    field_of(&s, "lower_bound")->key = "unknown";
    assert_rejected(&s, "no \"lower_bound\"");
    toroid_plan_free(s.plan);
    toroid_grid_free(grid);
}

TEST(other_inputs_are_rejected)
{
    toroid_grid *grids[] = {grid_of(weights, 3), grid_of(mirrored, 3), grid_of(weights, 4)};
    const subject s = scored(grids[0]);
    assert_rejected(&(subject){s.plan, grids[1]}, "grid is not what the plan was made from");
    assert_rejected(&(subject){s.plan, grids[2]}, "for a 3x4 grid, but this one is 4x3");
    assert_ok(toroid_grid_set_edge_weights(grids[0], 1, grids[1], &error));
    assert_rejected(&s, "edge weights are not");
    toroid_grid *plain = grid_of(weights, 3);
    const subject with_edges = scored(grids[0]);
    assert_rejected(&(subject){with_edges.plan, plain}, "which this grid lacks");
    toroid_plan_free(with_edges.plan);
    toroid_plan_free(s.plan);
    toroid_grid_free(plain);
    for (int at = 0; at < TRD_COUNT(grids); at++) {
        toroid_grid_free(grids[at]);
    }
}

TEST(a_second_layout_is_rejected)
{
    static const int32_t halves[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1};
    toroid_grid *grid = grid_of(weights, 3);
    toroid_grid *owners = grid_of(halves, 3);
    subject s = {NULL, grid};
    assert_ok(toroid_score(grid, owners, NULL, &s.plan, &error));
    trd_put_list(&s.plan->root, "boxes");
    assert_rejected(&s, "has \"boxes\"");
    toroid_plan_free(s.plan);
    toroid_grid_free(owners);
    toroid_grid_free(grid);
}

TEST(the_moves_must_add_up)
{
    toroid_grid *before = grid_of(weights, 3);
    toroid_grid *after = grid_of(mirrored, 3);
    toroid_options *options = options_of("move-cost=0");
    toroid_plan *earlier = NULL;
    subject s = {NULL, after};
    assert_ok(toroid_partition(before, 2, options, &earlier, &error));
    assert_ok(toroid_rebalance(after, earlier, options, &s.plan, &error));
    assert_ok(toroid_partition_verify(s.plan, after, NULL, NULL, &error));
    assert_true(shift_each(&s, field_of(&s, "rebalance.moves"), 1) >= 4);
    shift_each(&s, field_of(&s, "rebalance.moved_cells"), -1);
    shift_each(&s, field_of(&s, "rebalance.moved_weight"), -1);
    field_of(&s, "rebalance.moves.0.weight")->whole += 200;
    field_of(&s, "rebalance.moved_weight")->whole += 200;
    assert_rejected(&s, "more than it holds");
    toroid_plan_free(s.plan);
    toroid_plan_free(earlier);
    toroid_options_free(options);
    toroid_grid_free(after);
    toroid_grid_free(before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_figure_can_be_changed),
        cmocka_unit_test(a_higher_bound_is_never_passed_as_checked),
        cmocka_unit_test(other_inputs_are_rejected),
        cmocka_unit_test(a_second_layout_is_rejected),
        cmocka_unit_test(the_moves_must_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
