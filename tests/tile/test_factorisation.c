/* LU and Cholesky, played through step by step. */
#include "place/pattern/pattern.h"
#include "samples.h"
#include "tile/factorisation/cost.h"

enum { MOST_SIDE = 40, MOST_SENT = 64 };

typedef struct matrix {
    bool cholesky;
    int rows;
    int columns;
    int32_t owner[MOST_SIDE][MOST_SIDE];
} matrix;

typedef struct played {
    double time;
    int sent;
} played;

/* `receivers` has a bit for each node. `traffic` may be NULL. */
static int send(int from, uint64_t receivers, int (*traffic)[MOST_SPEEDS])
{
    receivers &= ~((uint64_t)1 << from);
    for (int to = 0; to < MOST_SPEEDS && traffic != NULL; to++) {
        traffic[from][to] += (int)(receivers >> to & 1);
    }
    return __builtin_popcountll(receivers);
}

static played play(const sample *input, const matrix *blocks, int slots,
                   int (*traffic)[MOST_SPEEDS])
{
    played total = {0, 0};
    int updates = 0;
    for (int step = 0; step < blocks->rows && step < blocks->columns; step++) {
        int count[MOST_SPEEDS] = {0};
        uint64_t in_row[MOST_SIDE] = {0};
        uint64_t in_column[MOST_SIDE] = {0};
        double slowest = 0;
        for (int row = step + 1; row < blocks->rows; row++) {
            for (int column = step + 1; column < (blocks->cholesky ? row + 1 : blocks->columns);
                 column++, updates++) {
                const int owner = blocks->owner[row][column];
                slowest = fmax(slowest, ++count[owner] / input->area[owner]);
                in_row[row] |= (uint64_t)1 << owner / slots;
                (blocks->cholesky ? in_row : in_column)[column] |= (uint64_t)1 << owner / slots;
            }
        }
        total.time += slowest;
        for (int row = step + 1; row < blocks->rows; row++) {
            total.sent += send(blocks->owner[row][step] / slots, in_row[row], traffic);
        }
        for (int column = step + 1; column < blocks->columns; column++) {
            total.sent += send(blocks->owner[step][column] / slots, in_column[column], traffic);
        }
    }
    total.time = updates > 0 ? total.time / updates : 1;
    return total;
}

static toroid_options *options_for(const matrix *blocks, const char *more)
{
    return options_of("effort=fast blocks=%dx%d %s %s", blocks->rows, blocks->columns,
                      blocks->cholesky ? "cholesky" : "lu", more);
}

static toroid_plan *plan_into(const sample *input, matrix *blocks, const char *more)
{
    toroid_plan *plan = plan_of(input, options_for(blocks, more));
    int32_t owners[MOST_SIDE * MOST_SIDE];
    assert_ok(toroid_tile_owners(plan, owners, (int64_t)blocks->rows * blocks->columns, &error));
    for (int at = 0; at < blocks->rows * blocks->columns; at++) {
        blocks->owner[at / blocks->columns][at % blocks->columns] = owners[at];
    }
    return plan;
}

static matrix matrix_of(int seed)
{
    const bool cholesky = seed % 2 == 1;
    const int rows = 9 + seed * 7 % 13;
    return (matrix){cholesky, rows, cholesky ? rows : 9 + seed * 5 % 17, {{0}}};
}

TEST(the_figures_are_those_of_the_steps)
{
    static const char *const kinds[] = {
        "slots=1", "slots=1 scheme=columns", "slots=1 scheme=grid", "slots=1 scheme=strips",
        "slots=2", "slots=2 scheme=columns", "slots=2 scheme=grid"};
    for (int seed = 0; seed < 70; seed++) {
        const int kind = seed % TRD_COUNT(kinds);
        const int slots = kind < 4 ? 1 : 2;
        const sample input = sample_of(seed, 2 * slots - 1 + seed / 2 % 6);
        matrix blocks = matrix_of(seed);
        toroid_plan *plan = plan_into(&input, &blocks, kinds[kind]);
        const played own = play(&input, &blocks, slots, NULL);
        assert_near(number_in(plan, "factorisation.time"), own.time);
        assert_int_equal(number_in(plan, "factorisation.sent"), own.sent);
        assert_at_most(number_in(plan, "factorisation.least_time"), own.time);
        assert_true(number_in(plan, "factorisation.least_sent") <= own.sent);
        const int grid[] = {(int)number_in(plan, "block_cyclic.grid.0"),
                            (int)number_in(plan, "block_cyclic.grid.1")};
        for (int at = 0; at < MOST_SIDE * MOST_SIDE; at++) {
            blocks.owner[at / MOST_SIDE][at % MOST_SIDE] =
                at / MOST_SIDE % grid[0] * grid[1] + at % MOST_SIDE % grid[1];
        }
        const played cyclic = play(&input, &blocks, slots, NULL);
        assert_near(number_in(plan, "factorisation.block_cyclic.time"), cyclic.time);
        assert_int_equal(number_in(plan, "factorisation.block_cyclic.sent"), cyclic.sent);
        toroid_plan_free(plan);
    }
}

TEST(the_chosen_layout_is_no_worse_than_columns_in_either_figure)
{
    for (int seed = 0; seed < 20; seed++) {
        const sample input = sample_of(seed, 2 + seed % 11);
        matrix blocks = matrix_of(seed);
        toroid_plan_free(plan_into(&input, &blocks, "scheme=columns"));
        const played columns = play(&input, &blocks, 1, NULL);
        toroid_plan_free(plan_into(&input, &blocks, ""));
        const played chosen = play(&input, &blocks, 1, NULL);
        assert_at_most(chosen.time, columns.time);
        assert_true(chosen.sent <= columns.sent);
    }
}

