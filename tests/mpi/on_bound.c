/* The bound that the ranks' sums give, on its own, against every assignment of cells to parts. */
#include <math.h>
#include <string.h>

#include "distributed/search.h"
#include "ranks.h"
#include "support/best_parts.h"

static trd_bound spread_bound(const dealt *grid, const toroid_grid *whole, int parts,
                              const toroid_options *options)
{
    trd_collective collective;
    trd_run run;
    trd_request request;
    assert_ok(trd_collective_open(MPI_COMM_WORLD, &collective, &error));
    trd_run_start(&run, options);
    assert_ok(trd_problem_make(whole, options, &run, &request.problem, &error));
    assert_ok(trd_request_complete(&request, parts, options, &error));
    trd_local_block local_block = {.collective = &collective,
                                   .whole = request.problem.geometry,
                                   .stencil = request.problem.stencil,
                                   .later_phases = whole->later_phases};
    assert_ok(
        trd_local_block_open(&local_block, grid->piece, grid->start[own_rank], options, &run));
    assert_ok(trd_local_blocks_join(&local_block));
    trd_distributed_search search = {.local_block = &local_block, .request = &request, .run = &run};
    if (own_rank == 0) {
        assert_ok(trd_distributed_bound(&search));
        trd_dismiss_ranks(&local_block);
        /* `verify` allows the plan this bound, and hardly more. */
        double most = 0;
        assert_ok(trd_most_summed_bound(&request, &collective.pool, &most, &error));
        assert_true(most >= search.bound.value && most <= search.bound.value * (1 + 1e-9));
    } else {
        trd_serve_root(&local_block);
    }
    trd_collective_close(&collective, TOROID_OK, NULL);
    return search.bound;
}

static bool keeps_axis_whole(const tiny *problem, const int32_t *owner, int axis)
{
    for (int cell = 0; cell < problem->cells && axis >= 0; cell++) {
        const int next = tiny_next(problem, cell, axis);
        if (next >= 0 && owner[next] != owner[cell]) {
            return false;
        }
    }
    return true;
}

/* Parts have any shape and may be empty. Each rank tries its share of the assignments. */
static double least_cost(const tiny *problem, int uncut)
{
    const int assignments = (int)pow(problem->parts, problem->cells);
    double least = HUGE_VAL;
    for (int code = own_rank; code < assignments; code += ranks) {
        int32_t owner[TINY_CELLS];
        for (int cell = 0, rest = code; cell < problem->cells; cell++, rest /= problem->parts) {
            owner[cell] = rest % problem->parts;
        }
        if (keeps_axis_whole(problem, owner, uncut)) {
            least = fmin(least, tiny_cost(problem, owner, problem->parts, true));
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
    return least;
}

/* An axis that can stay whole and leave a place for each part, or -1. */
static int choose_uncut(trd_random *random, const tiny *problem)
{
    const int axis = trd_random_below(random, 3 * problem->axes);
    return axis < problem->axes && problem->cells / problem->side[axis] >= problem->parts ? axis
                                                                                          : -1;
}

TEST(no_assignment_costs_less_than_the_bound)
{
    trd_random random = trd_random_new((uint64_t)ranks, 0);
    int by_entropy = 0;
    for (int trial = 0; trial < 150; trial++) {
        tiny problem = trial % 2 ? tiny_random(&random, 12, 2, TINY_SPEEDS)
                                 : tiny_random(&random, 8, 3, TINY_SPEEDS);
        problem.wrap = false;
        const int uncut = choose_uncut(&random, &problem);
        tiny_input input = tiny_open(&problem, "");
        if (uncut >= 0) {
            assert_ok(
                toroid_options_set_list(input.options, "no-cut", (double[]){uncut}, 1, &error));
        }
        const dealt grid = deal(&random, problem.weight, problem.axes, problem.side);
        const trd_bound bound = spread_bound(&grid, input.grid, problem.parts, input.options);
        const double least = least_cost(&problem, uncut);
        if (own_rank == 0 && bound.value > least * (1 + 1e-13)) {
            fail_msg("trial %d: %s is %.17g, but a plan costs %.17g", trial, bound.method,
                     bound.value, least);
        }
        by_entropy +=
            own_rank == 0 && bound.method != NULL && strstr(bound.method, "entropy") != NULL;
        toroid_grid_free(grid.piece);
        tiny_close(&input);
    }
    assert_true(own_rank > 0 || by_entropy >= 10);
}

/* With ghosts, the bound is for boxes alone. */
TEST(no_boxes_cost_less_than_the_bound_with_ghosts_land_and_phases)
{
    static const unsigned costs[] = {TINY_GHOSTS, TINY_GHOSTS | TINY_FOLD, TINY_PHASES,
                                     TINY_GHOSTS | TINY_PHASES};
    trd_random random = trd_random_new((uint64_t)ranks, 1);
    int by_entropy = 0;
    for (int trial = 0; trial < 400; trial++) {
        tiny problem = tiny_random(&random, 12, 3, TINY_SPEEDS | costs[trial % TRD_COUNT(costs)]);
        problem.wrap = false;
        tiny_input input = tiny_open(&problem, "");
        const dealt grid = deal_tiny(&random, &problem);
        const trd_bound bound = spread_bound(&grid, input.grid, problem.parts, input.options);
        if (own_rank == 0) {
            const double least = best_boxes(&problem, false);
            if (bound.value > least * (1 + 1e-13)) {
                fail_msg("trial %d: %s is %.17g, but a plan costs %.17g", trial, bound.method,
                         bound.value, least);
            }
            by_entropy += bound.method != NULL && strstr(bound.method, "entropy") != NULL;
        }
        free_dealt(&grid);
        tiny_close(&input);
    }
    assert_true(own_rank > 0 || by_entropy >= 40);
}

/* Sixteen squares of 30 x 30 cells cost 900 + 120 each. The bound gives away the seams alone. */
TEST(the_bound_is_near_the_optimum_of_an_even_torus)
{
    static double ones[120 * 120];
    for (int cell = 0; cell < TRD_COUNT(ones); cell++) {
        ones[cell] = 1;
    }
    trd_random random = trd_random_new(1, 0);
    const dealt grid = deal(&random, ones, 2, (int64_t[]){120, 120});
    toroid_options *options = options_of("periodic=1,1 halo=1");
    toroid_grid *whole = NULL;
    assert_ok(toroid_grid_borrow(ones, TOROID_DOUBLE, 2, grid.side, NULL, &whole, &error));
    const trd_bound bound = spread_bound(&grid, whole, 16, options);
    if (own_rank == 0) {
        assert_in_range(bound.value, 980, 1020);
    }
    toroid_grid_free(whole);
    toroid_grid_free(grid.piece);
    toroid_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_assignment_costs_less_than_the_bound),
        cmocka_unit_test(no_boxes_cost_less_than_the_bound_with_ghosts_land_and_phases),
        cmocka_unit_test(the_bound_is_near_the_optimum_of_an_even_torus),
    };
    return run_on_ranks(tests, TRD_COUNT(tests));
}
