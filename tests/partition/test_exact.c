/* The rectilinear bounds and the exact search, against enumeration. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "partition/bounds/bounds.h"
#include "partition/methods/rectilinear/exact/branch_and_bound.h"
#include "partition/methods/rectilinear/exact/narrow.h"
#include "partition/methods/rectilinear/exact/process_grids.h"
#include "partition/outcome.h"
#include "support/tiny.h"

/* A problem, and the class of plans. */
typedef struct task {
    tiny problem;
    bool has_grid;
    bool symmetric;
    int slabs[TINY_AXES];
    int at[TINY_AXES][TINY_PARTS + 1];
    char options[128];
} task;

static double cost_of_cuts(const task *job)
{
    const tiny *problem = &job->problem;
    int32_t owner[TINY_CELLS] = {0};
    for (int cell = 0; cell < problem->cells; cell++) {
        for (int axis = 0; axis < problem->axes; axis++) {
            int slab = job->slabs[axis] - 1;
            for (int cut = 0; cut < job->slabs[axis]; cut++) {
                slab = job->at[axis][cut] <= tiny_coordinate(problem, cell, axis) ? cut : slab;
            }
            owner[cell] = owner[cell] * job->slabs[axis] + slab;
        }
    }
    return tiny_cost(problem, owner, problem->parts, true);
}

static double least_over_cuts(task *job, int axis, int cut)
{
    const tiny *problem = &job->problem;
    if (axis == TINY_AXES || axis == problem->axes) {
        return cost_of_cuts(job);
    }
    const int side = (int)problem->side[axis];
    int *at = job->at[axis];
    if (cut == job->slabs[axis]) {
        const bool wide = at[0] + side - at[cut - 1] >= problem->min_width[axis];
        return wide ? least_over_cuts(job, axis + 1, 0) : HUGE_VAL;
    }
    const bool fixed = cut == 0 && !(problem->wrap && problem->periodic[axis]);
    double least = HUGE_VAL;
    for (at[cut] = cut == 0 ? 0 : at[cut - 1] + problem->min_width[axis];
         at[cut] < (fixed ? 1 : side); at[cut]++) {
        if (at[cut] % problem->block[axis] == 0 &&
            !(job->symmetric && axis == 1 && at[cut] != job->at[0][cut])) {
            least = fmin(least, least_over_cuts(job, axis, cut + 1));
        }
    }
    return least;
}

static double least_over_grids(task *job, int axis, int left)
{
    if (axis == TINY_AXES || axis == job->problem.axes) {
        const bool uneven = job->symmetric && job->slabs[0] != job->slabs[1];
        return left == 1 && !uneven ? least_over_cuts(job, 0, 0) : HUGE_VAL;
    }
    double least = HUGE_VAL;
    for (job->slabs[axis] = 1; job->slabs[axis] <= left; job->slabs[axis]++) {
        if (left % job->slabs[axis] == 0) {
            least = fmin(least, least_over_grids(job, axis + 1, left / job->slabs[axis]));
        }
    }
    return least;
}

static double optimum_of(task *job)
{
    return job->has_grid ? least_over_cuts(job, 0, 0)
                         : least_over_grids(job, 0, job->problem.parts);
}

static tiny random_problem(trd_random *random, int most_cells, bool square)
{
    for (;;) {
        tiny problem = tiny_random(random, most_cells, 1, TINY_ALL);
        if (!square || (problem.axes == 2 && problem.side[0] == problem.side[1])) {
            problem.block[1] = square ? problem.block[0] : problem.block[1];
            problem.min_width[1] = square ? problem.min_width[0] : problem.min_width[1];
            return problem;
        }
    }
}

static void random_task(trd_random *random, int most_cells, task *job)
{
    job->symmetric = trd_random_below(random, 8) == 0;
    job->has_grid = trd_random_below(random, 3) > 0;
    tiny *problem = &job->problem;
    *problem = random_problem(random, most_cells, job->symmetric);
    problem->parts = 1;
    int used = snprintf(job->options, sizeof job->options, "method=rectilinear symmetric=%d",
                        job->symmetric);
    for (int axis = 0; axis < problem->axes; axis++) {
        const int room = (int)problem->side[axis] / problem->block[axis] / problem->min_width[axis];
        const int most = TRD_CLAMP(room, 1, TRD_MIN(4, 16 / problem->parts));
        job->slabs[axis] =
            job->symmetric && axis == 1 ? job->slabs[0] : trd_random_between(random, 1, most);
        problem->parts *= job->slabs[axis];
        if (job->has_grid) {
            used += snprintf(job->options + used, sizeof job->options - (size_t)used, "%s%d",
                             axis == 0 ? " grid=" : "x", job->slabs[axis]);
        }
    }
    if (problem->max_cells > 0) {
        const int mean = problem->existing / problem->parts;
        problem->max_cells = mean + trd_random_between(random, 1, mean + 2);
    }
}