/* With a processor for each pair of 5 indices, a block goes to 3 others; on a grid of 2x5, to 5
 * others. Balancing the steps gives part of that gain back. */
TEST(a_symmetric_pattern_sends_a_fifth_less_than_a_grid)
{
    sample input = {.count = 10};
    for (int at = 0; at < input.count; at++) {
        input.speed[at] = 1;
    }
    input = with_areas(input);
    matrix blocks = {true, MOST_SIDE, MOST_SIDE, {{0}}};
    toroid_plan_free(plan_into(&input, &blocks, "scheme=grid"));
    const played grid = play(&input, &blocks, 1, NULL);
    toroid_plan_free(plan_into(&input, &blocks, ""));
    assert_true(play(&input, &blocks, 1, NULL).sent <= 0.8 * grid.sent);
    for (int at = 0; at < MOST_SIDE * MOST_SIDE; at++) {
        assert_int_equal(blocks.owner[at / MOST_SIDE][at % MOST_SIDE],
                         blocks.owner[at % MOST_SIDE][at / MOST_SIDE]);
    }
}

/* Steps to the next owners, as an odometer does. The first block is never sent or updated. */
static bool next_owners(matrix *blocks, int processors)
{
    for (int row = 0; row < blocks->rows; row++) {
        for (int column = row == 0; column < (blocks->cholesky ? row + 1 : blocks->columns);
             column++) {
            if (++blocks->owner[row][column] < processors) {
                return true;
            }
            blocks->owner[row][column] = 0;
        }
    }
    return false;
}

/* Returns the largest bound on the blocks sent. */
static int64_t check_bounds(const sample *input, matrix *blocks)
{
    double least_time[MOST_SENT]; /* by the blocks sent */
    for (int sent = 0; sent < MOST_SENT; sent++) {
        least_time[sent] = HUGE_VAL;
    }
    do {
        const played own = play(input, blocks, 1, NULL);
        least_time[own.sent] = fmin(least_time[own.sent], own.time);
    } while (next_owners(blocks, input->count));
    toroid_options *options = options_for(blocks, "");
    trd_pool pool = {0};
    trd_tile_problem problem;
    assert_ok(trd_tile_read_problem((trd_list){input->speed, input->count}, options, &pool,
                                    &problem, &error));
    double fastest = HUGE_VAL;
    int64_t largest = 0;
    for (int sent = 0; sent < MOST_SENT; sent++) {
        const int64_t bound =
            isfinite(least_time[sent]) ? trd_tile_least_sent(&problem, least_time[sent]) : 0;
        assert_in_range(bound, 0, sent);
        largest = TRD_MAX(largest, bound);
        fastest = fmin(fastest, least_time[sent]);
    }
    const double bound = trd_tile_least_kernel_time(&problem, &pool);
    assert_at_most(bound, fastest);
    assert_near(bound, fastest);
    trd_pool_free(&pool);
    toroid_options_free(options);
    return largest;
}

TEST(the_bounds_agree_with_enumeration)
{
    /* Cholesky or not, rows, columns and processors. */
    static const int cases[][4] = {{0, 4, 4, 2}, {0, 3, 3, 4}, {0, 3, 4, 2}, {0, 5, 2, 3},
                                   {0, 1, 3, 2}, {1, 5, 5, 2}, {1, 4, 4, 3}, {1, 3, 3, 6}};
    int positive[2] = {0};
    for (int seed = 0; seed < 5 * TRD_COUNT(cases); seed++) {
        const int *sizes = cases[seed % TRD_COUNT(cases)];
        const sample input = sample_of(seed, sizes[3]);
        matrix blocks = {sizes[0] == 1, sizes[1], sizes[2], {{0}}};
        positive[sizes[0]] += check_bounds(&input, &blocks) > 0;
    }
    assert_true(positive[0] > 0 && positive[1] > 0);
}

TEST(as_a_pattern_it_has_the_messages_of_the_steps)
{
    for (int seed = 0; seed < 10; seed++) {
        const sample input = sample_of(seed, 3 + seed % 5);
        matrix blocks = matrix_of(seed);
        toroid_plan *plan = plan_into(&input, &blocks, "");
        int traffic[MOST_SPEEDS][MOST_SPEEDS] = {{0}};
        const played own = play(&input, &blocks, 1, traffic);
        toroid_pattern *pattern = NULL;
        assert_ok(toroid_pattern_from_plan(plan, &pattern, &error));
        const trd_traffic *listed = &pattern->traffic;
        assert_int_equal(listed->total, own.sent);
        for (int from = 0; from < input.count; from++) {
            assert_true(pattern->speeds.values[from] == input.speed[from]);
            for (int64_t at = listed->first[from]; at < listed->first[from + 1]; at++) {
                assert_int_equal(listed->sent[at], traffic[from][listed->partner[at]]);
            }
        }
        toroid_pattern_free(pattern);
        toroid_plan_free(plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_are_those_of_the_steps),
        cmocka_unit_test(the_chosen_layout_is_no_worse_than_columns_in_either_figure),
        cmocka_unit_test(a_symmetric_pattern_sends_a_fifth_less_than_a_grid),
        cmocka_unit_test(the_bounds_agree_with_enumeration),
        cmocka_unit_test(as_a_pattern_it_has_the_messages_of_the_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
