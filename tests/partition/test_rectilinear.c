/* The rectilinear search, against every plan of tiny grids. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/tile_rule.h"
#include "support/tiny.h"

enum { MOST_CUTS = 64 };

/* What is asked beyond the tiny problem. */
typedef struct ask {
    bool has_grid;
    int slabs[TINY_AXES];
    bool symmetric;
    bool drop_land;
    trd_tile_rule tiles;
    int land_halo;
    const int32_t *earlier; /* owners, when rebalancing */
    double move_price;
} ask;

typedef struct oracle {
    const tiny *problem;
    const ask *asked;
    int slabs[TINY_AXES];
    int32_t at[TINY_AXES][MOST_CUTS];
    bool wet[TINY_CELLS];
    double optimum;
} oracle;

static bool within_halo(const tiny *problem, int a, int b, int halo)
{
    bool within = true;
    for (int axis = 0; axis < problem->axes; axis++) {
        const int from = tiny_coordinate(problem, a, axis);
        const int to = tiny_coordinate(problem, b, axis);
        const int apart = from > to ? from - to : to - from;
        within &= apart <= halo || (problem->periodic[axis] && problem->side[axis] - apart <= halo);
    }
    return within;
}

static int tile_of(const oracle *all, int cell)
{
    int tile = 0;
    for (int axis = 0; axis < all->problem->axes; axis++) {
        int slab = all->slabs[axis] - 1;
        for (int cut = 0; cut < all->slabs[axis]; cut++) {
            slab = all->at[axis][cut] <= tiny_coordinate(all->problem, cell, axis) ? cut : slab;
        }
        tile = tile * all->slabs[axis] + slab;
    }
    return tile;
}

static double price_of_moves(const tiny *problem, const ask *asked, const int32_t *owner)
{
    double moved = 0;
    for (int cell = 0; cell < problem->cells && asked->earlier != NULL; cell++) {
        const bool moves = tiny_exists(problem, cell) && owner[cell] != asked->earlier[cell];
        moved += moves ? problem->weight[cell] : 0;
    }
    return asked->move_price * moved;
}

static void cost_plan(oracle *all)
{
    const tiny *problem = all->problem;
    int32_t owner[TINY_CELLS] = {0};
    int rank[TINY_CELLS] = {0}; /* of each wet tile, plus 1 */
    int ranks = 0;
    for (int cell = 0; cell < problem->cells; cell++) {
        owner[cell] = tile_of(all, cell);
        if (all->asked->drop_land && all->wet[cell]) {
            rank[owner[cell]] = rank[owner[cell]] > 0 ? rank[owner[cell]] : ++ranks;
            owner[cell] = rank[owner[cell]] - 1;
        }
    }
    if (ranks <= problem->parts) {
        const double cost = tiny_cost(problem, owner, problem->parts, true);
        all->optimum = fmin(all->optimum, cost + price_of_moves(problem, all->asked, owner));
    }
}

static bool allowed(const oracle *all, int axis)
{
    const tiny *problem = all->problem;
    const ask *asked = all->asked;
    const int slabs = all->slabs[axis];
    const int32_t *at = all->at[axis];
    int32_t ruled[MOST_CUTS] = {0};
    trd_equal_cuts(asked->tiles, (int32_t)problem->side[axis], slabs, ruled);
    bool good = (at[0] == 0 || (problem->wrap && problem->periodic[axis])) &&
                (!asked->has_grid || slabs == asked->slabs[axis]) &&
                (!asked->symmetric || slabs == all->slabs[0]);
    for (int cut = 0; cut < slabs; cut++) {
        good &= at[cut] % problem->block[axis] == 0 &&
                at[cut + 1] - at[cut] >= problem->min_width[axis] &&
                (asked->tiles == TRD_TILES_UNEQUAL || at[cut] == ruled[cut]) &&
                (!asked->symmetric || at[cut] == all->at[0][cut]);
    }
    return good;
}

/* Each set of positions of an axis is a way to cut it. */
static void try_cuts(oracle *all, int axis, int tiles)
{
    const tiny *problem = all->problem;
    if (axis == problem->axes || axis == TINY_AXES) {
        if (all->asked->drop_land || tiles == problem->parts) {
            cost_plan(all);
        }
        return;
    }
    const int side = (int)problem->side[axis];
    for (unsigned set = 1; set < 1U << side; set++) {
        const int slabs = __builtin_popcount(set);
        if (!all->asked->drop_land && problem->parts % (tiles * slabs) != 0) {
            continue;
        }
        for (int place = 0, cut = 0; place < side; place++) {
            all->at[axis][cut] = place;
            cut += (int)(set >> place & 1);
        }
        all->at[axis][slabs] = all->at[axis][0] + side;
        all->slabs[axis] = slabs;
        if (allowed(all, axis)) {
            try_cuts(all, axis + 1, tiles * slabs);
        }
    }
}

