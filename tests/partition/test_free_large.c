/* Free parts on grids that are too large to enumerate. */
#include <math.h>
#include <string.h>

#include "support/tiny.h"

enum { ROWS = 48, COLUMNS = 72, CELLS = ROWS * COLUMNS };

typedef struct sea {
    double weights[CELLS];
    toroid_grid *grid;
} sea;

static void open_sea(sea *water)
{
    assert_ok(toroid_grid_borrow(water->weights, TOROID_DOUBLE, 2, (const int64_t[]){ROWS, COLUMNS},
                                 NULL, &water->grid, &error));
}

/* One body of water, with a hill of weight at a column and a long spit of land. */
static void fill_sea(sea *water, int hill_column)
{
    trd_random random = trd_random_new(7, 0);
    for (int row = 0, cell = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            const double hill = fmax(0, 14 - hypot(row - 34, column - hill_column));
            const bool land =
                hypot(row - 14, column - 20) < 10 || (row == 14 && column > 20 && column < 66);
            const int noise = trd_random_between(&random, 1, 3);
            water->weights[cell++] = land ? 0 : floor(hill) + noise;
        }
    }
    open_sea(water);
}

/* `verify` checks the constraints. */
static toroid_plan *plan_of(const sea *water, int parts, const char *method, const char *more)
{
    toroid_options *options = options_of("method=%s effort=fast holes %s", method, more);
    toroid_plan *plan = NULL;
    assert_ok(toroid_partition(water->grid, parts, options, &plan, &error));
    assert_ok(toroid_partition_verify(plan, water->grid, NULL, NULL, &error));
    toroid_options_free(options);
    return plan;
}

/* Frees the plan. */
static double cost_of(toroid_plan *plan)
{
    const double cost = number_in(plan, "cost");
    toroid_plan_free(plan);
    return cost;
}

/* Frees the plan. */
static void owners_of(toroid_plan *plan, const sea *water, int32_t *owner)
{
    assert_ok(toroid_partition_owners(plan, water->grid, owner, CELLS, &error));
    toroid_plan_free(plan);
}

TEST(is_lighter_than_boxes_under_each_constraint)
{
    static const char *const asks[] = {"periodic=1,1",  "halo=6,1",          "block=2,3",
                                       "max-cells=290", "neighbour-cost=20", "speeds=2x3,10x1"};
    sea water;
    fill_sea(&water, 50);
    for (int at = 0; at < TRD_COUNT(asks); at++) {
        const double boxes = cost_of(plan_of(&water, 12, "boxes", asks[at]));
        const double shapes = cost_of(plan_of(&water, 12, "free", asks[at]));
        if (shapes >= boxes) {
            fail_msg("%s: %g against %g for boxes", asks[at], shapes, boxes);
        }
    }
    toroid_grid_free(water.grid);
}

/* Infinite if the request is refused. */
static double tiny_cost_by(const tiny *problem, const char *options)
{
    tiny_input input = tiny_open(problem, options);
    toroid_plan *plan = NULL;
    double cost = HUGE_VAL;
    const toroid_status status =
        toroid_partition(input.grid, problem->parts, input.options, &plan, NULL);
    if (status != TOROID_BAD_INPUT) {
        assert_int_equal(status, TOROID_OK);
        cost = tiny_check(problem, &input, plan, number_in(plan, "cost"));
    }
    toroid_plan_free(plan);
    tiny_close(&input);
    return cost;
}

TEST(is_never_dearer_than_boxes)
{
    for (uint64_t trial = 0; trial < 100; trial++) {
        trd_random random = trd_random_new(3, trial);
        tiny problem = tiny_random(&random, 100, 12, TINY_ALL);
        for (int axis = 0; axis < problem.axes; axis++) {
            problem.min_width[axis] = 1;
        }
        assert_true(tiny_cost_by(&problem, "method=free effort=fast") <=
                    tiny_cost_by(&problem, "method=boxes effort=fast") * (1 + 1e-9));
    }
}

static void erase_piece(int32_t *owner, int row, int column, int32_t part)
{
    if (row >= 0 && row < ROWS && column >= 0 && column < COLUMNS &&
        owner[row * COLUMNS + column] == part) {
        owner[row * COLUMNS + column] = -1;
        erase_piece(owner, row - 1, column, part);
        erase_piece(owner, row + 1, column, part);
        erase_piece(owner, row, column - 1, part);
        erase_piece(owner, row, column + 1, part);
    }
}

static int count_pieces(const sea *water, int parts, const char *method, const char *more)
{
    int32_t owner[CELLS];
    int pieces = 0;
    owners_of(plan_of(water, parts, method, more), water, owner);
    for (int cell = 0; cell < CELLS; cell++) {
        if (owner[cell] >= 0) {
            erase_piece(owner, cell / COLUMNS, cell % COLUMNS, owner[cell]);
            pieces++;
        }
    }
    return pieces;
}

TEST(connected_parts_are_one_piece_each)
{
    sea water;
    fill_sea(&water, 50);
    assert_true(count_pieces(&water, 9, "free", "halo=0") > 9);
    assert_int_equal(count_pieces(&water, 9, "free", "connected halo=0"), 9);
    assert_int_equal(count_pieces(&water, 40, "free", "connected max-cells=80"), 40);
    toroid_grid_free(water.grid);
}

