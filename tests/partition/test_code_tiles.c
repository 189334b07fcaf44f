/* The search for the tiles of NEMO, MOM6 and MITgcm, against a plain count over every layout. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "partition/problem/tile_rule.h"
#include "support/check.h"

enum { MOST_SIDE = 14, HALO = 2 };

typedef struct code {
    const char *words;
    trd_tile_rule rule;
    int reach;
    bool periodic;
} code;

typedef struct sea {
    int64_t side[2];
    double depth[MOST_SIDE * MOST_SIDE];
} sea;

/* Counts the positions within `reach` of a tile, or the wet ones; for a reach of 0, sums depths. */
static double sum_near(const code *model, const sea *map, const int32_t *y, const int32_t *x,
                       int reach, bool counts_water)
{
    double sum = 0;
    for (int64_t row = y[0] - reach; row < y[1] + reach; row++) {
        for (int64_t column = x[0] - reach; column < x[1] + reach; column++) {
            const int64_t j = (row + map->side[0]) % map->side[0];
            const int64_t i = (column + map->side[1]) % map->side[1];
            const double depth = map->depth[j * map->side[1] + i];
            if (model->periodic || (j == row && i == column)) {
                sum += counts_water ? depth > 0 : reach > 0 ? 1 : depth;
            }
        }
    }
    return sum;
}

static bool cut(const code *model, int64_t side, int32_t slabs, int32_t *at)
{
    bool allowed = trd_equal_cuts(model->rule, (int32_t)side, slabs, at) &&
                   (model->rule != TRD_TILES_UNEQUAL || side % slabs == 0);
    for (int32_t slab = 0; slab < slabs && slabs > 1; slab++) {
        allowed &= at[slab + 1] - at[slab] >= HALO;
    }
    return allowed;
}

/* The heaviest wet tile, which outweighs any tile of land here. */
static double cost_of_layout(const code *model, const sea *map, int32_t rows, int32_t columns,
                             int32_t ranks)
{
    int32_t y[MOST_SIDE + 1];
    int32_t x[MOST_SIDE + 1];
    if (!cut(model, map->side[0], rows, y) || !cut(model, map->side[1], columns, x)) {
        return HUGE_VAL;
    }
    double cost = 0;
    int32_t wet = 0;
    for (int32_t tile = 0; tile < rows * columns; tile++) {
        const int32_t *j = y + tile / columns;
        const int32_t *i = x + tile % columns;
        if (sum_near(model, map, j, i, model->reach, true) > 0) {
            wet++;
            cost = fmax(cost, sum_near(model, map, j, i, HALO, false) +
                                  sum_near(model, map, j, i, 0, false));
        }
    }
    return wet <= ranks && ranks <= rows * columns ? cost : HUGE_VAL;
}

static void compare(const code *model, const sea *map, int32_t ranks)
{
    double least = HUGE_VAL;
    for (int32_t rows = 1; rows <= map->side[0]; rows++) {
        for (int32_t columns = 1; columns <= map->side[1]; columns++) {
            least = fmin(least, cost_of_layout(model, map, rows, columns, ranks));
        }
    }
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    toroid_options *options =
        options_of("for=%s cells=above:0 weight=1,1 halo=1 stencil=box:2", model->words);
    assert_ok(toroid_grid_borrow(map->depth, TOROID_DOUBLE, 2, map->side, NULL, &grid, &error));
    if (isfinite(least)) {
        assert_ok(toroid_partition(grid, ranks, options, &plan, &error));
        assert_ok(toroid_partition_verify(plan, grid, NULL, NULL, &error));
        assert_true(number_in(plan, "lower_bound") == least && number_in(plan, "cost") == least);
    } else {
        assert_fails(toroid_partition(grid, ranks, options, &plan, &error), TOROID_BAD_INPUT,
                     "the nearest count");
    }
    toroid_plan_free(plan);
    toroid_options_free(options);
    toroid_grid_free(grid);
}

TEST(the_bound_is_the_least_over_all_layouts)
{
    static const code codes[] = {{"nemo", TRD_TILES_NEMO, 1, false},
                                 {"mom6 land-halo=1", TRD_TILES_FMS, 1, false},
                                 {"mitgcm", TRD_TILES_UNEQUAL, 0, true}};
    for (uint64_t seed = 0; seed < 300; seed++) {
        sea map = {.side = {4 + (int64_t)(trd_mix(seed) % 11), 4 + (int64_t)(trd_mix(~seed) % 11)}};
        const int64_t cells = map.side[0] * map.side[1];
        for (uint64_t drop = 0; drop < 1 + seed % 40; drop++) {
            const uint64_t draw = trd_mix(1000 * seed + drop);
            map.depth[draw % (uint64_t)cells] = 300 + (double)(draw >> 61);
        }
        compare(&codes[seed % TRD_COUNT(codes)], &map, 1 + (int32_t)(trd_mix(seed + 7777) % 16));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bound_is_the_least_over_all_layouts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