/* Infinite if there is no plan. */
static double optimum_of(const tiny *problem, const ask *asked)
{
    oracle all = {.problem = problem, .asked = asked, .optimum = HUGE_VAL};
    for (int cell = 0; cell < problem->cells; cell++) {
        for (int other = 0; other < problem->cells; other++) {
            all.wet[cell] |=
                tiny_exists(problem, other) && within_halo(problem, cell, other, asked->land_halo);
        }
    }
    try_cuts(&all, 0, 1);
    return all.optimum;
}

static tiny_input open_with(const tiny *problem, const ask *asked)
{
    static const char *const rules[] = {"unequal", "nemo", "fms"};
    char more[200];
    snprintf(more, sizeof more, "method=rectilinear symmetric=%d drop-land=%d tiles=%s threads=1",
             asked->symmetric, asked->drop_land, rules[asked->tiles]);
    const tiny_input input = tiny_open(problem, more);
    double slabs[TINY_AXES];
    for (int axis = 0; axis < TINY_AXES; axis++) {
        slabs[axis] = asked->slabs[axis];
    }
    if (asked->has_grid) {
        assert_ok(toroid_options_set_list(input.options, "grid", slabs, problem->axes, &error));
    }
    if (asked->drop_land) {
        assert_ok(toroid_options_set_int(input.options, "land-halo", asked->land_halo, &error));
    }
    return input;
}

typedef struct record {
    int solved;
    int optimal;
    int refused;
} record;

static void compare(const tiny *problem, const ask *asked, record *seen)
{
    const double optimum = optimum_of(problem, asked);
    tiny_input input = open_with(problem, asked);
    toroid_plan *plan = NULL;
    if (optimum == HUGE_VAL) {
        assert_fails(toroid_partition(input.grid, problem->parts, input.options, &plan, &error),
                     TOROID_BAD_INPUT, "");
        seen->refused++;
    } else {
        assert_ok(toroid_partition(input.grid, problem->parts, input.options, &plan, &error));
        seen->optimal += tiny_check(problem, &input, plan, optimum) <= optimum * (1 + 1e-9);
        seen->solved++;
    }
    toroid_plan_free(plan);
    tiny_close(&input);
}

static void expect(const record *seen, int refused, double share_optimal)
{
    print_message("%d of %d optimal, %d refused\n", seen->optimal, seen->solved, seen->refused);
    assert_true(seen->refused >= refused && seen->solved > seen->refused);
    assert_true(seen->optimal >= share_optimal * seen->solved);
}

static tiny short_sided(trd_random *random, int most_cells, int most_parts, unsigned features)
{
    for (;;) {
        const tiny problem = tiny_random(random, most_cells, most_parts, features);
        int64_t sum = 0;
        for (int axis = 0; axis < problem.axes; axis++) {
            sum += problem.side[axis];
        }
        if (sum <= 13) {
            return problem;
        }
    }
}

static void choose_grid(trd_random *random, tiny *problem, ask *asked)
{
    asked->has_grid = true;
    problem->parts = 1;
    for (int axis = 0; axis < problem->axes; axis++) {
        const int most = (int)TRD_MIN(problem->side[axis], problem->axes > 2 ? 2 : 4);
        asked->slabs[axis] = trd_random_between(random, 1, most);
        problem->parts *= asked->slabs[axis];
    }
    if (problem->max_cells > 0) {
        problem->max_cells = problem->existing / problem->parts + trd_random_between(random, 1, 4);
    }
}

TEST(cuts_a_given_grid_or_picks_one)
{
    trd_random random = trd_random_new(1, 0);
    record seen = {0};
    for (int round = 0; round < 1200; round++) {
        tiny problem = short_sided(&random, 36, 9, TINY_ALL);
        ask asked = {0};
        if (round % 2 == 0) {
            choose_grid(&random, &problem, &asked);
        }
        compare(&problem, &asked, &seen);
    }
    expect(&seen, 100, 0.98);
}

TEST(cuts_rows_and_columns_alike)
{
    trd_random random = trd_random_new(2, 0);
    record seen = {0};
    while (seen.solved < 200) {
        tiny problem = tiny_random(&random, 64, 1, TINY_ALL);
        if (problem.axes == 2 && problem.side[0] == problem.side[1]) {
            const int slabs = trd_random_between(&random, 1, (int)TRD_MIN(4, problem.side[0]));
            problem.parts = slabs * slabs;
            problem.block[1] = problem.block[0];
            problem.min_width[1] = problem.min_width[0];
            problem.max_cells = problem.max_cells > 0 ? problem.existing / problem.parts + 3 : 0;
            const bool drops = !problem.has_speeds && trd_random_below(&random, 3) == 0;
            compare(&problem, &(ask){.symmetric = true, .drop_land = drops}, &seen);
        }
    }
    expect(&seen, 10, 0.97);
}