static tiny_input open_task(const task *job, const char *more)
{
    char options[256];
    snprintf(options, sizeof options, "%s %s", job->options, more);
    return tiny_open(&job->problem, options);
}

/* Returns whether the plan was proven optimal. */
static bool solve(const task *job, const char *more, double optimum)
{
    tiny_input input = open_task(job, more);
    toroid_plan *plan = NULL;
    bool optimal = true;
    if (isinf(optimum)) {
        assert_fails(toroid_partition(input.grid, job->problem.parts, input.options, &plan, &error),
                     TOROID_BAD_INPUT, "");
    } else {
        assert_ok(toroid_partition(input.grid, job->problem.parts, input.options, &plan, &error));
        tiny_check(&job->problem, &input, plan, optimum);
        optimal = number_in(plan, "optimal") != 0;
    }
    toroid_plan_free(plan);
    tiny_close(&input);
    return optimal;
}

static int cells_for(int round)
{
    return round % 8 == 0 ? 48 : 24;
}

TEST(exact_plans_are_optimal)
{
    trd_random random = trd_random_new(1, 0);
    for (int round = 0; round < 1500; round++) {
        task job;
        random_task(&random, cells_for(round), &job);
        assert_true(solve(&job, "exact effort=fast", optimum_of(&job)));
    }
}

/* The library's insides, made ready for a task. */
typedef struct bench {
    tiny_input input;
    trd_pool pool;
    trd_run run;
    trd_request request;
    trd_prefix_sums sums;
    trd_search search;
    trd_proof_context context;
} bench;

/* False if the request plainly cannot be met. */
static bool set_up(const task *job, const char *more, trd_pruning pruning, bench *lab)
{
    *lab = (bench){.input = open_task(job, more)};
    const toroid_options *options = lab->input.options;
    trd_run_start(&lab->run, options);
    assert_ok(trd_problem_make(lab->input.grid, options, &lab->run, &lab->request.problem, &error));
    if (trd_request_complete(&lab->request, job->problem.parts, options, NULL) != TOROID_OK) {
        return false;
    }
    assert_ok(trd_prefix_sums_make(&lab->request, &lab->run, &lab->pool, &lab->sums, &error));
    lab->search = (trd_search){
        .request = &lab->request, .sums = &lab->sums, .run = &lab->run, .pool = &lab->pool};
    assert_ok(trd_proof_context_make(&lab->search, pruning, &lab->pool, &lab->context, &error));
    return true;
}

static void tear_down(bench *lab)
{
    assert_false(lab->pool.failed);
    trd_pool_free(&lab->pool);
    tiny_close(&lab->input);
}

static double least_by_branching(bench *lab)
{
    const trd_problem *problem = &lab->request.problem;
    trd_candidate_grids candidates;
    double least = HUGE_VAL;
    trd_list_candidate_grids(&lab->search, INT64_MAX, &lab->pool, &candidates);
    for (int64_t at = 0; at < candidates.count; at++) {
        const trd_subproblem subproblem =
            trd_subproblem_new(&lab->context, candidates.list[at].slabs, &lab->pool);
        trd_branch_and_bound *tree =
            trd_branch_and_bound_new(&subproblem, NULL, &lab->run, &lab->pool);
        const double limit =
            isinf(least) ? trd_beyond_any_cost(&lab->request) : trd_limit_below(problem, least);
        const trd_branching_result result = trd_branch_and_bound_resume(tree, limit, HUGE_VAL);
        assert_true(result.exhausted);
        least = fmin(least, result.cost);
        trd_branch_and_bound_close(tree);
    }
    return least / problem->scale;
}

/* On a tiny grid the local search leaves little to find, so here the searches start from nothing.
 */
TEST(hunts_find_the_optimum_with_any_bound_left_out)
{
    trd_random random = trd_random_new(2, 0);
    for (int round = 0; round < 4000; round++) {
        task job;
        bench lab;
        random_task(&random, cells_for(round), &job);
        const int pruning = trd_random_below(&random, 2 * (TRD_NO_ISOPERIMETRY + 1));
        const double optimum = optimum_of(&job);
        const double found =
            set_up(&job, "", pruning > TRD_NO_ISOPERIMETRY ? TRD_PRUNE_ALL : pruning, &lab)
                ? least_by_branching(&lab)
                : HUGE_VAL;
        if (found != optimum && !(fabs(found - optimum) <= 1e-10 * fmin(found, optimum))) {
            fail_msg("round %d: found %.17g, but the optimum is %.17g", round, found, optimum);
        }
        tear_down(&lab);
    }
}

