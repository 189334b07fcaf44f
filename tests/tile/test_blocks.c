/* Whole blocks, counted again from the owners. */
#include "samples.h"
#include "tile/blocks.h"
#include "tile/methods.h"

enum { MOST_SIDE = 32 };

typedef struct matrix {
    int rows;
    int columns;
    int32_t owner[MOST_SIDE * MOST_SIDE];
} matrix;

/* Gives each chunk to whoever would finish it first, which is optimal. */
static double greedy_time(const sample *input, int chunks)
{
    int taken[MOST_SPEEDS] = {0};
    double time = 0;
    while (chunks-- > 0) {
        int best = 0;
        for (int at = 1; at < input->count; at++) {
            best = (taken[at] + 1) / input->area[at] < (taken[best] + 1) / input->area[best] ? at
                                                                                             : best;
        }
        time = ++taken[best] / input->area[best];
    }
    return time;
}

static void check_figures(const sample *input, const matrix *blocks, const toroid_plan *plan,
                          const char *time_name, const char *moved_name)
{
    int counts[MOST_SPEEDS] = {0};
    uint64_t lines[MOST_SPEEDS] = {0};
    const int total = blocks->rows * blocks->columns;
    for (int at = 0; at < total; at++) {
        assert_in_range(blocks->owner[at], 0, input->count - 1);
        counts[blocks->owner[at]]++;
        lines[blocks->owner[at]] |=
            (uint64_t)1 << at / blocks->columns | (uint64_t)1 << (MOST_SIDE + at % blocks->columns);
    }
    double time = 0;
    int moved = -blocks->rows - blocks->columns;
    for (int at = 0; at < input->count; at++) {
        time = fmax(time, counts[at] / input->area[at] / total);
        moved += __builtin_popcountll(lines[at]);
    }
    assert_near(number_in(plan, time_name), time);
    assert_int_equal(number_in(plan, moved_name), moved);
}

static void read_owners(const toroid_plan *plan, matrix *blocks)
{
    assert_ok(
        toroid_tile_owners(plan, blocks->owner, (int64_t)blocks->rows * blocks->columns, &error));
}

TEST(every_block_has_one_owner_and_the_figures_are_true)
{
    static const char *const kinds[] = {
        "scheme=columns",          "scheme=rectangles", "scheme=free",
        "scheme=columns straight", "straight",          "scheme=grid",
        "scheme=grid lu",          "scheme=strips",     "scheme=strips lu"};
    for (int seed = 0; seed < 180; seed++) {
        const int kind = seed % TRD_COUNT(kinds);
        const sample input = sample_of(seed, 1 + seed % 8);
        matrix blocks = {.rows = 4 + seed * 7 % 29, .columns = 8 + seed * 11 % 25};
        const int total = blocks.rows * blocks.columns;
        toroid_plan *plan = plan_of(&input, options_of("effort=fast blocks=%dx%d %s", blocks.rows,
                                                       blocks.columns, kinds[kind]));
        read_owners(plan, &blocks);
        check_figures(&input, &blocks, plan, "blocks.time", "blocks.moved");
        const double least = greedy_time(&input, total) / total;
        assert_near(number_in(plan, "blocks.least_time"), least);
        if (kind < 3) {
            assert_near(number_in(plan, "blocks.time"), least);
        } else if (kind != 6 && kind != 8) {
            assert_true(toroid_plan_has(plan, "blocks.boxes"));
        }
        const int grid[] = {(int)number_in(plan, "block_cyclic.grid.0"),
                            (int)number_in(plan, "block_cyclic.grid.1")};
        for (int at = 0; at < total; at++) {
            blocks.owner[at] =
                at / blocks.columns % grid[0] * grid[1] + at % blocks.columns % grid[1];
        }
        check_figures(&input, &blocks, plan, "blocks.block_cyclic.time",
                      "blocks.block_cyclic.moved");
        toroid_plan_free(plan);
    }
}

TEST(rounding_adds_little_to_the_lengths)
{
    for (int seed = 0; seed < 30; seed++) {
        const sample input = sample_of(seed, 2 + seed % 7);
        toroid_plan *plan = plan_of(&input, options_of("effort=fast scheme=free blocks=150"));
        assert_true(number_in(plan, "blocks.moved") + 300 <=
                    150 * number_in(plan, "cost") + 3 * input.count);
        toroid_plan_free(plan);
    }
}

TEST(every_trailing_part_of_the_lu_order_takes_the_least_time)
{
    for (int seed = 0; seed < 60; seed++) {
        const sample input = sample_of(seed, 1 + seed % 9);
        matrix blocks = {.rows = 1, .columns = 9 + seed % 24};
        toroid_plan *plan =
            plan_of(&input, options_of("scheme=strips lu blocks=1x%d", blocks.columns));
        read_owners(plan, &blocks);
        int taken[MOST_SPEEDS] = {0};
        double time = 0;
        for (int left = 1; left <= blocks.columns; left++) {
            const int32_t owner = blocks.owner[blocks.columns - left];
            time = fmax(time, ++taken[owner] / input.area[owner]);
            assert_near(time, greedy_time(&input, left));
        }
        toroid_plan_free(plan);
    }
}

static double best_rounding(const trd_tile_tree *tree, const bool *stacked, int32_t at, int rows,
                            int columns)
{
    const int32_t *child = tree->nodes[at].child;
    if (child[0] < 0) {
        return rows * columns / tree->nodes[at].area;
    }
    double best = HUGE_VAL;
    const bool down = stacked[at];
    for (int cut = 0; cut <= (down ? rows : columns); cut++) {
        const double first =
            best_rounding(tree, stacked, child[0], down ? cut : rows, down ? columns : cut);
        const double second = best_rounding(tree, stacked, child[1], down ? rows - cut : rows,
                                            down ? columns : columns - cut);
        best = fmin(best, fmax(first, second));
    }
    return best;
}

TEST(straight_edges_take_the_least_time_that_their_tree_allows)
{
    for (int seed = 0; seed < 100; seed++) {
        const sample input = sample_of(seed, 2 + seed % 5);
        matrix blocks = {.rows = 2 + seed % 7, .columns = 3 + seed % 8};
        toroid_options *options = options_of("straight blocks=%dx%d", blocks.rows, blocks.columns);
        trd_pool pool = {0};
        trd_tile_problem problem;
        assert_ok(trd_tile_read_problem((trd_list){input.speed, input.count}, options, &pool,
                                        &problem, &error));
        trd_tile_tree tree = trd_tile_tree_new(&problem, &pool);
        trd_tile_merged(&tree);
        int32_t order[MOST_SPEEDS];
        bool stacked[MOST_SPEEDS];
        trd_tile_tree_order(&tree, order, stacked);
        trd_tile_round_tree(&tree, blocks.owner, &pool);
        assert_near(trd_tile_count_blocks(&problem, blocks.owner, &pool).time * blocks.rows *
                        blocks.columns,
                    best_rounding(&tree, stacked, tree.root, blocks.rows, blocks.columns));
        trd_pool_free(&pool);
        toroid_options_free(options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_block_has_one_owner_and_the_figures_are_true),
        cmocka_unit_test(rounding_adds_little_to_the_lengths),
        cmocka_unit_test(every_trailing_part_of_the_lu_order_takes_the_least_time),
        cmocka_unit_test(straight_edges_take_the_least_time_that_their_tree_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