static tiny coast(trd_random *random)
{
    tiny problem = short_sided(random, 30, 8, TINY_ALL & ~TINY_SPEEDS);
    const int shore = trd_random_below(random, problem.cells);
    problem.holes = true;
    problem.existing = 0;
    for (int cell = 0; cell < problem.cells; cell++) {
        const bool land = within_halo(&problem, cell, shore, 2);
        problem.weight[cell] = cell == 0 ? 3 : land ? 0 : problem.weight[cell];
        problem.existing += tiny_exists(&problem, cell);
    }
    if (problem.max_cells > 0) {
        problem.max_cells = problem.existing / problem.parts + trd_random_between(random, 1, 2);
    }
    return problem;
}

TEST(drops_land_but_no_wet_tile)
{
    trd_random random = trd_random_new(3, 0);
    record seen = {0};
    for (int round = 0; round < 400; round++) {
        tiny problem = coast(&random);
        ask asked = {.drop_land = true, .land_halo = trd_random_below(&random, 3) / 2};
        if (round % 3 == 0) {
            choose_grid(&random, &problem, &asked);
            problem.parts -= trd_random_below(&random, (problem.parts + 1) / 2);
        }
        compare(&problem, &asked, &seen);
    }
    expect(&seen, 10, 0.95);
}

TEST(finds_the_best_equal_tiles)
{
    trd_random random = trd_random_new(4, 0);
    record seen = {0};
    for (int round = 0; round < 1000; round++) {
        tiny problem = coast(&random);
        const ask asked = {.drop_land = round % 4 != 0,
                           .tiles = round % 3 == 0 ? TRD_TILES_NEMO : TRD_TILES_FMS,
                           .land_halo = trd_random_below(&random, 3)};
        problem.wrap = false;
        problem.neighbour_cost *= problem.edge[0][0] > 0 && round % 2 == 0;
        compare(&problem, &asked, &seen);
    }
    expect(&seen, 10, 0.995);
}

static double rebalanced(const tiny *problem, const ask *asked, const toroid_plan *earlier)
{
    tiny_input input = open_with(problem, asked);
    toroid_plan *plan = NULL;
    int32_t owner[TINY_CELLS];
    assert_ok(toroid_options_set_real(input.options, "move-cost",
                                      asked->move_price * problem->parts, &error));
    assert_ok(toroid_rebalance(input.grid, earlier, input.options, &plan, &error));
    assert_ok(toroid_partition_owners(plan, input.grid, owner, problem->cells, &error));
    const double value =
        tiny_cost(problem, owner, problem->parts, true) + price_of_moves(problem, asked, owner);
    toroid_plan_free(plan);
    tiny_close(&input);
    return value;
}

TEST(trades_cost_against_the_weight_that_moves)
{
    trd_random random = trd_random_new(5, 0);
    record seen = {0};
    for (; seen.solved < 200; seen.solved++) {
        tiny problem = short_sided(&random, 36, 9, TINY_EDGES | TINY_SPEEDS);
        ask asked = {0};
        int32_t before[TINY_CELLS];
        toroid_plan *earlier = NULL;
        choose_grid(&random, &problem, &asked);
        tiny_input input = open_with(&problem, &asked);
        assert_ok(toroid_partition(input.grid, 0, input.options, &earlier, &error));
        assert_ok(toroid_partition_owners(earlier, input.grid, before, problem.cells, &error));
        tiny_close(&input);
        for (int cell = 0; cell < problem.cells; cell++) {
            problem.weight[cell] *= cell < problem.cells / 3 ? 5 : 1;
        }
        asked.earlier = before;
        asked.move_price = 0.125 * trd_random_below(&random, 4);
        const double value = rebalanced(&problem, &asked, earlier);
        const double staying = tiny_cost(&problem, before, problem.parts, true);
        assert_true(value <= staying * (1 + 1e-9));
        seen.optimal += value <= optimum_of(&problem, &asked) * (1 + 1e-9);
        toroid_plan_free(earlier);
    }
    expect(&seen, 0, 0.97);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_a_given_grid_or_picks_one),
        cmocka_unit_test(cuts_rows_and_columns_alike),
        cmocka_unit_test(drops_land_but_no_wet_tile),
        cmocka_unit_test(finds_the_best_equal_tiles),
        cmocka_unit_test(trades_cost_against_the_weight_that_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