TEST(threads_leave_the_plan_as_it_is)
{
    int32_t owners[2][CELLS];
    sea water;
    fill_sea(&water, 50);
    owners_of(plan_of(&water, 60, "free", "connected threads=1"), &water, owners[0]);
    owners_of(plan_of(&water, 60, "free", "connected threads=3"), &water, owners[1]);
    assert_memory_equal(owners[0], owners[1], sizeof owners[0]);
    toroid_grid_free(water.grid);
}

/* Edges cost nothing along a staircase that halves a square, which no box can follow. */
TEST(cuts_follow_the_light_edges)
{
    enum { SIDE = 16 };
    tiny problem = {.axes = 2,
                    .cells = SIDE * SIDE,
                    .existing = SIDE * SIDE,
                    .parts = 2,
                    .side = {SIDE, SIDE},
                    .has_edges = true,
                    .speed = {1, 1},
                    .min_width = {1, 1},
                    .block = {1, 1}};
    int32_t owner[SIDE * SIDE];
    for (int cell = 0; cell < problem.cells; cell++) {
        const int row = cell / SIDE;
        problem.weight[cell] = 1;
        owner[cell] = cell % SIDE < 4 + (row + 1) / 2;
    }
    for (int cell = 0; cell < problem.cells; cell++) {
        for (int axis = 0; axis < problem.axes; axis++) {
            const int next = tiny_next(&problem, cell, axis);
            problem.edge[axis][cell] = next >= 0 && owner[next] != owner[cell] ? 0 : 1;
        }
    }
    assert_true(tiny_cost(&problem, owner, 2, false) == 128);
    assert_true(tiny_cost_by(&problem, "method=boxes") > 128);
    assert_true(tiny_cost_by(&problem, "method=free") == 128);
}

TEST(a_higher_price_moves_less_and_leaves_more_load)
{
    static const double prices[] = {0.02, 1, 1000};
    sea before;
    sea after;
    fill_sea(&before, 50);
    fill_sea(&after, 42);
    toroid_plan *earlier = plan_of(&before, 12, "free", "connected halo=2");
    double last_cost = 0;
    double last_moved = HUGE_VAL;
    for (int at = 0; at < TRD_COUNT(prices); at++) {
        toroid_options *options = options_of("effort=fast move-cost=%g", prices[at]);
        toroid_plan *plan = NULL;
        assert_ok(toroid_rebalance(after.grid, earlier, options, &plan, &error));
        assert_ok(toroid_partition_verify(plan, after.grid, NULL, NULL, &error));
        const double cost = number_in(plan, "cost");
        const double moved = number_in(plan, "rebalance.moved_weight");
        assert_true(cost + prices[at] * moved / 12 <= number_in(plan, "rebalance.earlier_cost"));
        assert_true(cost > last_cost && moved < last_moved);
        last_cost = cost;
        last_moved = moved;
        toroid_plan_free(plan);
        toroid_options_free(options);
    }
    assert_true(last_moved == 0);
    toroid_plan_free(earlier);
    toroid_grid_free(before.grid);
    toroid_grid_free(after.grid);
}

/* Starting afresh moves all the weight at the most. */
TEST(rebalancing_drains_a_sudden_peak)
{
    sea water;
    fill_sea(&water, 50);
    toroid_plan *earlier = plan_of(&water, 48, "free", "halo=2");
    double total = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        water.weights[cell] *= cell / COLUMNS >= 36 && cell % COLUMNS < 16 ? 40 : 1;
        total += water.weights[cell];
    }
    toroid_grid_free(water.grid);
    open_sea(&water);
    toroid_options *options = options_of("effort=fast move-cost=0.3");
    toroid_plan *plan = NULL;
    assert_ok(toroid_rebalance(water.grid, earlier, options, &plan, &error));
    assert_true(cost_of(plan) < cost_of(plan_of(&water, 48, "boxes", "halo=2")) + 0.3 * total / 48);
    toroid_options_free(options);
    toroid_plan_free(earlier);
    toroid_grid_free(water.grid);
}

TEST(a_proof_out_of_reach_is_refused)
{
    sea water;
    fill_sea(&water, 50);
    toroid_options *options = options_of("method=free effort=fast exact holes");
    toroid_plan *plan = NULL;
    assert_fails(toroid_partition(water.grid, 12, options, &plan, &error), TOROID_BAD_INPUT,
                 "add --time-limit");
    toroid_options_free(options);
    toroid_grid_free(water.grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_lighter_than_boxes_under_each_constraint),
        cmocka_unit_test(is_never_dearer_than_boxes),
        cmocka_unit_test(connected_parts_are_one_piece_each),
        cmocka_unit_test(threads_leave_the_plan_as_it_is),
        cmocka_unit_test(cuts_follow_the_light_edges),
        cmocka_unit_test(a_higher_price_moves_less_and_leaves_more_load),
        cmocka_unit_test(rebalancing_drains_a_sudden_peak),
        cmocka_unit_test(a_proof_out_of_reach_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