typedef struct countdown {
    trd_run *run;
    int polls;
} countdown;

static int stop_at_zero(const toroid_progress *progress, void *user)
{
    (void)progress;
    countdown *left = user;
    left->run->next_report = 0; /* so that every poll comes here */
    return left->polls-- <= 0;
}

/* Returns whether the search was stopped with a gap still open. */
static bool stop_early(bench *lab, int polls, double optimum)
{
    countdown left = {&lab->run, polls};
    trd_outcome outcome;
    lab->run.report = stop_at_zero;
    lab->run.user = &left;
    const toroid_status status =
        trd_solve_partition(&lab->request, NULL, &lab->run, &lab->pool, &outcome, NULL);
    lab->run.user = NULL;
    if (status == TOROID_STOPPED) {
        return false;
    }
    assert_int_equal(status, TOROID_OK);
    assert_true(outcome.bound.value <= optimum * (1 + 1e-13));
    assert_true(lab->run.bound <= optimum * (1 + 1e-13));
    assert_true(outcome.loads.cost >= optimum * (1 - 1e-13));
    return outcome.stopped && outcome.bound.value < outcome.loads.cost * (1 - 1e-9);
}

TEST(a_stopped_search_keeps_a_true_bound)
{
    trd_random random = trd_random_new(3, 0);
    int open = 0;
    for (int round = 0; round < 1000; round++) {
        task job;
        bench lab;
        random_task(&random, cells_for(round), &job);
        const double optimum = optimum_of(&job);
        const int polls = trd_random_below(&random, 2 << trd_random_below(&random, 7));
        if (set_up(&job, "exact effort=fast", TRD_PRUNE_ALL, &lab) && isfinite(optimum)) {
            open += stop_early(&lab, polls, optimum);
        }
        tear_down(&lab);
    }
    assert_true(open > 20);
}

TEST(narrowing_that_runs_out_of_work_refutes_nothing_false)
{
    trd_random random = trd_random_new(4, 0);
    for (int round = 0; round < 1500; round++) {
        task job;
        bench lab;
        trd_candidate_grids candidates = {0};
        random_task(&random, cells_for(round), &job);
        const double optimum = optimum_of(&job);
        bool left = isinf(optimum);
        if (set_up(&job, "", TRD_PRUNE_ALL, &lab) && !left) {
            trd_list_candidate_grids(&lab.search, INT64_MAX, &lab.pool, &candidates);
        }
        for (int64_t at = 0; at < candidates.count; at++) {
            const trd_subproblem subproblem =
                trd_subproblem_new(&lab.context, candidates.list[at].slabs, &lab.pool);
            trd_search_node node = trd_search_node_new(&subproblem, &lab.pool);
            node.limit = optimum * lab.request.problem.scale * (1 + 1e-13);
            node.budget = trd_budget_new(&lab.run, trd_random_below(&random, 3000));
            left |= trd_open_ranges(&node, &lab.pool) &&
                    trd_probe(&node, TRD_NEW(&lab.pool, subproblem.cuts, trd_range)) &&
                    trd_edge_counts_fit(&node);
        }
        assert_true(left);
        tear_down(&lab);
    }
}

TEST(direct_bounds_hold_and_are_close)
{
    trd_random random = trd_random_new(5, 0);
    double ratios = 0;
    int count = 0;
    for (int round = 0; round < 1500; round++) {
        task job;
        bench lab;
        random_task(&random, cells_for(round), &job);
        const double optimum = optimum_of(&job);
        if (set_up(&job, "", TRD_PRUNE_ALL, &lab) && isfinite(optimum) && optimum > 0) {
            assert_ok(trd_direct_bounds(&lab.search, TRD_WITH_SUMS, &error));
            const double ratio = lab.search.bound.value / lab.request.problem.scale / optimum;
            assert_true(ratio <= 1 + 1e-13);
            assert_false(lab.search.bound.from_search);
            ratios += ratio;
            count++;
        }
        tear_down(&lab);
    }
    assert_true(ratios / count > 0.98);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_plans_are_optimal),
        cmocka_unit_test(hunts_find_the_optimum_with_any_bound_left_out),
        cmocka_unit_test(a_stopped_search_keeps_a_true_bound),
        cmocka_unit_test(narrowing_that_runs_out_of_work_refutes_nothing_false),
        cmocka_unit_test(direct_bounds_hold_and_are_close)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
