/* The table's loads against sums taken cell by cell. */
#include <math.h>

#include "partition/sums/scan.h"
#include "support/tiny.h"

static trd_box random_box(trd_random *random, const trd_prefix_sums *sums)
{
    trd_box box = {0};
    for (int axis = 0; axis < sums->lattice.axes; axis++) {
        const int32_t side = sums->lattice.side[axis];
        box.low[axis] = trd_random_below(random, side);
        box.high[axis] =
            box.low[axis] +
            trd_random_between(random, 1, side - (sums->axis[axis].wraps ? 0 : box.low[axis]));
    }
    return box;
}

static trd_content sum_by_cells(const tiny *problem, const trd_prefix_sums *sums, trd_box *box)
{
    trd_pool pool = {0};
    const trd_layout one = {.kind = TRD_BY_BOXES, .parts = 1, .boxes = box};
    const trd_layout real = trd_layout_on_grid(sums, &one, &pool);
    int32_t owner[TINY_CELLS];
    assert_ok(trd_layout_paint(&real, &sums->request->problem.geometry, owner, &error));
    trd_pool_free(&pool);
    const double scale = sums->request->problem.scale;
    trd_content content = {0};
    for (int cell = 0; cell < problem->cells; cell++) {
        content.weight += owner[cell] == 0 ? floor(problem->weight[cell] * scale) : 0;
        content.cells += owner[cell] == 0 && tiny_exists(problem, cell);
        for (int axis = 0; axis < problem->axes; axis++) {
            const int next = tiny_next(problem, cell, axis);
            content.halo += next >= 0 && owner[next] != owner[cell]
                                ? floor(problem->edge[axis][cell] * scale)
                                : 0;
        }
    }
    return content;
}

static void check_boxes(trd_random *random, const tiny *problem, const trd_prefix_sums *sums)
{
    for (int trial = 0; trial < 20; trial++) {
        trd_box box = random_box(random, sums);
        const trd_content expected = sum_by_cells(problem, sums, &box);
        for (int axis = 0; axis < sums->lattice.axes; axis++) {
            trd_axis_scan scan;
            trd_scan_open(&scan, sums, &box, axis);
            const trd_prefix low = trd_prefix_at(&scan, box.low[axis]);
            const trd_prefix high = trd_prefix_at(&scan, box.high[axis]);
            const trd_content found = trd_between(&scan, &low, &high);
            assert_int_equal((int64_t)found.weight, (int64_t)expected.weight);
            assert_int_equal((int64_t)found.halo, (int64_t)expected.halo);
            assert_int_equal((int64_t)found.cells, (int64_t)expected.cells);
            if (high.at - low.at < scan.side) {
                assert_true(trd_end_term(&high, 1) - trd_start_term(&low, 1) ==
                            trd_load_at_speed(expected, 1));
            }
        }
    }
}

/* The entries are the tiny's weights, each listed that many times. */
static toroid_grid *as_matrix(const tiny *problem)
{
    static int64_t rows[100 * TINY_CELLS];
    static int64_t columns[100 * TINY_CELLS];
    int64_t count = 0;
    for (int cell = 0; cell < problem->cells; cell++) {
        for (int copy = 0; copy < (int)problem->weight[cell]; copy++, count++) {
            rows[count] = tiny_coordinate(problem, cell, 0);
            columns[count] = tiny_coordinate(problem, cell, 1);
        }
    }
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_from_entries(problem->side[0], problem->side[1], count, rows, columns,
                                       &grid, &error));
    return grid;
}

static void check_sums(trd_random *random, const tiny *problem, const toroid_grid *grid,
                       const toroid_options *options)
{
    trd_run run;
    trd_request request;
    trd_prefix_sums sums;
    trd_pool pool = {0};
    trd_run_start(&run, options);
    assert_ok(trd_problem_make(grid, options, &run, &request.problem, &error));
    assert_ok(trd_request_complete(&request, 1, options, &error));
    assert_ok(trd_prefix_sums_make(&request, &run, &pool, &sums, &error));
    check_boxes(random, problem, &sums);
    trd_pool_free(&pool);
}

TEST(every_scan_gives_the_true_content_of_a_box)
{
    trd_random random = trd_random_new(1, 0);
    for (int trial = 0; trial < 3000; trial++) {
        tiny problem = tiny_random(&random, 120, 1, TINY_EDGES | TINY_LIMITS);
        tiny_input input = tiny_open(&problem, "");
        check_sums(&random, &problem, input.grid, input.options);
        if (problem.axes == 2 && !problem.holes && !problem.has_edges) {
            for (int cell = 0; cell < problem.cells; cell++) {
                problem.weight[cell] = floor(problem.weight[cell]);
            }
            toroid_grid *matrix = as_matrix(&problem);
            check_sums(&random, &problem, matrix, input.options);
            toroid_grid_free(matrix);
        }
        tiny_close(&input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scan_gives_the_true_content_of_a_box)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
